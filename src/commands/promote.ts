import { changeRelease } from '../engine/change-release.ts'
import { desiredFromPause } from '../engine/desired/from-pause.ts'
import { readRelease } from '../engine/plan-and-lock.ts'
import { isGood } from '../history/revisions.ts'
import { LiveState } from '../kube/live-state.ts'
import type { StoredRevision } from '../model/revision.ts'
import type { Result } from '../model/run-report.ts'
import { hasLeftovers } from '../rollout/held-objects.ts'
import { pausedRevision, requirePaused } from '../rollout/rules/paused.ts'
import type { Session } from '../session/session.ts'
import { endRollout } from './abort.ts'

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

/** A run that was killed before it paused has stored nothing to go on from, and must not be left as it is. */
async function clearInstead(session: Session, latest: StoredRevision): Promise<Result> {
  const { revision = latest.number } = session.settings
  const ended = await endRollout({ ...session, settings: { ...session.settings, revision } })
  if (ended.status === 'unchanged' && isGood(latest)) return ended
  const message = `Revision ${latest.number} has no paused rollout to promote: its run did not end, or it was undone. Deploy again.`
  return { ...ended, succeeded: false, problems: [{ message }, ...ended.problems] }
}

export async function promote(given: Session): Promise<Result> {
  const { session, stored } = await readRelease(given)
  const { history } = stored
  const latest = history.at(-1)
  const isLeft = !pausedRevision(history) && (await hasLeftovers(new LiveState(session), session.release, history))
  if (latest && isLeft && !session.settings.dryRun) return clearInstead(session, latest)
  return changeRelease(asDeployed(session, requirePaused(history, session.release, session.settings.revision)), {
    obeysHolds: true,
    desired: (current, state, now) =>
      desiredFromPause(current, state, requirePaused(now.history, current.release, current.settings.revision))
  })
}
