import { listAt, textAt, valueAt, type FieldPath } from '../../model/field-path.ts'
import { editAt } from '../../model/field-pattern.ts'
import { isSameJson } from '../../model/json.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { annotationOf, type Fields, type KubeObject } from '../../model/object.ts'

// Items that a platform adds to a list, and adds again whenever they are removed. They are known by what they say,
// because the field's manager is only whoever wrote it last.

interface PlatformList {
  path: FieldPath
  /** What an apply replaces as a whole, and the platform's items with it. */
  replacedWith?: FieldPath
  isPlatforms: (item: unknown) => boolean
}

/** AKS keeps webhooks away from its own namespaces. See https://github.com/Azure/AKS/issues/4002 */
const aksExclusions = [
  { key: 'control-plane', operator: 'DoesNotExist' },
  { key: 'control-plane', operator: 'NotIn', values: ['true'] },
  { key: 'kubernetes.azure.com/managedby', operator: 'NotIn', values: ['aks'] }
]

/** OpenShift names it after the account. It cuts a long name short, and adds a hash. */
function isRegistrySecretOf(account: KubeObject, secret = ''): boolean {
  if (secret === annotationOf(account, 'openshift.io/internal-registry-pull-secret-ref')) return true
  const { name } = account.metadata
  const base = /^(.+)-dockercfg-[a-z\d]{5}$/.exec(secret)?.[1] ?? ''
  const shortened = /^(.{30,})-[\da-f]{8}$/.exec(base)?.[1]
  return base === name || (shortened !== undefined && name.startsWith(shortened))
}

function platformListsIn(live: KubeObject): PlatformList[] {
  if (isKind(live, Kind.serviceAccount)) {
    const isPlatforms = (item: unknown): boolean => isRegistrySecretOf(live, textAt(item, 'name'))
    return [
      { path: ['imagePullSecrets'], replacedWith: ['imagePullSecrets'], isPlatforms },
      { path: ['secrets'], isPlatforms }
    ]
  }
  if (!isKind(live, Kind.mutatingWebhook, Kind.validatingWebhook)) return []
  return listAt(live, 'webhooks').map((webhook) => {
    const selector = ['webhooks', { field: 'name', value: textAt(webhook, 'name') ?? '' }, 'namespaceSelector']
    const isPlatforms = (item: unknown): boolean => aksExclusions.some((one) => isSameJson(one, item))
    return { path: [...selector, 'matchExpressions'], replacedWith: selector, isPlatforms }
  })
}

function addedTo({ path, isPlatforms }: PlatformList, live: KubeObject, declared: KubeObject | undefined): unknown[] {
  const own = listAt(declared, ...path)
  return listAt(live, ...path).filter((item) => isPlatforms(item) && !own.some((one) => isSameJson(one, item)))
}

export function withoutPlatformAdditions(live: KubeObject, declared?: KubeObject): KubeObject {
  return platformListsIn(live).reduce((left, list) => {
    const added = addedTo(list, live, declared)
    const rest = listAt(live, ...list.path).filter((item) => !added.includes(item))
    return added.length > 0 ? editAt(left, list.path, () => (rest.length > 0 ? rest : undefined)) : left
  }, live)
}

/** What to apply so that the platform's items stay. It is `body` itself where none would go. */
export function withPlatformAdditions(body: KubeObject, live: KubeObject | undefined): KubeObject {
  if (!live) return body
  return platformListsIn(live).reduce((sent, list) => {
    const { path, replacedWith } = list
    const added = addedTo(list, live, body)
    if (added.length === 0 || !replacedWith || valueAt(body, ...replacedWith) === undefined) return sent
    const items = [...listAt(body, ...path), ...added]
    return editAt(sent, path.slice(0, -1), (holder) => ({ ...(holder as Fields), [path.at(-1) as string]: items }))
  }, body)
}
