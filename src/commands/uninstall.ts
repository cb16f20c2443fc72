import { resultOf, type Result } from '../model/run-report.ts'
import { checkGate, digestOf } from '../plan/digest.ts'
import type { DesiredRelease } from '../plan/plan.ts'
import { removalResult } from '../plan/results.ts'
import type { Session } from '../session/session.ts'
import { previewNamespace } from '../execute/namespace.ts'
import { changeRelease, type Goal } from './lifecycle/change.ts'
import { removeNamespace } from './lifecycle/dismantle.ts'
import { desiredNothing } from './desired/from-history.ts'

/** A missing release is success. A preview that was killed before its first record may still have left its namespace. */
async function withoutHistory(session: Session, target: DesiredRelease): Promise<Result> {
  const { release, settings, cluster } = session
  const removals = await previewNamespace(session, [])
  const planDigest = digestOf({ target, history: [], removals, removes: true }, cluster.connection.identity, release)
  if (settings.expectPlan !== 'none') checkGate(settings.expectPlan, planDigest)
  const remarks = [`There is no release ${release.name} in namespace ${release.namespace}.`]
  if (settings.dryRun)
    return resultOf('planned', {
      remarks,
      planDigest,
      resources: removals.flatMap((removal) => removalResult(removal, 'planned'))
    })
  return resultOf('uninstalled', { remarks, resources: removals[0] ? await removeNamespace(session, removals[0]) : [] })
}

export async function uninstall(session: Session, reconsider?: Goal['reconsider']): Promise<Result> {
  await session.cluster.connection.warmUp(session.cluster.signal)
  const target: Goal['target'] = async (current, state, history) => {
    const empty = await desiredNothing(current, state, history)
    return history.length > 0 ? empty : ((await reconsider?.()) ?? withoutHistory(current, empty))
  }
  return changeRelease(session, { target, reconsider })
}
