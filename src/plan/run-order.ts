import type { RevisionSummary, Run } from '../model/revision.ts'
import { isGood } from './history.ts'

export function describeRun(run: Run | undefined): string {
  if (!run) return 'Helm'
  const name = run.workflow ? `run ${run.number} of ${run.workflow}` : `${run.actor ?? 'someone'} at a command line`
  return run.url ? `${name} (${run.url})` : name
}

const runIdOf = ({ url }: Run): number => Number(/\/runs\/(\d+)$/.exec(url ?? '')?.[1])

/** Also for two attempts of it. */
export const isSameRun = (a: Run | undefined, b: Run): boolean => b.url !== undefined && a?.url === b.url

/** Run numbers start again when a workflow is recreated. Run ids only ever grow. */
export function isLaterRun(run: Run | undefined, than: Run): boolean {
  const isSameWorkflow =
    run?.workflow !== undefined && run.workflow === than.workflow && run.repository === than.repository
  return isSameWorkflow && (runIdOf(run) - runIdOf(than) || (run.number ?? 0) - (than.number ?? Infinity)) > 0
}

/** GitHub's `concurrency` does not keep the order of commits. A second attempt is a person's decision. */
export function newerRunThan(run: Run, revisions: RevisionSummary[]): Run | undefined {
  if ((run.attempt ?? 1) > 1) return undefined
  return revisions
    .filter(isGood)
    .flatMap(({ data, confirmation }) => [data?.run, confirmation?.run])
    .findLast((other) => isLaterRun(other, run))
}
