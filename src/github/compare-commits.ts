import pLimit from 'p-limit'
import type { CompareCommits } from '../commands/commit-comparison.ts'
import type { CommitRange } from '../model/comparison.ts'
import { delayFor, statusOf, type Common, type GitHubApi, type Rest } from './api.ts'
import type { Ask } from './ask.ts'
import type { RunContext } from './context.ts'
import { warning } from './log.ts'
import { RangeSearch, toCommit } from './rules/commit-range.ts'

// A workflow's token has 1,000 requests an hour. One direction takes at most 4 + 2 + 24 of them.
const most = { laterPages: 3, closedPages: 2, lookUps: 24, atOnce: 4 }

const pageSize = 100

/** From this many commits on, a list of the closed pull requests saves requests. */
const listFrom = 10

type Send = <T>(work: (rest: Rest, common: Common) => Promise<T>) => Promise<T>

type Page = Awaited<ReturnType<Rest['repos']['compareCommitsWithBasehead']>>['data']

async function comparisonPage(send: Send, basehead: string, page: number): Promise<Page> {
  const paging = { per_page: pageSize, page }
  return (await send((rest, common) => rest.repos.compareCommitsWithBasehead({ ...common, basehead, ...paging }))).data
}

/** The pages are oldest first, and of a long comparison the newest commits matter most. */
async function searchOf(send: Send, basehead: string, first: Page, repository: string): Promise<RangeSearch> {
  const pages = Math.ceil(first.total_commits / pageSize)
  const from = Math.max(2, pages - most.laterPages + 1)
  const numbers = Array.from({ length: Math.max(0, pages - from + 1) }, (_item, index) => from + index)
  const later = await Promise.all(numbers.map((page) => comparisonPage(send, basehead, page)))
  const commits = [...(from === 2 ? [first] : []), ...later].flatMap((page) => page.commits.map(toCommit))
  return new RangeSearch(commits, first.total_commits, repository)
}

async function findPullRequests(send: Send, search: RangeSearch): Promise<void> {
  for (let page = 1; page <= most.closedPages && search.unasked.length >= listFrom; page++) {
    const query = { state: 'closed', sort: 'updated', direction: 'desc', per_page: pageSize, page } as const
    const closed = await send((rest, common) => rest.pulls.list({ ...common, ...query })).catch((error: Error) => {
      // The list only saves requests, but none may follow a rate limit.
      if (delayFor(error)) throw error
    })
    if (!closed || search.addClosed(closed.data, closed.data.length < pageSize)) break
  }
  const limit = pLimit(most.atOnce)
  const lookUp = async (sha: string): Promise<void> => {
    const { data } = await send((rest, common) =>
      rest.repos.listPullRequestsAssociatedWithCommit({ ...common, commit_sha: sha, per_page: pageSize })
    )
    search.addAssociated(sha, data)
  }
  await limit.map(search.unasked.slice(0, most.lookUps), lookUp).finally(() => limit.clearQueue())
}

/** A rebase leaves a pull request's commits on both sides. */
function withoutRebased(removed: CommitRange | undefined, added: CommitRange | undefined): CommitRange | undefined {
  const again = new Set(added?.pullRequests.map(({ number }) => number))
  return removed && { ...removed, pullRequests: removed.pullRequests.filter(({ number }) => !again.has(number)) }
}

export function commitComparer(ask: Ask, { run: { repository }, serverUrl }: RunContext): CompareCommits | undefined {
  if (!repository) return undefined
  return async (previous, next, signal) => {
    const searches: { added?: RangeSearch; removed?: RangeSearch } = {}
    const search = async (api: GitHubApi): Promise<void> => {
      const send: Send = (work) => api.call(work, { within: signal })
      const [forwards, backwards] = [`${previous}...${next}`, `${next}...${previous}`]
      const first = await comparisonPage(send, forwards, 1).catch((error: unknown) => {
        if (![404, 422].includes(statusOf(error))) throw error
        warning({
          message: `The pull requests of this change are not listed, because GitHub cannot compare ${previous.slice(0, 7)} with ${next.slice(0, 7)} in ${repository}. A force-push may have removed one, or the job lacks the permission contents: read.`
        })
      })
      if (!first) return
      if (first.total_commits > 0) searches.added = await searchOf(send, forwards, first, repository)
      if (first.behind_by > 0) {
        // That it goes backwards is known now, whatever becomes of the next request.
        searches.removed = new RangeSearch([], first.behind_by, repository)
        searches.removed = await searchOf(send, backwards, await comparisonPage(send, backwards, 1), repository)
      }
      for (const one of Object.values(searches)) await findPullRequests(send, one)
    }
    await ask(
      'The pull requests of this change could not all be listed',
      'contents: read, and pull-requests: read',
      search
    )
    const [added, removed] = [searches.added?.range, searches.removed?.range]
    // GitHub's page shows nothing for a comparison that only goes backwards.
    const ends = removed && !added ? [next, previous] : [previous, next]
    return {
      url: `${serverUrl}/${repository}/compare/${ends.join('...')}`,
      added,
      removed: withoutRebased(removed, added)
    }
  }
}
