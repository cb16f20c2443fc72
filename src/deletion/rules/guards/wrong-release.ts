// A wrong path, release name or namespace makes a deploy prune what its user never meant.
import { entryFor } from '../../../history/inventory.ts'
import { lastGood } from '../../../history/revisions.ts'
import { keyOf, matchesName, type ReleaseId } from '../../../model/identity.ts'
import { isKind, Kind } from '../../../model/kinds.ts'
import type { KubeObject } from '../../../model/object.ts'
import { makesPods } from '../../../model/pod-spec.ts'
import { problemAt, type Problem } from '../../../model/problem.ts'
import type { InventoryEntry } from '../../../model/revision.ts'
import { listSome } from '../../../model/wording.ts'
import type { Snapshot } from '../../../plan/snapshot.ts'
import type { Deletion, DeletionPolicy } from '../deletion.ts'

const declaredName = (entry: InventoryEntry): string => keyOf({ ...entry, name: entry.generateName ?? entry.name })

const isLastingWorkload = (object: KubeObject): boolean => makesPods(object) && !isKind(object, Kind.job)

const nameOf = ({ entry }: Deletion): string => `${entry.kind}/${entry.name}`

const isNamed = ({ entry }: Deletion, allowed: DeletionPolicy['allowDataLoss']): boolean =>
  Array.isArray(allowed) && allowed.some((name) => matchesName(name, entry))

const leavingWorkloads = ({ deletions }: Snapshot): Deletion[] =>
  deletions.filter(({ action, live, entry }) => action === 'delete' && !entry.isHook && live && isLastingWorkload(live))

/** Two environments that are deployed under one name, and with one history, delete each other. */
export function movedWorkloads(
  snapshot: Snapshot,
  release: ReleaseId,
  allowed: DeletionPolicy['allowDataLoss']
): Problem[] {
  const staying = snapshot.changes.filter(
    ({ resource: { object, stage, directives } }) =>
      stage === 'main' && isLastingWorkload(object) && ['owned', 'create-only'].includes(directives.mode)
  )
  return [...Map.groupBy(leavingWorkloads(snapshot), ({ entry }) => entry.namespace)].flatMap(([from, leaving]) => {
    if (staying.some(({ resource }) => resource.id.namespace === from)) return []
    // A run that did not prune may have created them already.
    const successor = staying.find(
      ({ action, resource: { id } }) =>
        action === 'create' || leaving.some(({ entry }) => entry.kind === id.kind && entry.name === id.name)
    )
    if (!successor || leaving.every((one) => isNamed(one, allowed))) return []
    const to = successor.resource.id.namespace
    return problemAt(
      successor.resource.origin,
      `This deploy would delete every workload of release ${release.name} in namespace ${from}, and run others in ${to}. ` +
        `If these are two environments, each needs a history of its own: set the input namespace: ${to}. ` +
        `If you do mean to move the release, set allow-data-loss: ${leaving.map(nameOf).join(', ')}`
    )
  })
}

function sharesObject({ changes, history, inventory }: Snapshot): boolean {
  const current = [...inventory.values(), ...(lastGood(history)?.data?.inventory ?? [])].filter((one) => one.declared)
  const known = new Set(current.map(declaredName))
  // Helm's manifests do not say that an object belongs to the whole cluster.
  const names = new Set(current.map((entry) => declaredName({ ...entry, namespace: '' })))
  return (
    known.size === 0 ||
    changes.some(({ resource }) => (resource.id.namespace ? known : names).has(declaredName(entryFor(resource))))
  )
}

export function replacedRelease(snapshot: Snapshot, allowed: DeletionPolicy['allowDataLoss']): Problem[] {
  const good = lastGood(snapshot.history)
  const isStillDeclared = snapshot.desired.dormant.some((one) => snapshot.inventory.has(keyOf(one.id)))
  if (!good || allowed === true || isStillDeclared || sharesObject(snapshot)) return []
  const workloads = leavingWorkloads(snapshot)
  const toName = workloads.length > 0 ? workloads : snapshot.deletions.filter(({ action }) => action === 'delete')
  if (toName.every((one) => isNamed(one, allowed))) return []
  const message =
    `These manifests share no object with revision ${good.number}, so everything in it would be deleted. ` +
    `Check the release name, the paths and the namespace input. If you do mean it, set allow-data-loss: ${toName.map(nameOf).join(', ')}`
  return [{ message }]
}

/** The next environment that is deployed in the same way would be taken for this one's next version. */
export function distantHistory(
  { history, desired, inventory }: Pick<Snapshot, 'history' | 'desired' | 'inventory'>,
  release: ReleaseId
): Problem[] {
  const ids = desired.resources.flatMap(({ id }) => (id.namespace ? id : []))
  const namespaces = [...new Set(ids.map(({ namespace }) => namespace))]
  const isSettled = lastGood(history) && ids.some((id) => inventory.has(keyOf(id)))
  if (isSettled || desired.action === 'delete' || ids.length === 0 || namespaces.includes(release.namespace)) return []
  const message =
    `The objects go to namespace ${listSome(namespaces)}, but the history of release ${release.name} is kept in ${release.namespace}. ` +
    `Set the input namespace: ${namespaces[0]}, so that each environment is a release of its own, or check the paths.`
  return [{ message }]
}
