import { latestData } from '../../history/revisions.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { UserError } from '../../model/problem.ts'
import type { History, Preview } from '../../model/revision.ts'
import { formatDuration } from '../../model/wording.ts'
import { isSameRepository } from './namespace.ts'

/** What decides whether a pull request has a preview. */
export interface PullRequestState {
  isClosed: boolean
  /** Undefined where they are not known. */
  labels?: string[]
}

/** Its state is as the event tells it, which may be out of date. */
export interface PullRequest extends PullRequestState {
  number: number
  /** Undefined where neither the event nor GitHub says. */
  isFork?: boolean
  isMerged?: boolean
  /** Its newest commit. */
  head?: string
}

/** The event does not matter: a run that can reach the cluster has something to lose. */
export function checkFork({ number, isFork }: PullRequest, isAllowed: boolean): void {
  if (isFork === false || isAllowed) return
  throw new UserError(
    isFork
      ? `Pull request ${number} comes from a fork, and this run holds the repository's secrets. Its manifests could read them from the cluster. Set allow-fork-preview: true once a person has approved the run.`
      : `Pull request ${number} may come from a fork: the event does not say, and GitHub could not be asked. Give the job a github-token with pull-requests: read, or set allow-fork-preview: true once a person has approved the run.`
  )
}

export const forkHasNoCredentials =
  "This pull request comes from a fork, and GitHub gives a fork's runs no secrets, so there is no way to reach the cluster. Push the branch to this repository to deploy it."

/** A preview must not mistake a release of the same name for its own, least of all at teardown. */
export function checkIsOwnPreview(history: History, preview: Preview, release: ReleaseId): void {
  const owner = latestData(history)?.preview
  const isOwn = owner?.pullRequest === preview.pullRequest && isSameRepository(owner.repository, preview.repository)
  if (history.length === 0 || isOwn) return
  const what = owner ? `a preview of ${owner.repository}` : 'not a preview'
  throw new UserError(
    `Release ${release.name} already exists in namespace ${release.namespace}, and is ${what}. Choose another release name.`
  )
}

/** Why a pull request should have no preview, after its number. Labels that are not known decide nothing. */
export function whyUnwanted(state: PullRequestState | undefined, label: string | undefined): string | undefined {
  if (state?.isClosed) return 'is closed'
  // On GitHub, labels that differ only in case are the same.
  const isMissing = label && state?.labels?.every((one) => one.toLowerCase() !== label.toLowerCase())
  return isMissing ? `does not have the label ${label}` : undefined
}

/** Why a preview goes, or undefined if it stays. One whose state cannot be learned stays, unless its time is up. */
export function sweepReason(
  state: PullRequestState | undefined,
  idleMs: number,
  { previewTtl, previewLabel }: { previewTtl?: number; previewLabel?: string }
): string | undefined {
  const why = whyUnwanted(state, previewLabel)
  if (why) return `its pull request ${why}`
  return previewTtl !== undefined && idleMs > previewTtl
    ? `it was last deployed ${formatDuration(idleMs)} ago, which is longer than preview-ttl. The next deploy brings it back, without its data`
    : undefined
}
