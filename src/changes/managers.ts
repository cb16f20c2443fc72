import { valueAt } from '../model/field-path.ts'
import { isSameJson } from '../model/json.ts'
import { isFields, isSubset, type Fields, type KubeObject, type ManagedFields } from '../model/object.ts'
import { fieldManager } from '../model/ownership.ts'
import { difference, union, type Steps } from './field-sets.ts'

const isOurs = ({ manager, operation, subresource }: ManagedFields): boolean =>
  manager === fieldManager && operation === 'Apply' && !subresource

const isKubectlApply = ({ manager, operation, subresource }: ManagedFields): boolean =>
  !subresource && manager === (operation === 'Apply' ? 'kubectl' : 'kubectl-client-side-apply')

export const fieldsOf = (entries: ManagedFields[]): Fields =>
  entries.reduce<Fields>((all, { fieldsV1 }) => union(all, fieldsV1), {})

const entriesOf = (live: KubeObject): ManagedFields[] => live.metadata.managedFields ?? []

export const isAppliedByUs = (live: KubeObject): boolean => entriesOf(live).some(isOurs)

export const ownFieldsOf = (live: KubeObject): Fields => fieldsOf(entriesOf(live).filter(isOurs))

export const othersOf = (live: KubeObject): ManagedFields[] => entriesOf(live).filter((entry) => !isOurs(entry))

/**
 * Managers that wrote the whole manifest before us. While they own a field, dropping it from ours does not remove it.
 * A `kubectl apply` after ours is a manual edit like any other.
 */
function isPredecessor(entry: ManagedFields, live: KubeObject): boolean {
  if (isKubectlApply(entry)) return !isAppliedByUs(live)
  const names = [fieldManager, 'kubectl-create', 'before-first-apply']
  return !entry.subresource && entry.operation !== 'Apply' && names.includes(entry.manager ?? '')
}

/** An apply by hand also claims the fields that it leaves as they are. */
const sharesOurFields = (entry: ManagedFields, live: KubeObject): boolean =>
  isKubectlApply(entry) && !isSameJson(difference(entry.fieldsV1, ownFieldsOf(live)), entry.fieldsV1 ?? {})

export function hasPredecessors(live: KubeObject): boolean {
  return entriesOf(live).some((entry) => isPredecessor(entry, live) || sharesOurFields(entry, live))
}

/** The object's managedFields, with the predecessors' fields and those at `strays` made ours alone. */
export function withFieldsTakenOver(live: KubeObject, strays: Steps[]): ManagedFields[] {
  const isTakenOver = (entry: ManagedFields): boolean => isOurs(entry) || isPredecessor(entry, live)
  const takenOver = entriesOf(live).filter(isTakenOver)
  const claimed = fieldsOf(entriesOf(live))
  const strayFields = strays
    .map((steps) => steps.reduceRight<unknown>((inner, step) => ({ [step]: inner }), valueAt(claimed, ...steps) ?? {}))
    .reduce<Fields>(union, {})
  const fieldsV1 = union(fieldsOf(takenOver), strayFields)
  const first = takenOver.find(isOurs) ?? takenOver[0] ?? { apiVersion: live.apiVersion, fieldsType: 'FieldsV1' }
  const others = entriesOf(live)
    .filter((entry) => !isTakenOver(entry))
    .map((entry) => ({
      ...entry,
      fieldsV1: difference(entry.fieldsV1, isKubectlApply(entry) ? fieldsV1 : strayFields)
    }))
  return [{ ...first, manager: fieldManager, operation: 'Apply', fieldsV1 }, ...others]
}

function pick(value: unknown, owned: Fields): unknown {
  const parts = Object.entries(owned).filter(([key]) => key !== '.')
  if (parts.length === 0) return value
  if (Array.isArray(value)) {
    return value.map((item: unknown) => {
      const fields = parts.find(([key]) => key.startsWith('k:') && isSubset(JSON.parse(key.slice(2)), item))?.[1]
      return isFields(fields) ? pick(item, fields) : item
    })
  }
  if (!isFields(value)) return value
  return Object.fromEntries(
    parts.flatMap(([key, fields]) =>
      key.slice(2) in value ? [[key.slice(2), pick(value[key.slice(2)], fields as Fields)]] : []
    )
  )
}

/** The object without the server's defaults: only what somebody wrote. */
export function asWritten(live: KubeObject): KubeObject {
  const owned = fieldsOf((live.metadata.managedFields ?? []).filter(({ subresource }) => !subresource))
  const { apiVersion, kind, metadata } = live
  const picked = pick(live, owned) as Partial<KubeObject>
  return {
    ...picked,
    apiVersion,
    kind,
    metadata: { ...picked.metadata, name: metadata.name, namespace: metadata.namespace }
  }
}

const ownsReplicas = (entry: ManagedFields): boolean => valueAt(entry.fieldsV1, 'f:spec', 'f:replicas') !== undefined

/** If so, an apply without `replicas` would reset it to 1. */
export function holdsReplicasAlone(live: KubeObject): boolean {
  const owners = live.metadata.managedFields?.filter(ownsReplicas) ?? []
  const isSharer = (entry: ManagedFields): boolean => isKubectlApply(entry) && owners.some(isOurs)
  return owners.length > 0 && owners.every((entry) => isOurs(entry) || isPredecessor(entry, live) || isSharer(entry))
}
