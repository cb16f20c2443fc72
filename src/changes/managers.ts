import { valueAt } from '../model/field-path.ts'
import { isFields, isSubset, type Fields, type KubeObject, type ManagedFields } from '../model/object.ts'
import { fieldManager } from '../model/ownership.ts'

const isOurs = ({ manager, operation, subresource }: ManagedFields): boolean =>
  manager === fieldManager && operation === 'Apply' && !subresource

/** Managers that wrote the whole manifest before us. While they own a field, dropping it from ours does not remove it. */
function isPredecessor({ manager, operation, subresource }: ManagedFields): boolean {
  const names =
    operation === 'Apply'
      ? ['kubectl']
      : [fieldManager, 'kubectl-client-side-apply', 'kubectl-create', 'before-first-apply']
  return !subresource && names.includes(manager ?? '')
}

export function hasPredecessors(live: KubeObject): boolean {
  return live.metadata.managedFields?.some(isPredecessor) ?? false
}

function union(a: unknown, b: unknown): Fields {
  const merged = { ...(isFields(a) && a) }
  for (const [key, value] of Object.entries(isFields(b) ? b : {})) merged[key] = union(merged[key], value)
  return merged
}

const fieldsOf = (entries: ManagedFields[]): Fields =>
  entries.reduce<Fields>((all, { fieldsV1 }) => union(all, fieldsV1), {})

/** The object's managedFields, with the predecessors' fields made ours. */
export function withPredecessorsFields(live: KubeObject): ManagedFields[] {
  const isTakenOver = (entry: ManagedFields): boolean => isOurs(entry) || isPredecessor(entry)
  const entries = live.metadata.managedFields ?? []
  const takenOver = entries.filter(isTakenOver)
  const fieldsV1 = fieldsOf(takenOver)
  const ours = { ...(takenOver.find(isOurs) ?? takenOver[0]), manager: fieldManager, operation: 'Apply', fieldsV1 }
  return [ours, ...entries.filter((entry) => !isTakenOver(entry))]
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
  return owners.length > 0 && owners.every((entry) => isOurs(entry) || isPredecessor(entry))
}
