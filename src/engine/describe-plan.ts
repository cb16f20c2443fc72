import { changeResult, deletionResult, onePerObject } from '../changes/results.ts'
import { describeRun } from '../history/outdated-run.ts'
import { isNamedBy } from '../images/rules/replace-images.ts'
import type { Settings } from '../inputs/inputs.ts'
import { lockedRevision } from '../lock/lock-state.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { describeRollout } from '../rollout/rules/describe-rollout.ts'
import { planRollout } from '../rollout/rules/plan-rollout.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'
import type { StoredRelease } from '../store/rules/stored-release.ts'
import { describeRollback } from './describe-rollback.ts'
import { pendingDeletions } from './pending-deletions.ts'

function describeKeptImages(settings: Settings, { desired }: Snapshot): string[] {
  const kept = (desired.setImages ?? []).filter((one) => !isNamedBy(settings.images, one))
  return kept.length > 0
    ? [`These images stay as an earlier run set them: ${listSome([...new Set(kept.map(({ rule }) => rule))], 10)}.`]
    : []
}

export function describePlan(
  access: ReleaseAccess,
  settings: Settings,
  snapshot: Snapshot,
  planDigest: string,
  stored: StoredRelease
): Result {
  const locked = lockedRevision(stored)
  if (locked)
    warn(
      access,
      `${describeRun(locked.data?.run)} holds revision ${locked.number}, so this plan may soon be out of date.`
    )
  const changes = snapshot.changes.map((change) => changeResult(change, change.unchecked ? 'unchecked' : 'planned'))
  const { restores, checks } = snapshot.desired
  const planned = restores ?? (snapshot.desired.rollout?.resumed && stored.history.at(-1))
  const checkNames = checks.map(({ name }) => name)
  const remarks = [
    ...describeRollout(access.release, snapshot),
    ...describeKeptImages(settings, snapshot),
    ...(checks.length > 0 ? [`Once all is ready, these checks would run: ${listSome(checkNames, 20)}.`] : []),
    ...(snapshot.createsNamespace ? [`The namespace ${access.release.namespace} would be created.`] : []),
    ...(restores ? [`This would restore revision ${restores.number}.`, ...describeRollback(access, snapshot)] : [])
  ]
  return resultOf('planned', {
    revision: stored.history.at(-1)?.number,
    ...(restores && { commit: restores.data?.run.commit }),
    planDigest,
    rollout: snapshot.rollout && planRollout(snapshot, snapshot.rollout).rollout,
    resources: [
      ...onePerObject(changes),
      ...pendingDeletions(access.tell, settings.prune, snapshot),
      ...snapshot.earlierCopies.flatMap((copy) => deletionResult(copy, 'planned'))
    ],
    remarks
  })
}
