import { deletionResult, onePerObject, plannedResult } from '../changes/results.ts'
import { describeRun } from '../history/outdated-run.ts'
import { isNamedBy } from '../images/rules/replace-images.ts'
import type { Settings } from '../inputs/inputs.ts'
import { lockedRevision } from '../lock/lock-state.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import { sourceRevision } from '../plan/desired-release.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { describeUnseen } from '../preflight/read-only.ts'
import { describeRollout } from '../rollout/rules/describe-rollout.ts'
import { planRollout } from '../rollout/rules/plan-rollout.ts'
import { warn, type Session } from '../session/session.ts'
import type { StoredRelease } from '../store/rules/stored-release.ts'
import { describeRollback } from './describe-rollback.ts'
import { pendingDeletions } from './pending-deletions.ts'

function describeKeptImages(settings: Settings, { desired }: Snapshot): string[] {
  const kept = (desired.setImages ?? []).filter((one) => !isNamedBy(settings.images, one))
  return kept.length > 0
    ? [`These images stay as an earlier run set them: ${listSome([...new Set(kept.map(({ rule }) => rule))], 10)}.`]
    : []
}

export async function describePlan(
  session: Session,
  snapshot: Snapshot,
  planDigest: string,
  stored: StoredRelease
): Promise<Result> {
  const { settings, release } = session
  const unseen = await describeUnseen(session, snapshot)
  const locked = lockedRevision(stored)
  if (locked)
    warn(
      session,
      `${describeRun(locked.data?.run)} holds revision ${locked.number}, so this plan may soon be out of date.`
    )
  const changes = snapshot.changes.map(plannedResult)
  const { restores, checks } = snapshot.desired
  const planned = sourceRevision(snapshot.desired, stored.history)
  const checkNames = checks.map(({ name }) => name)
  const asides = [
    ...unseen,
    ...describeRollout(release, snapshot),
    ...(checks.length > 0 ? [`Once all is ready, these checks would run: ${listSome(checkNames, 20)}.`] : [])
  ]
  const remarks = [
    ...describeKeptImages(settings, snapshot),
    ...(snapshot.createsNamespace ? [`The namespace ${release.namespace} would be created.`] : []),
    ...(restores ? [`This would restore revision ${restores.number}.`, ...describeRollback(session, snapshot)] : [])
  ]
  return resultOf('planned', {
    revision: stored.history.at(-1)?.number,
    ...(planned && { commit: planned.data?.run.commit }),
    planDigest,
    rollout: snapshot.rollout && planRollout(snapshot, snapshot.rollout).rollout,
    resources: [
      ...onePerObject(changes),
      ...pendingDeletions(session.tell, settings.prune, snapshot),
      ...snapshot.earlierCopies.flatMap((copy) => deletionResult(copy, 'planned'))
    ],
    remarks,
    asides
  })
}
