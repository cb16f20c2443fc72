import { deletionResult } from '../changes/results.ts'
import { decideDeletions } from '../deletion/decide-deletions.ts'
import { changeRelease, type Goal } from '../engine/change-release.ts'
import { desiredNothing } from '../engine/desired/from-history.ts'
import { asPlanned } from '../execute/context.ts'
import { runPlan, withLeftoversWarned } from '../execute/run-plan.ts'
import { noSuchRelease } from '../history/current-revision.ts'
import { checkGate, digestOf } from '../history/plan-digest.ts'
import type { LiveState } from '../kube/live-state.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { planDeletionsOnly } from '../plan/planners.ts'
import { deletionPolicyOf, type Session } from '../session/session.ts'

/** A missing release is success. A preview that was killed before its first record may still have left its namespace. */
async function withoutHistory(session: Session, state: LiveState, desired: DesiredRelease): Promise<Result> {
  const { release, settings, cluster } = session
  const deletions = await decideDeletions(state, deletionPolicyOf(session, true), { candidates: [], declared: [] })
  const plan = { desired, history: [], changes: [], deletions, removes: true }
  const planDigest = digestOf(plan, cluster.connection.identity, release)
  if (settings.expectPlan !== 'none') checkGate(settings.expectPlan, planDigest)
  const remarks = [noSuchRelease(release)]
  if (settings.dryRun) {
    const planned = deletions.flatMap((deletion) => deletionResult(deletion, 'planned'))
    return resultOf('planned', { remarks, planDigest, resources: planned })
  }
  const { resources } = withLeftoversWarned(
    session,
    await runPlan(session, planDeletionsOnly(deletions, settings.wait), asPlanned, 'uninstalled')
  )
  return resultOf('uninstalled', { remarks, resources })
}

export async function uninstall(session: Session, reconsider?: Goal['reconsider']): Promise<Result> {
  const desired: Goal['desired'] = async (current, state, { history }) => {
    const nothing = await desiredNothing(current, state, history)
    return history.length > 0 ? nothing : ((await reconsider?.()) ?? withoutHistory(current, state, nothing))
  }
  return changeRelease(session, { desired, reconsider })
}
