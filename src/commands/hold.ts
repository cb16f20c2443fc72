import { currentHolds } from '../engine/obey-holds.ts'
import { readRelease } from '../engine/plan-and-lock.ts'
import { isStoppable } from '../history/abort-target.ts'
import { currentRevision } from '../history/current-revision.ts'
import { activeHolds, describeEndedHold, describeHold, hasEnded, holdIn } from '../history/holds.ts'
import { describeRun } from '../history/outdated-run.ts'
import { isPaused } from '../history/revisions.ts'
import { previousGood } from '../history/rollback-target.ts'
import { lockedRevision } from '../lock/lock-state.ts'
import type { Hold } from '../model/revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { asOneLine, shorten } from '../model/wording.ts'
import { warn, type Session } from '../session/session.ts'
import { makingRoom } from '../store/make-room.ts'
import { knownSummaries, readStoredRelease } from '../store/read-history.ts'
import { holdSecret, secretAddress } from '../store/record-index.ts'
import type { StoredRelease } from '../store/rules/stored-release.ts'
import { deleteSecrets } from '../store/tidy-history.ts'

const longestDescription = 300

const notHeld = 'The release is not held.'

function warnOfRollout(session: Session, stored: StoredRelease): void {
  const [locked, latest] = [lockedRevision(stored), stored.history.at(-1)]
  const wayOut = 'To return to the stable version, run command: abort.'
  if (locked && isStoppable(locked))
    warn(
      session,
      `Revision ${locked.number} is being deployed by ${describeRun(locked.data?.run)}, which goes on. ${wayOut}`
    )
  else if (latest && isPaused(latest))
    warn(session, `The paused rollout of revision ${latest.number} keeps its share of the traffic. ${wayOut}`)
}

/** Takes no lock, so that it is in force before the runs that wait for one. */
export async function hold(session: Session): Promise<Result> {
  const { cluster, release, settings, preview } = session
  const { stored } = await readRelease(session, false)
  // A misspelt name must not look like a release that is held.
  const { number: revision } = currentRevision(stored.history, release, preview)
  const now = cluster.connection.now()
  const added: Hold = {
    description: shorten(session.redact(asOneLine(settings.description ?? '')), longestDescription),
    run: session.run,
    since: new Date(now).toISOString(),
    until: settings.holdFor ? new Date(now + settings.holdFor).toISOString() : undefined
  }
  if (settings.dryRun)
    return resultOf('planned', { revision, remarks: [`This would hold the release: ${describeHold(added)}`] })

  const secret = holdSecret(release, added, preview)
  const { name } = secret.metadata
  const room = {
    needed: [previousGood(knownSummaries(stored))?.number],
    keepsWayBack: true,
    historyMax: stored.history.at(-1)?.data?.intent?.options.historyMax
  }
  await makingRoom(session, stored, room, () =>
    cluster.apply(secretAddress(release, name), secret, { force: true, isAnswerUnused: true })
  )
  const isOver = (one: Hold): boolean => hasEnded(one, now) || one.description === added.description
  await deleteSecrets(
    session,
    stored.index.holds.filter((one) => one.name !== name && isOver(holdIn(one)))
  )
  for (const one of activeHolds(stored.index.holds, now).filter(isOver))
    warn(session, `This replaces a hold with the same description: ${describeHold(one)}`)
  // A deploy reads the holds after it has taken the lock. So either it sees this one, or its lock is seen here.
  const after = await readStoredRelease(session)
  warnOfRollout(session, after)
  return resultOf('held', {
    revision,
    holds: activeHolds(after.index.holds, now),
    remarks: ['Every deploy and promote is refused. Allow them again with command: resume.']
  })
}

export async function resume(session: Session): Promise<Result> {
  const { release, settings, preview } = session
  const { stored } = await readRelease(session, false)
  const { history, index } = stored
  // Holds outlive `helm uninstall`.
  if (index.holds.length === 0) currentRevision(history, release, preview)
  const revision = history.at(-1)?.number
  const ended = currentHolds(session, index).map(describeEndedHold)
  if (settings.dryRun)
    return resultOf('planned', { revision, remarks: [ended.length > 0 ? 'This would end every hold.' : notHeld] })
  await deleteSecrets(session, index.holds)
  if (ended.length === 0) return resultOf('unchanged', { revision, remarks: [notHeld] })
  return resultOf('resumed', {
    revision,
    holds: [],
    remarks: [...ended, 'A deploy that was refused does not start again by itself. Re-run its job, or push.']
  })
}
