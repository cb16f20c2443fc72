import { refuseIfAny } from '../model/problem.ts'
import { changedSharedObjects } from '../plan/shared-objects.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { distantHistory, movedWorkloads, replacedRelease } from '../plan/wrong-release.ts'
import type { Session } from '../session/session.ts'

/** Refuses a deploy that would delete or redirect what its user did not name, and warns of one that may. */
export function checkSideEffects(session: Session, snapshot: Snapshot): void {
  const { release, settings } = session
  if (snapshot.desired.restores || snapshot.desired.action === 'delete' || snapshot.desired.rollout?.resumed) return
  refuseIfAny(settings.prune ? movedWorkloads(snapshot, release, settings.allowDataLoss) : [])
  refuseIfAny(replacedRelease(snapshot, settings.allowDataLoss))
  const { refusals, warnings } = changedSharedObjects(snapshot, release)
  refuseIfAny(refusals)
  for (const problem of [...distantHistory(snapshot, release), ...warnings]) session.tell({ type: 'warning', problem })
}
