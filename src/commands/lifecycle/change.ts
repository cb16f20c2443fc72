import { previewNamespace } from '../../execute/namespace.ts'
import { Discovery } from '../../kube/discovery.ts'
import type { History } from '../../model/revision.ts'
import { resultOf, type Result } from '../../model/run-report.ts'
import { count } from '../../model/wording.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import { checkGate, digestOf } from '../../plan/digest.ts'
import { checkManaged, knownInventory } from '../../plan/history.ts'
import { needsRevision } from '../../plan/inventory.ts'
import { changeResult } from '../../plan/results.ts'
import { isDue, type Snapshot } from '../../plan/snapshot.ts'
import { LiveState } from '../../preflight/live-state.ts'
import { takeSnapshot } from '../../preflight/take-snapshot.ts'
import { checkIsOwnPreview } from '../../preview/rules.ts'
import { warn, type Session } from '../../session/session.ts'
import type { ReleaseRecord } from '../../store/record.ts'
import { readHistory } from '../../store/store.ts'
import { describeRun, isLocked, waitForLock } from '../../store/wait-for-lock.ts'
import { pause } from '../../system/signals.ts'
import { confirm, converge, describeFailure, pendingRemovals } from './converge.ts'
import { dismantle } from './dismantle.ts'
import { closeRevision, openRevision, type OpenRevision } from './open-revision.ts'
import { notUndone, undoAndClose } from './undo.ts'

/** What sets deploy, rollback and uninstall apart. */
export interface Goal {
  /** A result instead of a desired ends the command there. */
  desired: (session: Session, state: LiveState, history: History) => Promise<DesiredRelease | Result>
  /** Asked under the lock. A result calls the change off. */
  reconsider?: () => Promise<Result | undefined>
  /** The plan will be refused anyway, so there is no need to queue for the lock. */
  isDoomed?: boolean
}

function describePlan(session: Session, plan: Snapshot, planDigest: string, latest: ReleaseRecord | undefined): Result {
  if (latest && isLocked(latest.secret)) {
    warn(
      session,
      `${describeRun(latest.data?.run)} holds revision ${latest.number}, so this plan may soon be out of date.`
    )
  }
  const changes = plan.changes.map((change) => changeResult(change, change.unchecked ? 'unchecked' : 'planned'))
  const { restores } = plan.desired
  const remarks = [
    ...(plan.createsNamespace ? [`The namespace ${session.release.namespace} would be created.`] : []),
    ...(restores ? [`This would restore revision ${restores.number}.`, ...notUndone(session, plan)] : [])
  ]
  return resultOf('planned', {
    revision: latest?.number,
    planDigest,
    resources: [...changes, ...pendingRemovals(session, plan)],
    remarks
  })
}

async function execute(session: Session, plan: Snapshot, state: LiveState, open: OpenRevision): Promise<Result> {
  const { action, restores } = plan.desired
  if (action === 'delete') {
    session.tell({ type: 'phase', text: `Removing ${count(plan.deletions.filter(isDue).length, 'object')}` })
    return dismantle(session, plan, state, open)
  }
  const what = restores ? `Restoring revision ${restores.number} as` : 'Deploying'
  session.tell({ type: 'phase', text: `${what} revision ${open.lock.number}` })
  const result = await converge(session, plan, state, open)
  // A rollout that works is never undone because its record could not be stored.
  if (!result.succeeded && open.draft.revision.status !== 'deployed') {
    open.draft.fail(describeFailure(result))
    return undoAndClose(session, open, result)
  }
  await closeRevision(session, open)
  if (restores && result.succeeded)
    result.remarks.push([`Rolled back to revision ${restores.number}.`, ...notUndone(session, plan)].join(' '))
  return result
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
    const turn =
      settings.dryRun || goal.isDoomed ? { session, history: await readHistory(session) } : await waitForLock(session)
    const { history } = turn
    const latest = history.at(-1)
    session = turn.session
    if (preview) checkIsOwnPreview(history, preview, release)
    checkManaged(history, release, settings.adopt)

    // The run before may have added types.
    const state = new LiveState(session, isFirstPlan && session === first ? discovery : undefined)
    await state.prefetch([...knownInventory(history, release).values()])
    const desired = await goal.desired(session, state, history)
    if ('status' in desired) return desired
    const plan = await takeSnapshot(session, state, desired, history)
    if (desired.action === 'delete') plan.deletions.push(...(await previewNamespace(session, plan.deletions)))
    const digest = (): string => digestOf(plan, session.cluster.connection.identity, release)
    if (settings.expectPlan !== 'none') checkGate(settings.expectPlan, digest())
    if (settings.dryRun) return describePlan(session, plan, digest(), latest)
    if (latest && !needsRevision(plan, settings.wait)) return confirm(session, plan, state, latest)

    const open = await openRevision(session, plan, history)
    if (!open) {
      await pause(100, session.cluster.signal)
      continue
    }
    try {
      const calledOff = await goal.reconsider?.()
      if (!calledOff) return await execute(session, plan, state, open)
      await open.lock.discard()
      return calledOff
    } finally {
      open.lock.stop()
    }
  }
}
