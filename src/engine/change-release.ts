import type { ResourceChange } from '../changes/change.ts'
import { withGeneratedUpdates } from '../changes/generated-names.ts'
import { imageChangesOf } from '../changes/restart-reasons.ts'
import { asPlanned } from '../execute/context.ts'
import { runPlan } from '../execute/run-plan.ts'
import { checkGate, digestOf } from '../history/plan-digest.ts'
import { RevisionDraft } from '../history/revision-draft.ts'
import { knownInventory } from '../history/inventory.ts'
import { checkManaged, lastGood } from '../history/revisions.ts'
import { lastDeployedRun, newestCommitOf } from '../history/serving.ts'
import { asUnchanged } from '../history/unchanged.ts'
import { checkOnlySetsImages } from '../history/workload-revisions.ts'
import { unnamedLatest } from '../images/rules/unnamed-latest.ts'
import { addressOf } from '../kube/address.ts'
import { Discovery } from '../kube/discovery.ts'
import { LiveState } from '../kube/live-state.ts'
import { withRevision, type OpenRevision } from '../lock/with-revision.ts'
import { isOwnedBy } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { History, Run } from '../model/revision.ts'
import type { Result } from '../model/run-report.ts'
import { sourceRevision, type DesiredRelease } from '../plan/desired-release.ts'
import { planNamespace } from '../plan/planners.ts'
import { asApproved, type Snapshot } from '../plan/snapshot.ts'
import { takeSnapshot } from '../preflight/take-snapshot.ts'
import { checkIsOwnPreview } from '../preview/rules/pull-request.ts'
import { withRollout } from '../rollout/add-rollout.ts'
import { warn, type Session } from '../session/session.ts'
import type { RecordIndex, StoredRelease } from '../store/rules/stored-release.ts'
import { confirmUnchanged } from './confirm-unchanged.ts'
import { describePlan } from './describe-plan.ts'
import { currentHolds, isOnHold, isStoppedByHold, refusedByHold } from './obey-holds.ts'
import { planAndLock, type FreeRelease } from './plan-and-lock.ts'
import { beginRevision, intentOf, runRevision } from './run-revision.ts'
import { undo } from './undo.ts'

/** What sets deploy, rollback and uninstall apart. */
export interface Goal {
  /** A result instead of a desired release ends the command there. */
  desired: (session: Session, state: LiveState, stored: StoredRelease) => Promise<DesiredRelease | Result>
  /** Asked under the lock. A result calls the change off. */
  reconsider?: () => Promise<Result | undefined>
  /** The plan will be refused anyway, so there is no need to queue for the lock. */
  willBeRefused?: boolean
  /** For a deploy or a promotion. The command does not tell: `deploy` also removes previews, and `promote` may abort. */
  obeysHolds?: boolean
}

const barOf =
  (session: Session, { obeysHolds = false }: Goal) =>
  (index: RecordIndex): boolean =>
    obeysHolds && isStoppedByHold(session, index)

function commitOf(desired: DesiredRelease, history: History, run: Run): string | undefined {
  const { action, restores } = desired
  // To return to the last good revision changes no commit that users had.
  if (action === 'delete' || (restores && restores.number === lastGood(history)?.number)) return undefined
  const stored = sourceRevision(desired, history)
  return stored ? newestCommitOf(stored) : run.commit
}

/** What only the snapshot as a whole can tell. */
function withHighlights(result: Result, { changes, deletions }: Snapshot): Result {
  if (result.status === 'skipped') return result
  return {
    ...result,
    imageChanges: imageChangesOf(changes),
    resources: withGeneratedUpdates(result.resources, changes, deletions)
  }
}

/** The one path for every change: plan on revision N, take N+1 as the lock, execute. */
export function changeRelease(first: Session, goal: Goal, discovery = new Discovery(first.cluster)): Promise<Result> {
  const { settings, release, preview } = first
  const attempt = async ({ session, stored }: FreeRelease, isFirst: boolean): Promise<Result | undefined> => {
    const { history } = stored
    if (preview) checkIsOwnPreview(history, preview, release)
    if (settings.workloads.length > 0) checkOnlySetsImages(history, release)
    checkManaged(history, release, settings.adopt)
    const isBarred = barOf(session, goal)
    if (isBarred(stored.index)) return refusedByHold(session, stored)
    // The run before may have added types.
    const state = new LiveState(session, isFirst ? discovery : undefined)
    await state.prefetch([...knownInventory(history, release).values()])
    const desired = await goal.desired(session, state, stored)
    if ('status' in desired) return desired
    session.compareCommits(lastDeployedRun(history), commitOf(desired, history, session.run))

    const snapshot = await withRollout(session, state, await takeSnapshot(session, state, desired, history))
    const unchanged = asUnchanged(snapshot, settings.wait)
    if (unchanged && settings.command === 'deploy' && session.run.commit !== history.at(-1)?.data?.run.commit)
      for (const problem of unnamedLatest(desired.resources, settings.images)) warn(session, problem)
    const digest = (): string => digestOf(snapshot, session.cluster.connection.identity, release)
    const isGated = settings.expectPlan !== 'none'
    if (isGated) checkGate(settings.expectPlan, digest())
    const result = await (settings.dryRun
      ? describePlan(session, unchanged ?? snapshot, digest(), stored)
      : unchanged
        ? confirmUnchanged(session, unchanged, state, stored, isBarred)
        : writeRevision(session, isGated ? asApproved(snapshot) : snapshot, state, stored, goal))
    return result && withHighlights(result, unchanged ?? snapshot)
  }
  return planAndLock(first, attempt, !settings.dryRun && !goal.willBeRefused)
}

/** Creates the release's namespace. Where the manifests declare it, the plan that follows finds it there. */
async function withNamespace(session: Session, snapshot: Snapshot): Promise<Snapshot> {
  const { cluster, release } = session
  const plan = planNamespace(snapshot, release)
  const { result } = await runPlan(session, plan, asPlanned, 'deployed')
  if (!result.succeeded) throw new UserError(result.problems)
  const [declared] = plan.changes
  if (!declared) return snapshot
  const live = await cluster.get(addressOf(declared.resource))
  if (live && declared.resource.directives.mode === 'owned' && !isOwnedBy(live, release))
    throw new UserError(
      `Someone else has just created the namespace ${release.namespace}. Run again to see who owns it.`
    )
  const created: ResourceChange = { ...declared, live, action: 'apply', isProvisional: false }
  return { ...snapshot, changes: snapshot.changes.map((change) => (change === declared ? created : change)) }
}

/** Undefined if another run was quicker. */
async function writeRevision(
  session: Session,
  planned: Snapshot,
  state: LiveState,
  stored: StoredRelease,
  goal: Goal
): Promise<Result | undefined> {
  const isResumed = planned.desired.rollout?.resumed !== undefined
  const draft = isResumed
    ? RevisionDraft.resume(planned)
    : beginRevision(session, planned, intentOf(session.settings, planned))
  const noteHold = (index: RecordIndex): void => {
    if (goal.obeysHolds && isOnHold(session, index)) draft.data.ignoredHold = true
  }
  noteHold(stored.index)
  const snapshot = planned.createsNamespace ? await withNamespace(session, planned) : planned
  const work = async (open: OpenRevision): Promise<Result> => {
    noteHold(open.index)
    const calledOff = await goal.reconsider?.()
    if (calledOff) return open.discard().then(() => calledOff)
    if (isResumed) await open.save()
    const result = await runRevision(session, snapshot, state, open)
    // A hold may have come meanwhile.
    session.includeInReport({ holds: currentHolds(session, open.index) })
    return open.draft.status === 'failed' ? undo(session, open, result) : result
  }
  return withRevision(session, stored, draft, work, barOf(session, goal))
}
