import type { PullRequest, PullRequestState } from '../preview/rules.ts'
import type { GitHubApi } from './api.ts'

export async function pullRequestState(api: GitHubApi, number: number): Promise<PullRequestState> {
  const { data } = await api.call((rest, common) => rest.pulls.get({ ...common, pull_number: number }))
  return data.state === 'open' || data.state === 'closed' ? data.state : undefined
}

/** An open one first; on the default branch, the one that was merged. */
export async function pullRequestOfCommit(api: GitHubApi, commit: string): Promise<PullRequest | undefined> {
  const { data } = await api.call((rest, common) =>
    rest.repos.listPullRequestsAssociatedWithCommit({ ...common, commit_sha: commit })
  )
  const found =
    data.find((one) => one.merge_commit_sha === commit && one.merged_at) ??
    data.find(({ state }) => state === 'open') ??
    data[0]
  return found && { number: found.number, isClosed: false, isFork: false }
}
