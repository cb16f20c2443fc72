import { UserError } from '../model/problem.ts'
import type { Result } from '../model/run-report.ts'
import { rollbackTarget } from '../plan/history.ts'
import type { Session } from '../session/session.ts'
import { desiredFromRevision } from './desired/from-history.ts'
import { changeRelease } from './lifecycle/change.ts'

export function rollback(session: Session): Promise<Result> {
  const { release, settings } = session
  return changeRelease(session, {
    desired: (current, state, history) => {
      if (history.length === 0)
        throw new UserError(`There is no release ${release.name} in namespace ${release.namespace}. Check both names.`)
      return desiredFromRevision(current, state, history, rollbackTarget(history, settings.revision))
    }
  })
}
