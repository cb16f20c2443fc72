import { decideDeletions } from '../deletion/decide-deletions.ts'
import type { Deletion } from '../deletion/rules/deletion.ts'
import { asPlanned } from '../execute/context.ts'
import { runPlan, withLeftoversWarned } from '../execute/run-plan.ts'
import { knownInventory } from '../history/inventory.ts'
import { neverWorked } from '../history/rollback-target.ts'
import { LiveState } from '../kube/live-state.ts'
import type { OpenRevision } from '../lock/with-revision.ts'
import { keyOf } from '../model/identity.ts'
import { prefixed, problemsOf } from '../model/problem.ts'
import type { Intent, StoredRevision } from '../model/revision.ts'
import { resultOf, type ResourceResult, type Result } from '../model/run-report.ts'
import { count } from '../model/wording.ts'
import { planDeletionsOnly, planRecovery } from '../plan/planners.ts'
import { takeSnapshot } from '../preflight/take-snapshot.ts'
import { currentSecretsOf, withCurrentSecrets } from '../secrets/keep-on-rollback.ts'
import { deletionPolicyOf, warn, withTimeout, type Session } from '../session/session.ts'
import { readRevision } from '../store/read-history.ts'
import { desiredForRollback } from './desired/for-rollback.ts'
import { beginRevision, runRevision } from './run-revision.ts'

/** Deletes what one revision created, and nothing else. */
async function cleanUp(outer: Session, open: OpenRevision): Promise<Result> {
  const { draft, earlier } = open
  const session = open.guard(outer)
  const before = knownInventory(earlier, session.release)
  // A Job that was due to run again, and never did, must keep its earlier result.
  const neverRan = ({ entry, action }: Deletion): boolean =>
    action === 'forget' && entry.job !== undefined && entry.job.uid === before.get(keyOf(entry))?.job?.uid
  const { created = [], others = [] } = Object.groupBy(draft.inventory.values(), ({ createdIn }) =>
    createdIn === draft.number ? 'created' : 'others'
  )
  session.tell({ type: 'phase', text: 'Cleaning up' })
  const state = new LiveState(session)
  state.expect(created)
  const request = { candidates: created, declared: others, isCleanup: true }
  const decided = (await decideDeletions(state, deletionPolicyOf(session, false), request)).filter(
    (one) => !neverRan(one)
  )
  const plan = planDeletionsOnly(decided, true)
  const { resources } = withLeftoversWarned(session, await runPlan(session, plan, asPlanned, 'failed', { store: open }))
  const deleted = resources.filter(({ state }) => state === 'gone').length
  const remark =
    deleted > 0 ? `Cleaned up the ${count(deleted, 'object')} that this run created.` : 'The cleanup deleted nothing.'
  const noWayBack =
    'Nothing was rolled back, because no revision has worked yet. Objects that existed before keep their changes.'
  return resultOf('failed', {
    resources,
    remarks: draft.data.intent?.onFailure === 'rollback' ? [noWayBack, remark] : [remark]
  })
}

async function rollBack(session: Session, open: OpenRevision, latestGood: StoredRevision): Promise<Result> {
  const { lastWorking = latestGood.number } = open.draft.data
  const good = (lastWorking !== latestGood.number && (await readRevision(session, lastWorking))) || latestGood
  if (good !== latestGood) warn(session, neverWorked(latestGood.number))
  session.tell({ type: 'phase', text: `Rolling back to revision ${good.number}` })
  const failed = open.draft
  const history = [...open.earlier, { ...failed.revision, uid: '' }]
  const state = new LiveState(session)
  await state.prefetch([...failed.inventory.values()])

  // Only what the failed deploy did to secrets is undone.
  const target = good === latestGood ? good : withCurrentSecrets(good, currentSecretsOf(latestGood)).revision
  const desired = await desiredForRollback(session, state, history, target, true)
  const snapshot = await takeSnapshot(session, state, desired, history)
  // With the same intent, so that the `post` step finishes a rollback that is cut off.
  await open.handOver(beginRevision(session, snapshot, failed.data.intent as Intent))
  return runRevision(session, snapshot, state, open)
}

/** The failed run's own list, corrected by what the undo deleted or kept. */
function afterUndo(attempted: ResourceResult[], undone: ResourceResult[]): ResourceResult[] {
  const byKey = new Map(attempted.map((resource) => [keyOf(resource), resource]))
  for (const resource of undone) {
    const before = byKey.get(keyOf(resource))
    if (resource.change === 'deleted' || resource.change === 'kept') byKey.set(keyOf(resource), resource)
    else if (before && resource.change !== 'unchanged') before.details.push('rolled back')
  }
  return [...byKey.values()]
}

/** Does what the failed revision's record says to do on a failure. */
export async function undo(outer: Session, open: OpenRevision, failure: Result): Promise<Result> {
  const recovery = planRecovery(open.draft.revision, open.earlier)
  if (recovery.type === 'none' || outer.cancel.aborted || !open.isHeld) return failure
  const session = withTimeout({ ...outer, settings: { ...outer.settings, wait: true, prune: true } })
  const undoing = recovery.type === 'rollback' ? rollBack(session, open, recovery.to) : cleanUp(session, open)
  const named = prefixed(`The ${recovery.type} failed: `)
  const undone = await undoing.catch((error: unknown) => resultOf('failed', { problems: problemsOf(error).map(named) }))
  return {
    ...failure,
    status: undone.status,
    ...(undone.revision !== undefined && {
      revision: undone.revision,
      commit: undone.commit,
      failedCommit: failure.commit,
      images: undone.images,
      url: undone.url
    }),
    resources: afterUndo(failure.resources, undone.resources),
    problems: [...failure.problems, ...undone.problems],
    failures: [
      ...failure.failures,
      ...undone.failures.map((one) => ({ ...one, headline: `During the rollback, ${one.headline}` }))
    ],
    remarks: [...failure.remarks, ...undone.remarks]
  }
}
