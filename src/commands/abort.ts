import { changeRelease } from '../engine/change-release.ts'
import { desiredFromRevision } from '../engine/desired/from-history.ts'
import { lastGood } from '../history/revisions.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { pausedRevision, requirePaused } from '../rollout/rules/paused.ts'
import type { Session } from '../session/session.ts'

/** A rollback to the stable version, which ends a rollout that is paused, or that a killed run has left. */
export function abort(session: Session): Promise<Result> {
  return changeRelease(session, {
    desired: async (current, state, { history }) => {
      const [latest, good] = [history.at(-1), lastGood(history)]
      if (pausedRevision(history)) requirePaused(history, current.release, current.settings.revision)
      if (good && latest?.data?.inventory.some(({ isCopy }) => isCopy))
        return desiredFromRevision(current, state, history, good, true)
      const found = { revision: latest?.number, commit: good?.data?.run.commit, remarks: ['No rollout is paused.'] }
      return resultOf(current.settings.dryRun ? 'planned' : 'unchanged', found)
    }
  })
}
