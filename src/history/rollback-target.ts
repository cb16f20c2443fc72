import { UserError } from '../model/problem.ts'
import type { RevisionSummary, Run } from '../model/revision.ts'
import { hasWorked } from './last-working.ts'
import { isSameRun } from './outdated-run.ts'
import { isGood } from './revisions.ts'

export interface RollbackTarget {
  number: number
  /** It was not named, and differs from the current one. */
  isStepBack?: boolean
  /** Why it is not the one that the user may expect. */
  warning?: string
}

/** Helm, and format 1, name the restored revision only in the description. */
const restoredBy = ({ data, description }: RevisionSummary): number | undefined =>
  data?.restores ?? (Number(/^Rollback to (\d+)$/.exec(description)?.[1]) || undefined)

function isAutomaticRollback(revision: RevisionSummary, all: RevisionSummary[]): boolean {
  const { intent, rolledBackFrom, run } = revision.data ?? {}
  if (rolledBackFrom === undefined) return false
  if (intent) return intent.command === 'deploy'
  const left = all.find(({ number }) => number === rolledBackFrom)
  return left !== undefined && !isGood(left) && left.data?.run.url === run?.url
}

export const neverWorked = (revision: number): string =>
  `Revision ${revision} is skipped: it was deployed without waiting, and was never seen ready.`

/** The good revisions whose content is neither running now, nor has been rolled back from since. */
function earlierGood(all: RevisionSummary[], passedOver: number[]): RevisionSummary[] {
  const origins = new Map<number, number>()
  const originOf = (number: number): number => origins.get(number) ?? number
  for (const revision of all) origins.set(revision.number, originOf(restoredBy(revision) ?? revision.number))
  const good = all.filter(isGood)
  const left = [
    all.at(-1)?.number,
    ...passedOver,
    ...good.flatMap(({ data }) => [data?.rolledBackFrom, ...(data?.passedOver ?? [])])
  ].filter(
    // A rollback that failed has not left what it was to restore.
    (number) => number !== undefined && all.every((one) => one.number !== number || isGood(one))
  ) as number[]
  return good.filter(({ number }) => !left.some((from) => number <= from && originOf(number) === originOf(from)))
}

/** One that was never seen to work is taken only from a history that starts with such. */
export function previousGood(all: RevisionSummary[], passedOver: number[] = []): RevisionSummary | undefined {
  const earlier = earlierGood(all, passedOver)
  const firstWorking = all.find((one) => hasWorked(one, all))?.number ?? Infinity
  return earlier.findLast((one) => hasWorked(one, all)) ?? earlier.findLast(({ number }) => number < firstWorking)
}

export function rollbackTarget(
  all: RevisionSummary[],
  wanted: number | undefined,
  run: Run = {},
  passedOver: number[] = []
): RollbackTarget {
  const good = all.filter(isGood)
  const choices =
    good.length > 0 ? `Good revisions: ${good.map(({ number }) => number).join(', ')}.` : 'It has no good revision.'
  if (wanted !== undefined) {
    const revision = all.find(({ number }) => number === wanted)
    if (revision && isGood(revision)) return revision
    const why = revision ? `is ${revision.status} and never completed` : 'is not in the history'
    throw new UserError(`Revision ${wanted} ${why}. ${choices}`)
  }
  const previous = previousGood(all, passedOver)
  const further = previous
    ? `To go further back, set revision: ${previous.number}.`
    : 'There is no earlier good revision.'
  const current = good.at(-1) === all.at(-1) ? good.at(-1) : undefined
  // A re-run that has deployed again has something new to roll back.
  const own = all.findLast((one) => isSameRun(one.data?.run, run) && (isGood(one) || restoredBy(one) === undefined))
  // Whoever asks may not know that it has happened, and one step too far would be a second outage.
  if (current && isAutomaticRollback(current, all))
    throw new UserError(
      `Nothing was changed. The failed deploy was rolled back already, to revision ${restoredBy(current)}. ${further}`
    )
  if (own?.data?.rolledBackFrom !== undefined)
    return {
      number: own.number,
      warning: `This run has rolled back already, to revision ${restoredBy(own)}. ${further}`
    }
  if (previous) {
    const unseen = earlierGood(all, passedOver).filter(({ number }) => number > previous.number)
    return {
      number: previous.number,
      isStepBack: true,
      warning: unseen.map(({ number }) => neverWorked(number)).join(' ') || undefined
    }
  }
  if (passedOver.length > 0)
    throw new UserError(
      `Revision ${passedOver.join(', ')} differs from the current one only in values from secrets, and there is no earlier good revision. To restore the old values, set restore-secrets: true.`
    )
  throw new UserError(`There is no earlier good revision to roll back to. ${choices}`)
}
