import { previewNamespace } from '../execute/namespace.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { checkGate, digestOf } from '../plan/digest.ts'
import { deletionResult } from '../plan/results.ts'
import type { Session } from '../session/session.ts'
import { desiredNothing } from './desired/from-history.ts'
import { changeRelease, type Goal } from './lifecycle/change.ts'
import { removeNamespace } from './lifecycle/dismantle.ts'

/** A missing release is success. A preview that was killed before its first record may still have left its namespace. */
async function withoutHistory(session: Session, desired: DesiredRelease): Promise<Result> {
  const { release, settings, cluster } = session
  const deletions = await previewNamespace(session, [])
  const planDigest = digestOf({ desired, history: [], deletions, removes: true }, cluster.connection.identity, release)
  if (settings.expectPlan !== 'none') checkGate(settings.expectPlan, planDigest)
  const remarks = [`There is no release ${release.name} in namespace ${release.namespace}.`]
  if (settings.dryRun)
    return resultOf('planned', {
      remarks,
      planDigest,
      resources: deletions.flatMap((deletion) => deletionResult(deletion, 'planned'))
    })
  return resultOf('uninstalled', {
    remarks,
    resources: deletions[0] ? await removeNamespace(session, deletions[0]) : []
  })
}

export async function uninstall(session: Session, reconsider?: Goal['reconsider']): Promise<Result> {
  await session.cluster.connection.warmUp(session.cluster.signal)
  const desired: Goal['desired'] = async (current, state, history) => {
    const empty = await desiredNothing(current, state, history)
    return history.length > 0 ? empty : ((await reconsider?.()) ?? withoutHistory(current, empty))
  }
  return changeRelease(session, { desired, reconsider })
}
