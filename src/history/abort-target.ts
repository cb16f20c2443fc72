import type { History, RevisionSummary } from '../model/revision.ts'
import { isGood, isPaused, isUnfinished, lastGood } from './revisions.ts'

/** Not a rollback, automatic or not. */
const isDeploy = ({ data }: RevisionSummary): boolean =>
  data?.intent?.command === 'deploy' && data.restores === undefined

/** Whether the run that holds this revision stops when `abort` asks it to. */
export const isStoppable = (revision: RevisionSummary): boolean => isDeploy(revision) && isUnfinished(revision.status)

export type RolloutState = 'running' | 'paused' | 'unfinished' | 'promoted'

/** `hasLeftovers` says that the cluster still has something that only a rollout needs. */
export function whatToAbort(history: History, hasLeftovers: boolean): RolloutState | undefined {
  const latest = history.at(-1)
  if (!latest) return undefined
  if (isPaused(latest)) return 'paused'
  if (isStoppable(latest)) return 'running'
  if (!hasLeftovers || !lastGood(history)) return undefined
  return isGood(latest) && isDeploy(latest) ? 'promoted' : 'unfinished'
}

/** Whether a revision is that deploy, or the rollback from it. */
export const belongsTo = (revision: RevisionSummary | undefined, deploy: number): boolean =>
  revision?.number === deploy || revision?.data?.rolledBackFrom === deploy

export type Fate = { is: 'deployed' | 'rolled-back'; as: RevisionSummary } | { is: 'stopped' | 'replaced' }

/** What became of a deploy that was asked to stop. One that is only `stopped` has still to be rolled back. */
export function fateOf(deploy: number, revisions: RevisionSummary[]): Fate {
  const good = revisions.find((one) => belongsTo(one, deploy) && isGood(one))
  if (good) return { is: good.number === deploy ? 'deployed' : 'rolled-back', as: good }
  return { is: belongsTo(revisions.at(-1), deploy) ? 'stopped' : 'replaced' }
}
