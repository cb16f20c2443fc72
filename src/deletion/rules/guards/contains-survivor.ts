import { typesDefinedBy } from '../../../model/crd.ts'
import { groupKind, keyOf, type ObjectId } from '../../../model/identity.ts'
import { isKind, Kind } from '../../../model/kinds.ts'
import { isKept, protectWhere, type Deletion, type DeletionPolicy } from '../deletion.ts'

/** Deleting a Namespace or CRD would take along what another guard keeps, or what is still declared. */
export function spareContainers(deletions: Deletion[], declared: ObjectId[], policy: DeletionPolicy): Deletion[] {
  const survivors = [...declared, ...deletions.filter(isKept).map(({ entry }) => entry)]
  return protectWhere(deletions, (entry, live) => {
    if (!isKind(entry, Kind.namespace, Kind.crd)) return undefined
    const isNamespace = isKind(entry, Kind.namespace)
    if (isNamespace && entry.name === policy.release.namespace && !policy.isUninstall)
      return "it holds the release's history"
    const kinds = typesDefinedBy(live).map(groupKind)
    const inside = survivors.find(
      (id) => keyOf(id) !== keyOf(entry) && (isNamespace ? id.namespace === entry.name : kinds.includes(groupKind(id)))
    )
    return inside && `deleting it would delete ${inside.kind}/${inside.name}, which stays`
  })
}
