import { asPlanned } from '../execute/context.ts'
import { runPlan } from '../execute/run-plan.ts'
import { RevisionDraft } from '../history/revision-draft.ts'
import { LiveState } from '../kube/live-state.ts'
import { isLastHeldBy } from '../lock/lock-state.ts'
import { withRevision, type OpenRevision } from '../lock/with-revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { inSequence } from '../plan/operation.ts'
import { planRecovery } from '../plan/planners.ts'
import { findHeld } from '../rollout/held-objects.ts'
import { pausedRevision } from '../rollout/rules/paused.ts'
import { endHolds, trafficReturn } from '../rollout/rules/plan-return.ts'
import { warn, type Session } from '../session/session.ts'
import { planAndLock, type FreeRelease } from './plan-and-lock.ts'
import { undo } from './undo.ts'

/** A rollback ends them by itself. Without one, a Deployment whose first pod was being checked still has to go back. */
async function endGates(outer: Session, open: OpenRevision): Promise<void> {
  if (planRecovery(open.draft.revision, open.earlier).type === 'rollback') return
  const session = open.guard(outer)
  const held = await findHeld(new LiveState(session), session.release, open.draft.inventory.values())
  const operations = inSequence([trafficReturn(held, true)], endHolds(held))
  const { result } = await runPlan(session, { changes: [], operations, stopsOnFailure: true }, asPlanned, 'failed')
  for (const problem of result.problems) warn(session, problem)
}

/** For the post step: closes the revision that a cancelled or killed step held, and does the undo that its record asks for. */
export async function recover(given: Session, holder: string | undefined, wasDeployed: boolean): Promise<Result> {
  const cancelled = resultOf('failed', { problems: [{ message: 'The run was cancelled.' }] })
  if (!holder) return cancelled
  // It must not wait for the lock, which is the cancelled step's. That step may still write to the record meanwhile:
  // in a `container:` job, a cancel does not reach it.
  const attempt = async ({ stored }: FreeRelease): Promise<Result | undefined> => {
    const record = stored.history.at(-1)
    if (!record || !isLastHeldBy(stored, holder))
      return { ...cancelled, remarks: ['Another run has changed the release since, so nothing was undone.'] }

    const options = record.data?.intent?.options
    const timeout = Math.min(given.settings.timeout, options?.timeout ?? Infinity)
    const session = { ...given, settings: { ...given.settings, ...options, timeout } }
    const found = { revision: record.number, commit: record.data?.run.commit }
    return withRevision(session, stored, new RevisionDraft(record), async (open) => {
      // An unchanged run holds the release only for its tests, and the record does not say how they ended.
      if (wasDeployed)
        return {
          ...cancelled,
          ...found,
          remarks: [`It was running the tests of revision ${record.number}, which stays deployed.`]
        }
      if (record.status === 'deployed' || record.status === 'uninstalled')
        return resultOf(record.status, { ...found, remarks: ['The run was cancelled after this had succeeded.'] })
      if (pausedRevision(stored.history))
        return resultOf('paused', { ...found, remarks: ['The run was cancelled after it had paused.'] })
      open.draft.interrupt('Failed: The run was cancelled.', session.cluster.connection.now())
      await endGates(session, open)
      return undo(session, open, { ...cancelled, ...found })
    })
  }
  return planAndLock(given, attempt, false)
}
