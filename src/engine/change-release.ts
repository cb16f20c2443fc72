import { changeResult, deletionResult, onePerObject } from '../changes/results.ts'
import { asPlanned } from '../execute/context.ts'
import { runPlan } from '../execute/run-plan.ts'
import { checkGate, digestOf } from '../history/digest.ts'
import { RevisionDraft } from '../history/revision-draft.ts'
import { checkManaged, knownInventory } from '../history/revisions.ts'
import { describeRun } from '../history/run-order.ts'
import { asUnchanged } from '../history/unchanged.ts'
import { Discovery } from '../kube/discovery.ts'
import { LiveState } from '../kube/live-state.ts'
import { lockedRevision, waitForLock } from '../lock/wait-for-lock.ts'
import { withRevision } from '../lock/with-revision.ts'
import { UserError } from '../model/problem.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { planNamespace } from '../plan/planners.ts'
import { asApproved, type Snapshot } from '../plan/snapshot.ts'
import { takeSnapshot } from '../preflight/take-snapshot.ts'
import { checkIsOwnPreview } from '../preview/rules/pull-request.ts'
import { withRollout } from '../rollout/add-rollout.ts'
import { describeRollout } from '../rollout/rules/describe-rollout.ts'
import { planRollout } from '../rollout/rules/plan-rollout.ts'
import { warn, type Session } from '../session/session.ts'
import { readStoredRelease, type StoredRelease } from '../store/read-history.ts'
import { pause } from '../system/signals.ts'
import { confirmUnchanged } from './confirm-unchanged.ts'
import { describeRollback } from './describe-rollback.ts'
import { beginRevision, intentOf, pendingDeletions, runRevision } from './run-revision.ts'
import { undo } from './undo.ts'

/** What sets deploy, rollback and uninstall apart. */
export interface Goal {
  /** A result instead of a desired release ends the command there. */
  desired: (session: Session, state: LiveState, stored: StoredRelease) => Promise<DesiredRelease | Result>
  /** Asked under the lock. A result calls the change off. */
  reconsider?: () => Promise<Result | undefined>
  /** The plan will be refused anyway, so there is no need to queue for the lock. */
  isDoomed?: boolean
}

function describeKeptImages({ settings }: Session, { desired }: Snapshot): string[] {
  const kept = (desired.setImages ?? []).filter(({ rule }) => !settings.images.some(({ text }) => text === rule))
  return kept.length > 0
    ? [`These images stay as an earlier run set them: ${listSome([...new Set(kept.map(({ rule }) => rule))], 10)}.`]
    : []
}

function describePlan(session: Session, snapshot: Snapshot, planDigest: string, stored: StoredRelease): Result {
  const locked = lockedRevision(stored)
  if (locked)
    warn(
      session,
      `${describeRun(locked.data?.run)} holds revision ${locked.number}, so this plan may soon be out of date.`
    )
  const changes = snapshot.changes.map((change) => changeResult(change, change.unchecked ? 'unchecked' : 'planned'))
  const { restores, checks } = snapshot.desired
  const remarks = [
    ...describeRollout(session.release, snapshot),
    ...describeKeptImages(session, snapshot),
    ...(checks.length > 0
      ? [
          `Once all is ready, these checks would run: ${listSome(
            checks.map(({ name }) => name),
            20
          )}.`
        ]
      : []),
    ...(snapshot.createsNamespace ? [`The namespace ${session.release.namespace} would be created.`] : []),
    ...(restores ? [`This would restore revision ${restores.number}.`, ...describeRollback(session, snapshot)] : [])
  ]
  return resultOf('planned', {
    revision: stored.history.at(-1)?.number,
    ...(restores && { commit: restores.data?.run.commit }),
    planDigest,
    rollout: snapshot.rollout && planRollout(snapshot, snapshot.rollout).rollout,
    resources: [
      ...onePerObject(changes),
      ...pendingDeletions(session, snapshot),
      ...snapshot.earlierCopies.flatMap((copy) => deletionResult(copy, 'planned'))
    ],
    remarks
  })
}

/** The one path for every change: plan on revision N, take N+1 as the lock, execute. If N has moved, plan again. */
export async function changeRelease(
  first: Session,
  goal: Goal,
  discovery = new Discovery(first.cluster)
): Promise<Result> {
  const { settings, release, preview } = first
  let session = first
  for (let isFirstPlan = true; ; isFirstPlan = false) {
    const free =
      settings.dryRun || goal.isDoomed
        ? { session, stored: await readStoredRelease(session) }
        : await waitForLock(session)
    const { stored } = free
    const { history } = stored
    session = free.session
    if (preview) checkIsOwnPreview(history, preview, release)
    checkManaged(history, release, settings.adopt)

    // The run before may have added types.
    const state = new LiveState(session, isFirstPlan && session === first ? discovery : undefined)
    await state.prefetch([...knownInventory(history, release).values()])
    const desired = await goal.desired(session, state, stored)
    if ('status' in desired) return desired
    const snapshot = await withRollout(session, state, await takeSnapshot(session, state, desired, history))
    const unchanged = asUnchanged(snapshot, settings.wait)
    const digest = (): string => digestOf(snapshot, session.cluster.connection.identity, release)
    const isGated = settings.expectPlan !== 'none'
    if (isGated) checkGate(settings.expectPlan, digest())
    if (settings.dryRun) return describePlan(session, unchanged ?? snapshot, digest(), stored)

    const result = unchanged
      ? await confirmUnchanged(session, unchanged, state, stored)
      : await writeRevision(session, isGated ? asApproved(snapshot) : snapshot, state, stored, goal.reconsider)
    if (result) return result
    await pause(100, session.cluster.signal)
  }
}

/** Undefined if another run was quicker. */
async function writeRevision(
  session: Session,
  snapshot: Snapshot,
  state: LiveState,
  stored: StoredRelease,
  reconsider: Goal['reconsider']
): Promise<Result | undefined> {
  const isResumed = snapshot.desired.rollout?.resumed !== undefined
  const draft = isResumed
    ? RevisionDraft.resume(snapshot)
    : beginRevision(session, snapshot, intentOf(session.settings, snapshot))
  if (snapshot.createsNamespace) {
    const { result } = await runPlan(session, planNamespace(snapshot, session.release), asPlanned, 'deployed')
    if (!result.succeeded) throw new UserError(result.problems)
  }
  return withRevision(session, stored, draft, async (open) => {
    const calledOff = await reconsider?.()
    if (calledOff) return open.discard().then(() => calledOff)
    if (isResumed) await open.save()
    const result = await runRevision(session, snapshot, state, open)
    return open.draft.status === 'failed' ? undo(session, open, result) : result
  })
}
