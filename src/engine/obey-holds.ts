import { activeHolds, describeHold } from '../history/holds.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import type { Session } from '../session/session.ts'
import type { RecordIndex, StoredRelease } from '../store/rules/stored-release.ts'

export const isOnHold = ({ cluster }: Session, { holds }: RecordIndex): boolean =>
  activeHolds(holds, cluster.connection.now()).length > 0

/** Whether a hold would stop this run's deploy or promotion. */
export const isStoppedByHold = (session: Session, index: RecordIndex): boolean =>
  !session.settings.dryRun && !session.settings.ignoreHold && isOnHold(session, index)

export function refusedByHold({ release, cluster }: Session, { history, index }: StoredRelease): Result {
  const why = activeHolds(index.holds, cluster.connection.now()).map(describeHold).join(' ')
  const message = `Release ${release.name} is held: ${why} Nothing was changed. Run command: resume and then this job again, or set ignore-hold: true for a hotfix.`
  return resultOf('held', { succeeded: false, revision: history.at(-1)?.number, problems: [{ message }] })
}
