import { changeRelease } from '../engine/change-release.ts'
import { desiredFromPause } from '../engine/desired/from-pause.ts'
import { readRelease } from '../engine/plan-and-lock.ts'
import type { StoredRevision } from '../model/revision.ts'
import type { Result } from '../model/run-report.ts'
import { requirePaused } from '../rollout/rules/paused.ts'
import type { Session } from '../session/session.ts'

/** What may be deleted or taken over, and how the end is judged, is the word of the deploy that paused. */
function asDeployed(session: Session, { number, data }: StoredRevision): Session {
  const { prune, adopt, overlap } = data?.paused?.inputs ?? session.settings
  const own = { timeout: session.settings.timeout, wait: true, revision: number }
  const settings = {
    ...session.settings,
    ...data?.intent?.options,
    prune,
    adopt,
    overlap: session.settings.overlap ?? overlap,
    ...own
  }
  return { ...session, settings }
}

export async function promote(given: Session): Promise<Result> {
  const { session, stored } = await readRelease(given)
  return changeRelease(asDeployed(session, requirePaused(stored.history, session.release, session.settings.revision)), {
    desired: (current, state, { history }) =>
      desiredFromPause(current, state, requirePaused(history, current.release, current.settings.revision))
  })
}
