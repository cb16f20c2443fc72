import type { Replanner } from '../execute/context.ts'
import { runPlan, withLeftoversWarned } from '../execute/run-plan.ts'
import { describeFailure } from '../history/describe-failure.ts'
import { describeEndedHold } from '../history/holds.ts'
import { RevisionDraft } from '../history/revision-draft.ts'
import { lastGood } from '../history/revisions.ts'
import type { Settings } from '../inputs/inputs.ts'
import type { Discovery } from '../kube/discovery.ts'
import type { LiveState } from '../kube/live-state.ts'
import type { OpenRevision } from '../lock/with-revision.ts'
import type { Intent } from '../model/revision.ts'
import { isChange, resultOf, type Result } from '../model/run-report.ts'
import { formatDuration, listSome } from '../model/wording.ts'
import { planRevision, planUninstall } from '../plan/planners.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { replannerFor } from '../preflight/replanner.ts'
import { afterWaking } from '../preview/rules/plan-waking.ts'
import { describeRollout } from '../rollout/rules/describe-rollout.ts'
import { planRollout } from '../rollout/rules/plan-rollout.ts'
import { note, type Session } from '../session/session.ts'
import { checkRecordSize } from '../store/split-record.ts'
import { describeRollback } from './describe-rollback.ts'
import { currentHolds } from './obey-holds.ts'
import { pendingDeletions } from './pending-deletions.ts'

export function intentOf(settings: Settings, { desired: { action, rollout } }: Snapshot): Intent {
  const { timeout, historyMax, allowDataLoss, hooks, restartOnConfigChange, failFast, stableFor } = settings
  const options = { timeout, historyMax, allowDataLoss, hooks, restartOnConfigChange, failFast, stableFor }
  if (action === 'delete') return { command: 'uninstall', onFailure: 'nothing', options }
  if (action === 'rollback')
    return { command: settings.command === 'rollback' ? action : 'abort', onFailure: 'nothing', options }
  const onFailure = settings.rollbackOnFailure || rollout ? 'rollback' : settings.cleanupOnFail ? 'cleanup' : 'nothing'
  return { command: 'deploy', onFailure, isRollout: rollout && true, options }
}

export function beginRevision(
  { release, run, preview, settings }: Session,
  snapshot: Snapshot,
  intent: Intent
): RevisionDraft {
  const draft = RevisionDraft.begin(snapshot, { release, run, preview, intent, waits: settings.wait })
  checkRecordSize(release, draft.revision, snapshot.changes)
  return draft
}

function adviceToRollBack({ desired, history }: Snapshot, { resources }: Result): string[] {
  const hasChanged = resources.some((one) => isChange(one) && one.change !== 'created')
  const good = lastGood(history)
  if (desired.restores || !hasChanged || !(good ?? desired.foundDigests)) return []
  const then = good?.data?.secrets?.named ?? {}
  const rotated = Object.entries(desired.secrets?.named ?? {}).flatMap(([name, value]) =>
    (then[name] ?? value) === value ? [] : name
  )
  return [
    'To go back to what worked last, run command: rollback. With rollback-on-failure: true, a deploy does that by itself.',
    ...(rotated.length > 0
      ? [`This deploy also changed ${listSome(rotated)}. If that is the cause, roll back with restore-secrets: true.`]
      : [])
  ]
}

async function runUninstall(
  session: Session,
  snapshot: Snapshot,
  replanner: Replanner,
  discovery: Discovery,
  open: OpenRevision
): Promise<Result> {
  const holds = currentHolds(session, open.index)
  const plan = afterWaking(snapshot, planUninstall(snapshot, session.release, session.settings))
  const ended = await runPlan(open.guard(session), plan, replanner, 'uninstalled', { store: open, discovery })
  if (ended.commitState === 'done') {
    const remarks = [...ended.result.remarks, ...holds.map(describeEndedHold)]
    return { ...withLeftoversWarned(session, ended), remarks, holds: [] }
  }
  const result = { ...ended.result, revision: open.draft.number }
  result.problems.push(...ended.leftovers)
  if (result.resources.some(({ state }) => state === 'failed' || state === 'pending'))
    result.remarks.push('To uninstall without its hooks, set hooks: false.')
  open.draft.fail(`${describeFailure(result, session.redact)} (uninstall)`)
  return result
}

/** Plans and runs a revision that this run holds. The draft ends as a success or as a failure. */
export async function runRevision(
  session: Session,
  snapshot: Snapshot,
  state: LiveState,
  open: OpenRevision
): Promise<Result> {
  const { draft } = open
  const { action, restores, former, rollout } = snapshot.desired
  const replanner = replannerFor(session, state, snapshot)
  if (action === 'delete') return runUninstall(session, snapshot, replanner, state.discovery, open)

  const isAutomatic = restores !== undefined && draft.data.intent?.command === 'deploy'
  session.tell({
    // An automatic rollback has opened its phase already.
    type: isAutomatic ? 'note' : 'phase',
    text: `${restores ? `Restoring revision ${restores.number} as` : rollout?.resumed ? 'Promoting' : 'Deploying'} revision ${draft.number}`
  })
  const started = performance.now()
  for (const text of describeRollout(session.release, snapshot)) note(session, text)
  const plan = afterWaking(
    snapshot,
    snapshot.rollout ? planRollout(snapshot, snapshot.rollout) : planRevision(snapshot, session.settings)
  )
  const planResult = await runPlan(open.guard(session), plan, replanner, restores ? 'rolled-back' : 'deployed', {
    store: open,
    discovery: state.discovery
  })
  // Without a record of this attempt, a paused rollout can still be promoted.
  if (!planResult.hasBegun && !isAutomatic && !rollout?.resumed) {
    await open.discard()
    const { problems } = planResult.result
    return resultOf('failed', { problems, revision: draft.number - 1, commit: undefined })
  }
  const result = { ...withLeftoversWarned(session, planResult), revision: draft.number, commit: draft.data.run.commit }
  if (result.succeeded) {
    if (draft.data.isPaused) result.status = 'paused'
    else if (!snapshot.removes)
      result.resources.push(...pendingDeletions(session.tell, session.settings.prune, snapshot))
  }
  // A rollout that works is never undone because the cluster did not answer about its record.
  else if (planResult.commitState !== 'interrupted' || draft.status !== 'deployed')
    draft.fail(describeFailure(result, session.redact))
  if (!result.succeeded && !planResult.isAborted && (restores ?? draft.data.intent?.onFailure !== 'rollback'))
    result.remarks.push(...planResult.versions, ...adviceToRollBack(snapshot, result))
  if (result.succeeded && former?.movesWhole)
    result.remarks.push(
      `The history has moved here. Remove the old one with command: uninstall and namespace: ${former.release.namespace}, which leaves all that has moved.`
    )
  if (!restores) return result

  const verdict = result.succeeded
    ? `Rolled back to revision ${restores.number}${isAutomatic ? ` in ${formatDuration(performance.now() - started)}` : ''}.`
    : `The rollback to revision ${restores.number} failed${isAutomatic ? ' too' : ''}.`
  result.remarks.push([verdict, ...describeRollback(session, snapshot)].join(' '))
  return result
}
