import { UserError } from '../model/problem.ts'
import type { Result } from '../model/run-report.ts'
import { rollbackTarget } from '../plan/rollback-target.ts'
import { warn, type Session } from '../session/session.ts'
import { readRevision, readSummaries } from '../store/read-history.ts'
import { changeRelease, type Goal } from './change-release.ts'
import { desiredFromRevision } from './desired/from-history.ts'

export function rollback(session: Session): Promise<Result> {
  const { release, settings, run } = session
  const desired: Goal['desired'] = async (current, state, stored) => {
    const { history } = stored
    if (history.length === 0)
      throw new UserError(`There is no release ${release.name} in namespace ${release.namespace}. Check both names.`)
    const { number, warning, isStepBack } = rollbackTarget(await readSummaries(current, stored), settings.revision, run)
    if (warning) warn(current, warning)
    const revision = history.find((one) => one.number === number) ?? (await readRevision(current, number))
    if (!revision) throw new UserError(`Revision ${number} has just been deleted. Run again.`)
    return { ...(await desiredFromRevision(current, state, history, revision)), isStepBack }
  }
  return changeRelease(session, { desired })
}
