import { textAt } from '../model/field-path.ts'
import type { PullRequest, PullRequestState } from '../preview/rules/pull-request.ts'
import type { GitHubApi } from './api.ts'
import { toPullRequest, type Branch } from './event.ts'

export function getPullRequest(api: GitHubApi, number: number): Promise<PullRequest & { state?: PullRequestState }> {
  return api.call(async (rest, common) => {
    const { data } = await rest.pulls.get({ ...common, pull_number: number })
    const found = toPullRequest(data, `${common.owner}/${common.repo}`)
    const isKnown = data.state === 'open' || data.state === 'closed'
    return {
      ...found,
      number,
      state: isKnown ? { isClosed: data.state === 'closed', labels: found.labels } : undefined
    }
  })
}

/** The one that was merged as this commit, else an open one, best one that ends in it. `branch` narrows the choice. */
export function pullRequestOfCommit(api: GitHubApi, commit: string, branch?: Branch): Promise<PullRequest | undefined> {
  const isFromBranch = (one: unknown): boolean =>
    !branch ||
    ((textAt(one, 'head', 'repo', 'full_name') ?? branch.repository) === branch.repository &&
      (textAt(one, 'head', 'ref') ?? branch.name) === branch.name)
  return api.call(async (rest, common) => {
    const { data } = await rest.repos.listPullRequestsAssociatedWithCommit({ ...common, commit_sha: commit })
    let all = data.filter(isFromBranch)
    if (branch && all.length === 0) {
      // GitHub does not find a fork's pull request by its commit.
      const head = `${branch.repository.split('/')[0]}:${branch.name}`
      all = (await rest.pulls.list({ ...common, head, state: 'all' })).data.filter(isFromBranch)
    }
    const open = all.filter(({ state }) => state === 'open')
    const found =
      all.find((one) => one.merged_at && one.merge_commit_sha?.startsWith(commit)) ??
      open.find((one) => textAt(one, 'head', 'sha')?.startsWith(commit)) ??
      open[0] ??
      all[0]
    return found && toPullRequest(found, `${common.owner}/${common.repo}`)
  })
}
