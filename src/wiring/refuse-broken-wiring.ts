import type { ResourceChange } from '../changes/change.ts'
import { objectsToDelete } from '../deletion/rules/deletion.ts'
import { isGood } from '../history/revisions.ts'
import type { LiveState } from '../kube/live-state.ts'
import type { UnprovenPort } from '../model/check.ts'
import { uniqueBy } from '../model/collections.ts'
import { keyOf } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import type { KubeObject } from '../model/object.ts'
import { refuseIfAny } from '../model/problem.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'
import { checkWiring } from './check-wiring.ts'

/** Warns of links that never worked, refuses those that the run breaks, and gives the ports to try. Nothing of this holds up a rollback. */
export async function refuseBrokenWiring(
  access: ReleaseAccess,
  state: LiveState,
  { desired, history, changes, deletions, removes }: Snapshot,
  after: (change: ResourceChange) => KubeObject | undefined
): Promise<UnprovenPort[]> {
  const lasting = changes.filter(({ resource }) => resource.stage === 'main')
  const { broken, warnings, unproven } = await checkWiring(access.release, state, {
    objects: lasting.map((change) => ({
      resource: change.resource,
      before: change.live,
      after: after(change),
      isAdopted: change.isAdopted
    })),
    deleted: removes ? objectsToDelete(deletions) : []
  })
  for (const problem of desired.restores ? [...warnings, ...broken] : warnings) warn(access, problem)
  if (desired.restores) return []
  refuseIfAny(broken)
  // What a failed deploy has written no longer shows as a change.
  const latest = history.at(-1)
  const earlier = (latest && !isGood(latest) && latest.data?.unprovenPorts) || []
  const exempt = lasting.flatMap(({ resource: { id, directives } }) => (directives.wait ? [] : keyOf(id)))
  const open = earlier.filter((port) => !exempt.includes(keyOf({ apiVersion: 'v1', kind: 'Service', ...port })))
  return uniqueBy([...open, ...unproven], toJson)
}
