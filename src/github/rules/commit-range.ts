import { uniqueBy } from '../../model/collections.ts'
import type { CommitRange, ListedPullRequest } from '../../model/comparison.ts'
import { listAt, textAt, valueAt } from '../../model/field-path.ts'
import { asOneLine } from '../../model/wording.ts'

export interface Commit {
  sha: string
  parents: string[]
  /** When it was committed; NaN where that is not said. */
  time: number
}

export const toCommit = (given: unknown): Commit => ({
  sha: textAt(given, 'sha') ?? '',
  parents: listAt(given, 'parents').flatMap((parent) => textAt(parent, 'sha') ?? []),
  time: Date.parse(textAt(given, 'commit', 'committer', 'date') ?? '')
})

/** The merge commit, the squashed commit or the last rebased one. An open pull request's is only a trial. */
const mergedAs = (pullRequest: unknown): string | undefined =>
  textAt(pullRequest, 'merged_at') && textAt(pullRequest, 'merge_commit_sha')

const toListed = (given: unknown): ListedPullRequest => ({
  number: Number(valueAt(given, 'number')),
  title: asOneLine(textAt(given, 'title') ?? ''),
  // GitHub's own name for an account that is gone.
  author: textAt(given, 'user', 'login') ?? 'ghost',
  url: textAt(given, 'html_url') ?? ''
})

/** Collects what GitHub says of a comparison's commits, and knows which are still worth a request. */
export class RangeSearch {
  readonly #commits: Commit[]
  readonly #total: number
  readonly #repository: string
  readonly #places: Map<string, number>
  /** By commit. Empty for one that is known to have none. */
  readonly #found = new Map<string, unknown[]>()
  #hasAllMerged = false

  /** `commits` are the newest of `total`, oldest first. */
  constructor(commits: Commit[], total: number, repository: string) {
    this.#commits = commits
    this.#total = total
    this.#repository = repository.toLowerCase()
    this.#places = new Map(commits.map(({ sha }, index) => [sha, index]))
  }

  /** Takes a page of the closed pull requests, most recently updated first. True once no later page can matter. */
  addClosed(page: unknown[], isLastPage: boolean): boolean {
    for (const one of page) {
      const sha = mergedAs(one)
      if (sha && this.#places.has(sha)) this.#found.set(sha, [...(this.#found.get(sha) ?? []), one])
    }
    // A merge updates its pull request.
    const oldest = Math.min(...this.#commits.map(({ time }) => time))
    return (this.#hasAllMerged = isLastPage || Date.parse(textAt(page.at(-1), 'updated_at') ?? '') < oldest)
  }

  /** Takes those that GitHub associates with a commit. */
  addAssociated(sha: string, associated: unknown[]): void {
    // A fork's commits are also in its pull requests to the repository that it was forked from.
    const own = associated.filter(
      (one) => (textAt(one, 'base', 'repo', 'full_name')?.toLowerCase() ?? this.#repository) === this.#repository
    )
    const merged = own.filter((one) => textAt(one, 'merged_at'))
    const open = own.filter(
      (one) => textAt(one, 'state') === 'open' && this.#places.has(textAt(one, 'head', 'sha') ?? '')
    )
    this.#found.set(sha, merged.length > 0 ? merged : open)
  }

  /** Those of the branch itself first, and the newest first. The rest came with a merge commit. */
  get unasked(): string[] {
    const isMerged = new Set(this.#commits.flatMap(({ parents }) => parents))
    const branch: Commit[] = []
    const head = this.#commits.findLast(({ sha }) => !isMerged.has(sha))
    for (let commit = head; commit; commit = this.#commits[this.#places.get(commit.parents[0] ?? '') ?? -1])
      branch.push(commit)
    // A trial merge has the head of an open pull request as its second parent, and no list of closed ones has that.
    const tried = this.#commits.filter(({ sha }) => sha === head?.parents[1] && !this.#found.get(head.sha)?.length)
    const others = this.#hasAllMerged ? [] : this.#commits.toReversed()
    return [...new Set([...tried, ...branch, ...others])].map(({ sha }) => sha).filter((sha) => !this.#found.has(sha))
  }

  get range(): CommitRange {
    const all = this.#commits.flatMap(({ sha }) => this.#found.get(sha) ?? []).map(toListed)
    // Each stands where its last commit does.
    const pullRequests = uniqueBy(all.reverse(), ({ number }) => number).reverse()
    const isDirect = ({ sha, parents }: Commit): boolean => parents.length < 2 && this.#found.get(sha)?.length === 0
    return {
      commits: this.#total,
      pullRequests,
      directCommits: this.#commits.filter(isDirect).length,
      hasUnaskedCommits: this.unasked.length > 0,
      isCut: this.#commits.length < this.#total || (!this.#hasAllMerged && this.unasked.length > 0)
    }
  }
}
