import { asPlanned } from '../execute/context.ts'
import { runPlan, withLeftoversWarned, type PlanResult } from '../execute/run-plan.ts'
import { amendmentOf, type Amendment } from '../history/amendment.ts'
import { inventoryFor } from '../history/inventory.ts'
import { isLaterRun } from '../history/outdated-run.ts'
import { RevisionDraft } from '../history/revision-draft.ts'
import type { LiveState } from '../kube/live-state.ts'
import { lockedRevision, markOf } from '../lock/lock-state.ts'
import { withRevision, type OpenRevision } from '../lock/with-revision.ts'
import type { Result } from '../model/run-report.ts'
import { planUnchanged, runsTests } from '../plan/planners.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { replannerFor } from '../preflight/replanner.ts'
import { note, type Session } from '../session/session.ts'
import { readStoredRelease } from '../store/read-history.ts'
import type { RecordIndex, ReleaseRecord, StoredRelease } from '../store/rules/stored-release.ts'
import { confirmRecord } from '../store/tidy-history.ts'
import { pendingDeletions } from './pending-deletions.ts'

/** False if another run has come between. */
async function amend(session: Session, current: ReleaseRecord, amendment: Amendment): Promise<boolean> {
  // Read again, because holding the revision for its tests has changed the record.
  const stored = await readStoredRelease(session)
  const latest = stored.history.at(-1)
  if (latest?.uid !== current.uid || lockedRevision(stored)) return false
  const isStored = await withRevision(session, stored, new RevisionDraft(latest), async (open) => {
    open.draft.amend(amendment)
    return open.save().then(() => true)
  })
  if (isStored) note(session, `Revision ${current.number} now has this run's checks, notes and other inputs.`)
  return isStored === true
}

/** Green must still mean that it works. Only test hooks write, and for them the current revision is held again. */
export async function confirmUnchanged(
  session: Session,
  snapshot: Snapshot,
  state: LiveState,
  stored: StoredRelease,
  isBarred: (index: RecordIndex) => boolean
): Promise<Result | undefined> {
  const current = stored.history.at(-1) as ReleaseRecord
  note(session, `Nothing differs from revision ${current.number}.`)
  const plan = planUnchanged(snapshot, session.settings)

  const runTests = async (open: OpenRevision): Promise<PlanResult> => {
    for (const [key, entry] of inventoryFor(snapshot, current.number))
      if (entry.isHook) open.draft.inventory.set(key, entry)
    await open.save()
    return runPlan(open.guard(session), plan, replannerFor(session, state, snapshot), 'unchanged', { store: open })
  }
  const ended = runsTests(snapshot)
    ? await withRevision(session, stored, new RevisionDraft(current), runTests, isBarred)
    : await runPlan(session, plan, asPlanned, 'unchanged')
  if (!ended) return undefined
  const { result } = ended
  const common = { revision: current.number, ...(snapshot.desired.restores && { commit: current.data?.run.commit }) }
  if (!result.succeeded) return { ...withLeftoversWarned(session, ended), ...common }

  const amendment = amendmentOf(current, snapshot.desired, result, session.settings.wait)
  if (amendment && !(await amend(session, current, amendment))) return undefined
  // A preview's idle time counts from its last run, changed or not.
  const isRollback = session.settings.command === 'rollback'
  const isNews = isRollback || isLaterRun(session.run, current.confirmation?.run ?? current.data?.run ?? {})
  const confirms = session.settings.command !== 'abort' && (session.preview ?? isNews)
  const confirmed = confirms ? await confirmRecord(session, current, session.run, isRollback) : undefined
  // A sweep that took the lock before this confirmation has put the preview to sleep. One that takes it later sees it.
  const wasHeldByOther =
    confirmed && !amendment && !runsTests(snapshot) && markOf(confirmed) !== markOf(current.secret.metadata)
  if (session.preview && wasHeldByOther) return undefined
  result.resources.push(...pendingDeletions(session.tell, session.settings.prune, snapshot))
  return { ...withLeftoversWarned(session, ended), ...common }
}
