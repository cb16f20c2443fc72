import { withPlatformAdditions } from '../drift/rules/platform-additions.ts'
import { formatPath, textAt, valueAt, type FieldPath } from '../model/field-path.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isFields, type Fields, type KubeObject, type ManagedFields } from '../model/object.ts'
import { fieldManager } from '../model/ownership.ts'
import { withSpec } from './body.ts'
import { counterpart } from './diff.ts'
import { asWritten } from './managers.ts'

// Fields of a live object that the manifest does not set, where they matter to an apply.

/** Like a path into the object, but for every item of a list: the server counts items in its own merged order. */
type Pattern = string[]

const patternOf = (field: string): Pattern => field.replace(/\[[^\]]*\]/g, '').split('.')

const isBelow = (path: Pattern, parent: Pattern): boolean => parent.every((step, index) => path[index] === step)

export const isAboutList = (refusedFields: string[], list: string): boolean =>
  refusedFields.some((field) => isBelow(patternOf(field), patternOf(list)))

export interface Clearing {
  /** The body, with null for each field that is to go. */
  patch: KubeObject
  cleared: FieldPath[]
}

function clearing(body: KubeObject, live: KubeObject, isCleared: (path: Pattern) => boolean): Clearing {
  const cleared: FieldPath[] = []
  const walk = (ours: unknown, theirs: unknown, path: FieldPath): unknown => {
    if (Array.isArray(ours)) {
      return ours.map((item: unknown, index) => {
        const name = textAt(item, 'name')
        return walk(item, counterpart(theirs, item, index), [...path, name ? { field: 'name', value: name } : index])
      })
    }
    if (!isFields(ours) || !isFields(theirs)) return ours
    const pattern = path.filter((step) => typeof step === 'string')
    const foreign = Object.keys(theirs).filter((key) => !(key in ours) && isCleared([...pattern, key]))
    cleared.push(...foreign.map((key) => [...path, key]))
    const own = Object.entries(ours).map(([key, value]) => [key, walk(value, theirs[key], [...path, key])])
    return Object.fromEntries([...own, ...foreign.map((key) => [key, null])]) as Fields
  }
  return { patch: walk(body, live, []) as KubeObject, cleared }
}

/**
 * Patches that could settle a refusal of these fields, the smallest first. An apply cannot remove what someone else
 * or the server has set, such as a `value` beside our `valueFrom`, or `rollingUpdate` beside Recreate.
 */
export function clearingsFor(body: KubeObject, live: KubeObject, refusedFields: string[]): Clearing[] {
  const refused = refusedFields.map(patternOf)
  // Never all of `spec`: that would reset an autoscaler's replicas, or a Service's address.
  const parents = refused.map((path) => path.slice(0, -1)).filter((parent) => parent.length > 1)
  return [refused, [...refused, ...parents]]
    .map((scopes) => clearing(body, live, (path) => scopes.some((scope) => isBelow(path, scope))))
    .filter(({ cleared }) => cleared.length > 0)
}

/** Those that somebody set, as opposed to the server's defaults. */
export function describeCleared({ cleared }: Clearing, live: KubeObject): string[] {
  const others = (live.metadata.managedFields ?? []).filter(({ manager }) => manager !== fieldManager)
  return cleared.flatMap((path) => {
    const owns = (entry: ManagedFields): boolean =>
      valueAt(asWritten({ ...live, metadata: { ...live.metadata, managedFields: [entry] } }), ...path) !== undefined
    const owner = others.find(owns)
    return owner ? `${formatPath(path)}, set by ${owner.manager}` : []
  })
}

/** Argo Rollouts steers traffic with it. A selector is replaced whole, so an apply has to repeat it. */
const rolloutHash = 'rollouts-pod-template-hash'

export function withControllerFields(body: KubeObject, live: KubeObject | undefined): KubeObject {
  const hash = isKind(body, Kind.service) ? textAt(live, 'spec', 'selector', rolloutHash) : undefined
  const selector = valueAt(body, 'spec', 'selector')
  if (hash && isFields(selector)) return withSpec(body, { selector: { [rolloutHash]: hash, ...selector } })
  return withPlatformAdditions(body, live)
}
