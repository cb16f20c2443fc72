import { formatPath, valueAt, type FieldPath } from '../../model/field-path.ts'
import { isCustomResource, isKind, Kind } from '../../model/kinds.ts'
import { isFields, omit, type Fields, type KubeObject } from '../../model/object.ts'
import { UserError } from '../../model/problem.ts'

/** The lists of Kubernetes' own kinds that kustomize merges, and the field that tells their items apart. */
const mergeKeys = new Map([
  ['containers', 'name'],
  ['env', 'name'],
  ['ephemeralContainers', 'name'],
  ['hostAliases', 'ip'],
  ['imagePullSecrets', 'name'],
  ['initContainers', 'name'],
  ['ownerReferences', 'uid'],
  ['secrets', 'name'],
  ['topologySpreadConstraints', 'topologyKey'],
  ['volumeDevices', 'devicePath'],
  ['volumeMounts', 'mountPath'],
  ['volumes', 'name'],
  ['webhooks', 'name']
])

/** Where both items state it, it must agree too: DNS uses one port number for TCP and UDP. */
const secondKeys = new Map([
  ['ports', 'protocol'],
  ['topologySpreadConstraints', 'whenUnsatisfiable']
])

type SameItem = (a: unknown, b: unknown) => boolean

/** Undefined for a list that a patch replaces. */
function sameItemIn(object: KubeObject, path: FieldPath): SameItem | undefined {
  const field = path.at(-1)
  if (isCustomResource(object) || typeof field !== 'string') return undefined
  if (field === 'finalizers' && path.at(-2) === 'metadata') return (a, b) => a === b
  const isInContainer = typeof path.at(-3) === 'string' && /containers$/i.test(path.at(-3) as string)
  const portKey = isInContainer ? 'containerPort' : isKind(object, Kind.service) ? 'port' : undefined
  const key = field === 'ports' ? portKey : mergeKeys.get(field)
  if (key === undefined) return undefined
  const second = secondKeys.get(field)
  return (a, b) => {
    if (valueAt(a, key) === undefined)
      throw new UserError(`An item of ${formatPath(path)} has no ${key}, by which items are matched. Add it.`)
    const [one, other] = second ? [valueAt(a, second), valueAt(b, second)] : []
    return valueAt(a, key) === valueAt(b, key) && (one === undefined || other === undefined || one === other)
  }
}

function directiveOf(patch: unknown): unknown {
  const unknown = Object.keys(isFields(patch) ? patch : {}).find((key) =>
    /^\$(retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/.test(key)
  )
  if (unknown) throw new UserError(`kustomize's patches have no ${unknown}. Use $patch: replace, or a JSON patch.`)
  const directive = valueAt(patch, '$patch') ?? 'merge'
  if (directive === 'merge' || directive === 'replace' || directive === 'delete') return directive
  throw new UserError('$patch must be merge, replace or delete.')
}

function mergeLists(object: KubeObject, base: unknown[], patch: unknown[], path: FieldPath): unknown[] | undefined {
  const isDirective = (item: unknown): boolean => isFields(item) && Object.keys(item).join() === '$patch'
  const directive = directiveOf(patch.find(isDirective))
  if (directive === 'delete') return undefined
  const items = patch.filter((item) => !isDirective(item))
  const isSame = directive === 'merge' ? sameItemIn(object, path) : undefined
  if (!isSame) return items
  // As in kustomize, the patch's items come first.
  const counterpartOf = (item: unknown): unknown => base.findLast((old) => isSame(item, old))
  const merged = items.map((item, index) => merge(object, counterpartOf(item), item, [...path, index]))
  return [
    ...merged.filter((item) => item !== undefined),
    ...base.filter((old) => !items.some((item) => isSame(item, old)))
  ]
}

/** Undefined where the patch deletes the value. */
function merge(object: KubeObject, base: unknown, patch: unknown, path: FieldPath): unknown {
  if (Array.isArray(patch)) return mergeLists(object, Array.isArray(base) ? base : [], patch, path)
  if (!isFields(patch)) return patch ?? undefined
  const directive = directiveOf(patch)
  if (directive === 'delete') return undefined
  const kept = isFields(base) && directive === 'merge' ? base : {}
  const changed = Object.entries(patch).map(([key, value]) => [
    key,
    merge(object, valueAt(kept, key), value, [...path, key])
  ])
  const merged = { ...kept, ...Object.fromEntries(changed) } as Fields
  return omit(merged, (key) => key === '$patch' || merged[key] === undefined)
}

/** Merges a partial object as kustomize does. Undefined where it deletes the whole object. */
export function strategicMerge(object: KubeObject, patch: Fields): Fields | undefined {
  return merge(object, object, patch, []) as Fields | undefined
}
