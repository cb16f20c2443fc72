import { Discovery } from '../../kube/discovery.ts'
import { resultOf, type Result } from '../../model/run-report.ts'
import type { History } from '../../model/revision.ts'
import { count } from '../../model/wording.ts'
import { checkGate, digestOf } from '../../plan/digest.ts'
import { checkManaged, knownInventory } from '../../plan/history.ts'
import { needsRevision } from '../../plan/inventory.ts'
import { isRemoved, type Plan, type DesiredRelease } from '../../plan/plan.ts'
import { stepResult } from '../../plan/results.ts'
import { LiveState } from '../../preflight/live-state.ts'
import { makePlan } from '../../preflight/make-plan.ts'
import { checkIsOwnPreview } from '../../preview/rules.ts'
import type { ReleaseRecord } from '../../store/record.ts'
import { warn, type Session } from '../../session/session.ts'
import { readHistory } from '../../store/store.ts'
import { describeRun, isLocked, waitForLock } from '../../store/wait-for-lock.ts'
import { previewNamespace } from '../../execute/namespace.ts'
import { pause } from '../../system/signals.ts'
import { confirm, converge, describeFailure, pendingRemovals } from './converge.ts'
import { dismantle } from './dismantle.ts'
import { closeRevision, openRevision, type OpenRevision } from './open-revision.ts'
import { notUndone, undoAndClose } from './undo.ts'

/** What sets deploy, rollback and uninstall apart. */
export interface Goal {
  /** A result instead of a target ends the command there. */
  target: (session: Session, state: LiveState, history: History) => Promise<DesiredRelease | Result>
  /** Asked under the lock. A result calls the change off. */
  reconsider?: () => Promise<Result | undefined>
  /** The plan will be refused anyway, so there is no need to queue for the lock. */
  isDoomed?: boolean
}

function describePlan(session: Session, plan: Plan, planDigest: string, latest: ReleaseRecord | undefined): Result {
  if (latest && isLocked(latest.secret)) {
    warn(
      session,
      `${describeRun(latest.data?.run)} holds revision ${latest.number}, so this plan may soon be out of date.`
    )
  }
  const steps = plan.steps.map((step) => stepResult(step, step.unchecked ? 'unchecked' : 'planned'))
  const { restores } = plan.target
  const remarks = [
    ...(plan.createsNamespace ? [`The namespace ${session.release.namespace} would be created.`] : []),
    ...(restores ? [`This would restore revision ${restores.number}.`, ...notUndone(session, plan)] : [])
  ]
  return resultOf('planned', {
    revision: latest?.number,
    planDigest,
    resources: [...steps, ...pendingRemovals(session, plan)],
    remarks
  })
}

async function execute(session: Session, plan: Plan, state: LiveState, open: OpenRevision): Promise<Result> {
  const { action, restores } = plan.target
  if (action === 'delete') {
    session.tell({ type: 'phase', text: `Removing ${count(plan.removals.filter(isRemoved).length, 'object')}` })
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
    const target = await goal.target(session, state, history)
    if ('status' in target) return target
    const plan = await makePlan(session, state, target, history)
    if (target.action === 'delete') plan.removals.push(...(await previewNamespace(session, plan.removals)))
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
