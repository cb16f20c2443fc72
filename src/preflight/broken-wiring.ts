import type { KubeObject } from '../model/object.ts'
import type { Problem } from '../model/problem.ts'
import type { ResourceChange, Snapshot } from '../plan/snapshot.ts'
import type { Session } from '../session/session.ts'
import type { LiveState } from './live-state.ts'
import { checkWiring } from './wiring.ts'

/** Warns of links that never worked, and returns those that the run breaks. Nothing of this holds up a rollback. */
export async function brokenWiring(
  session: Session,
  state: LiveState,
  { desired, changes, deletions, removes }: Snapshot,
  after: (change: ResourceChange) => KubeObject | undefined
): Promise<Problem[]> {
  const lasting = changes.filter(({ resource }) => resource.stage === 'main')
  const { broken, warnings } = await checkWiring(session, state, {
    objects: lasting.map((change) => ({ resource: change.resource, before: change.live, after: after(change) })),
    deleted: deletions.flatMap(({ action, live }) => (removes && action === 'delete' && live ? live : []))
  })
  for (const problem of desired.restores ? [...warnings, ...broken] : warnings)
    session.tell({ type: 'warning', problem })
  return desired.restores ? [] : broken
}
