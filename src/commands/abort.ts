import { changeRelease, type Goal } from '../engine/change-release.ts'
import { desiredForRollback } from '../engine/desired/for-rollback.ts'
import { desiredFromRevision } from '../engine/desired/from-history.ts'
import { reportAsFound } from '../engine/plan-and-lock.ts'
import { belongsTo, fateOf, isStoppable, whatToAbort, type RolloutState } from '../history/abort-target.ts'
import { describeRun, isStartedLater } from '../history/outdated-run.ts'
import { isGood, lastGood } from '../history/revisions.ts'
import { revisionZero } from '../history/workload-revisions.ts'
import { requestAbort } from '../lock/abort-request.ts'
import { waitForLock } from '../lock/wait-for-lock.ts'
import { UserError } from '../model/problem.ts'
import type { RevisionSummary } from '../model/revision.ts'
import { resultOf, type Result, type Status } from '../model/run-report.ts'
import { hasLeftovers } from '../rollout/held-objects.ts'
import { note, warn, type Session } from '../session/session.ts'
import { knownSummaries } from '../store/read-history.ts'
import type { ReleaseRecord, StoredRelease } from '../store/rules/stored-release.ts'

const wayBack = 'To go back, run command: rollback.'

function endAt({ settings }: Session, status: Status, at: RevisionSummary | undefined, ...remarks: string[]): Result {
  return resultOf(settings.dryRun ? 'planned' : status, { revision: at?.number, commit: at?.data?.run.commit, remarks })
}

/** A result, or an error, where this rollout is not the one that was meant. */
function leaveAlone(
  session: Session,
  rollout: RevisionSummary,
  state: RolloutState,
  wasQueued = false
): Result | undefined {
  const { revision: wanted } = session.settings
  const { number, data } = rollout
  if (wanted !== undefined && !belongsTo(rollout, wanted))
    throw new UserError(`Revision ${wanted} is not the ${state} one, which is ${number}. Nothing was changed.`)
  if (wanted !== undefined || !(wasQueued || isStartedLater(data?.run, session.run))) return undefined
  warn(
    session,
    `Nothing was aborted. A later run started revision ${number}: ${describeRun(data?.run)}. To abort it all the same, set revision: ${number}.`
  )
  return endAt(session, 'skipped', rollout)
}

/** A result, unless the deploy that was asked to stop has still to be rolled back. */
function afterStop(session: Session, stored: StoredRelease, stopped: number): Result | undefined {
  const fate = fateOf(stopped, knownSummaries(stored))
  if (fate.is === 'deployed')
    throw new UserError(`Revision ${stopped} was deployed before its run could be stopped. ${wayBack}`)
  if (fate.is === 'rolled-back') {
    const remark = `Revision ${stopped} was stopped, and rolled back to revision ${fate.as.data?.restores}.`
    const images = stored.history.find(({ number }) => number === fate.as.number)?.data?.images
    return { ...endAt(session, 'rolled-back', fate.as, remark), images }
  }
  if (fate.is === 'stopped') return undefined
  warn(
    session,
    `Revision ${stopped} was stopped. Another run has changed the release since, so nothing was rolled back.`
  )
  return endAt(session, 'skipped', stored.history.at(-1))
}

/** Asks a running deploy to stop, and waits for it, but not for a run that was queued behind it. */
async function stopDeploy(given: Session): Promise<{ session: Session; stopped?: number; result?: Result }> {
  let first: number | undefined
  let stopped: number | undefined
  let result: Result | undefined
  const waitsFor = async (locked: ReleaseRecord): Promise<boolean> => {
    first ??= locked.number
    if (stopped && !belongsTo(locked, stopped)) return false
    if (!stopped && isGood(locked) && locked.data?.restores === undefined)
      warn(given, `Revision ${locked.number} is complete, so its run is not stopped. ${wayBack}`)
    if (!isStoppable(locked)) return true
    result = leaveAlone(given, locked, 'running', locked.number !== first)
    if (result) return false
    // No approved plan covers what a run does once it is stopped.
    if (given.settings.expectPlan === 'none') await requestAbort(given, locked)
    else warn(given, 'With expect-plan, abort does not stop a deploy that is running.')
    if (!stopped) note(given, `Aborting revision ${locked.number}.`)
    stopped = locked.number
    return true
  }
  const { session, stored } = await waitForLock(given, waitsFor)
  reportAsFound(session, stored)
  return { session, stopped, result: stopped ? afterStop(session, stored, stopped) : result }
}

/** Ends a rollout that no run holds. `stopped` is the revision of one that has just been asked to stop. */
export async function endRollout(session: Session, stopped?: number): Promise<Result> {
  let rollout: RolloutState | undefined
  const desired: Goal['desired'] = async (current, state, stored) => {
    const { history } = stored
    const [latest, good] = [history.at(-1), lastGood(history) ?? revisionZero(history)]
    rollout = stopped ? 'unfinished' : whatToAbort(history, await hasLeftovers(state, current.release, history))
    if (!latest || !rollout)
      return {
        ...endAt(current, 'unchanged', latest, 'No rollout is paused or running.'),
        commit: good?.data?.run.commit
      }
    const ended = stopped ? afterStop(current, stored, stopped) : leaveAlone(current, latest, rollout)
    if (ended) return ended
    if (!good) {
      warn(
        current,
        `Revision ${latest.number} has no good revision to go back to. To remove what it created, run command: uninstall.`
      )
      return endAt(current, 'unchanged', latest)
    }
    if (rollout !== 'promoted') return desiredForRollback(current, state, history, good, true)

    warn(
      current,
      `Revision ${latest.number} was already promoted, so only what its rollout left is removed. ${wayBack}`
    )
    const withoutHooks = { ...current, settings: { ...current.settings, hooks: false } }
    const same = await desiredFromRevision(withoutHooks, state, history, good, true)
    return { ...same, description: `Cleared what the rollout of revision ${latest.number} left` }
  }
  const ended = await changeRelease(session, { desired })
  return rollout === 'promoted' && ended.status === 'rolled-back'
    ? { ...ended, status: 'unchanged', remarks: [] }
    : ended
}

/** Returns to the stable version from a deploy that is running or paused, or that a killed run has left. */
export async function abort(given: Session): Promise<Result> {
  const { session, stopped, result } = given.settings.dryRun ? { session: given } : await stopDeploy(given)
  return result ?? endRollout(session, stopped)
}
