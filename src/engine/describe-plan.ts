import { changeResult, deletionResult, onePerObject } from '../changes/results.ts'
import { describeRun } from '../history/run-order.ts'
import type { Settings } from '../inputs/inputs.ts'
import { lockedRevision } from '../lock/wait-for-lock.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { describeRollout } from '../rollout/rules/describe-rollout.ts'
import { planRollout } from '../rollout/rules/plan-rollout.ts'
import { warn, type Session } from '../session/session.ts'
import type { StoredRelease } from '../store/read-history.ts'
import { describeRollback } from './describe-rollback.ts'
import { pendingDeletions } from './run-revision.ts'

function describeKeptImages(settings: Settings, { desired }: Snapshot): string[] {
  const kept = (desired.setImages ?? []).filter(({ rule }) => !settings.images.some(({ text }) => text === rule))
  return kept.length > 0
    ? [`These images stay as an earlier run set them: ${listSome([...new Set(kept.map(({ rule }) => rule))], 10)}.`]
    : []
}

export function describePlan(session: Session, snapshot: Snapshot, planDigest: string, stored: StoredRelease): Result {
  const locked = lockedRevision(stored)
  if (locked)
    warn(
      session,
      `${describeRun(locked.data?.run)} holds revision ${locked.number}, so this plan may soon be out of date.`
    )
  const changes = snapshot.changes.map((change) => changeResult(change, change.unchecked ? 'unchecked' : 'planned'))
  const { restores, checks } = snapshot.desired
  const checkNames = checks.map(({ name }) => name)
  const remarks = [
    ...describeRollout(session.release, snapshot),
    ...describeKeptImages(session.settings, snapshot),
    ...(checks.length > 0 ? [`Once all is ready, these checks would run: ${listSome(checkNames, 20)}.`] : []),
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
