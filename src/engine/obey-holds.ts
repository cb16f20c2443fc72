import { activeHolds, describeHold } from '../history/holds.ts'
import type { Hold } from '../model/revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import type { Session } from '../session/session.ts'
import type { RecordIndex, StoredRelease } from '../store/rules/stored-release.ts'

/** Those in force now, by the server's clock. */
export const currentHolds = ({ cluster }: Session, { holds }: Pick<RecordIndex, 'holds'>): Hold[] =>
  activeHolds(holds, cluster.connection.now())

export const isOnHold = (session: Session, index: RecordIndex): boolean => currentHolds(session, index).length > 0

/** Whether a hold would stop this run's deploy or promotion. */
export const isStoppedByHold = (session: Session, index: RecordIndex): boolean =>
  !session.settings.dryRun && !session.settings.ignoreHold && isOnHold(session, index)

export function refusedByHold(session: Session, { history, index }: StoredRelease): Result {
  const why = currentHolds(session, index).map(describeHold).join(' ')
  const message = `Release ${session.release.name} is held: ${why} Nothing was changed. Run command: resume and then this job again, or set ignore-hold: true for a hotfix.`
  return resultOf('held', { succeeded: false, revision: history.at(-1)?.number, problems: [{ message }] })
}
