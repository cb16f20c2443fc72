import type { RevisionSummary, Run } from '../model/revision.ts'
import { isGood } from './revisions.ts'

export function describeRun(run: Run | undefined): string {
  if (!run) return 'Helm'
  const name = run.workflow ? `run ${run.number} of ${run.workflow}` : `${run.actor ?? 'someone'} at a command line`
  return run.url ? `${name} (${run.url})` : name
}

export const describeActor = ({ actor, workflow }: Run): string =>
  `${actor ?? 'someone'}${workflow ? ` in ${workflow}` : ' at a command line'}`

const runIdOf = ({ url }: Run): number => Number(/\/runs\/(\d+)$/.exec(url ?? '')?.[1])

/** Also for two attempts of it. */
export const isSameRun = (a: Run | undefined, b: Run): boolean => b.url !== undefined && a?.url === b.url

/** Run numbers start again when a workflow is recreated. Run ids only ever grow. */
export function isLaterRun(run: Run | undefined, than: Run): boolean {
  const isSameWorkflow =
    run?.workflow !== undefined && run.workflow === than.workflow && run.repository === than.repository
  return isSameWorkflow && (runIdOf(run) - runIdOf(than) || (run.number ?? 0) - (than.number ?? Infinity)) > 0
}

/** In any workflow of the repository. A command line has no run id, and is neither earlier nor later. */
export const isStartedLater = (run: Run | undefined, than: Run): boolean =>
  run !== undefined && run.repository === than.repository && runIdOf(run) > runIdOf(than)

/** The rollbacks that people asked for, with `helm rollback` and those that found nothing to change. */
function rollbacksIn(revisions: RevisionSummary[]): { run?: Run; at: string }[] {
  return revisions.flatMap(({ data, description, lastDeployed, confirmation }) => {
    const isRollback = data ? data.intent?.command === 'rollback' : /^Rollback to \d+$/.test(description)
    return [
      ...(isRollback ? [{ run: data?.run, at: lastDeployed }] : []),
      ...(confirmation?.isRollback ? [confirmation] : [])
    ]
  })
}

/** Why a run must not deploy any more. GitHub's `concurrency` does not keep the order of commits. */
export function whyOutdated(run: Run, revisions: RevisionSummary[]): string | undefined {
  // A second attempt is a person's decision.
  if ((run.attempt ?? 1) > 1) return undefined
  const rollback = rollbacksIn(revisions).findLast(
    (one) =>
      !isSameRun(one.run, run) &&
      (runIdOf(one.run ?? {}) > runIdOf(run) || Date.parse(one.at) > Date.parse(run.pushedAt ?? ''))
  )
  if (rollback) return `The release was rolled back after this run had been queued, by ${describeRun(rollback.run)}.`
  const newer = revisions
    .filter(isGood)
    // An abort ends one rollout, and says nothing against those that are queued.
    .flatMap(({ data, confirmation }) => [data?.intent?.command === 'abort' ? undefined : data?.run, confirmation?.run])
    .findLast((other) => isLaterRun(other, run))
  return newer && `A newer run has already deployed: ${describeRun(newer)}.`
}
