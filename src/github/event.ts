import { listAt, textAt, valueAt } from '../model/field-path.ts'
import type { PullRequest } from '../preview/rules/pull-request.ts'

/** The branch that the triggering run of a `workflow_run` was for. */
export interface Branch {
  repository: string
  name: string
}

/** What an event says about the code that it is for. */
export interface Event {
  name?: string
  /** Absent where the event names none, as a comment or a schedule does not. */
  commit?: string
  pullRequest?: PullRequest
  /** The triggering run's, where that was a pull request's run. */
  branch?: Branch
  /** The triggering run was for a fork's code. */
  isFork?: boolean
  /** It concerns an issue, and so no pull request, whatever the workflow's commit is. */
  isOnIssue?: boolean
  /** GitHub's own merge of the pull request, which is what a checkout gets by default. */
  mergeCommit?: string
}

/** GitHub gives these runs of a fork no secrets, and a token that can only read. */
export const isUnprivileged = ({ name = '', pullRequest }: Event): boolean =>
  pullRequest?.isFork === true && /^pull_request(_review(_comment)?)?$/.test(name)

/** The one rule for forks: the code lives in another repository, or in one that is gone. Undefined where not said. */
function isForeign(source: unknown, repository: string | undefined): boolean | undefined {
  if (source === null) return true
  const name = textAt(source, 'full_name')
  return name && repository ? name.toLowerCase() !== repository.toLowerCase() : undefined
}

/** Events and the API describe a pull request alike. */
export function toPullRequest(given: unknown, repository: string | undefined): PullRequest {
  const labels = valueAt(given, 'labels')
  return {
    number: Number(valueAt(given, 'number')),
    head: textAt(given, 'head', 'sha'),
    isFork: isForeign(valueAt(given, 'head', 'repo'), textAt(given, 'base', 'repo', 'full_name') ?? repository),
    isMerged: textAt(given, 'merged_at') !== undefined || valueAt(given, 'merged') === true || undefined,
    labels: Array.isArray(labels) ? labels.flatMap((label) => textAt(label, 'name') ?? []) : undefined,
    isClosed: false
  }
}

function fromTriggeringRun(run: unknown, payload: unknown, repository: string | undefined): Event {
  const commit = textAt(run, 'head_sha')
  const isFork = isForeign(valueAt(run, 'head_repository'), repository)
  // GitHub lists every pull request from the run's branch, even for a push, and even those into other repositories.
  if (textAt(run, 'event')?.startsWith('pull_request') === false) return { commit, isFork }
  const ownId = valueAt(payload, 'repository', 'id')
  const isIntoOwn = (one: unknown): boolean => !ownId || (valueAt(one, 'base', 'repo', 'id') ?? ownId) === ownId
  const listed = listAt(run, 'pull_requests').filter(isIntoOwn)
  const found = listed.find((one) => textAt(one, 'head', 'sha') === commit) ?? listed[0]
  const [source, name] = [textAt(run, 'head_repository', 'full_name'), textAt(run, 'head_branch')]
  return {
    commit,
    isFork,
    pullRequest: found ? { ...toPullRequest(found, repository), isFork } : undefined,
    branch: source && name ? { repository: source, name } : undefined
  }
}

/** `sha` is the workflow's own commit, which for most events is merely the newest of the default branch. */
export function readEvent(
  name: string | undefined,
  payload: unknown,
  repository: string | undefined,
  sha: string | undefined
): Event {
  const own = valueAt(payload, 'pull_request')
  if (own) {
    const pullRequest = toPullRequest({ number: valueAt(payload, 'number'), ...own }, repository)
    const isClosed = textAt(payload, 'action') === 'closed' || textAt(own, 'state') === 'closed'
    const isOnBase = name === 'pull_request_target' && valueAt(own, 'merged') !== true
    return {
      name,
      commit: pullRequest.head ?? sha,
      pullRequest: { ...pullRequest, isClosed },
      mergeCommit: isOnBase ? undefined : sha
    }
  }
  const issue = valueAt(payload, 'issue')
  if (valueAt(issue, 'pull_request')) return { name, pullRequest: toPullRequest(issue, repository) }
  const run = valueAt(payload, 'workflow_run') ?? valueAt(payload, 'check_suite') ?? valueAt(payload, 'check_run')
  // A deployment's event also has the run that made it, but is about the Deployment's commit.
  if (run && !valueAt(payload, 'deployment')) return { name, ...fromTriggeringRun(run, payload, repository) }
  return { name, commit: name === 'push' ? sha : undefined, isOnIssue: issue !== undefined }
}
