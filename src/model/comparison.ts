/** One item of the `changes` output. */
export interface ListedPullRequest {
  number: number
  title: string
  author: string
  url: string
}

/** The commits that one commit has and another lacks. */
export interface CommitRange {
  commits: number
  /** Oldest first. */
  pullRequests: ListedPullRequest[]
  /** Those that are known to belong to no pull request. */
  directCommits: number
  /** Not every commit was looked up, so there may be more of those. */
  hasUnaskedCommits: boolean
  /** There may be more pull requests. */
  isCut: boolean
}

/** What lies between the commit that users had and the one that a command deploys. */
export interface Comparison {
  /** GitHub's page that compares the two. */
  url: string
  /** Both are absent where GitHub did not say, and each where it has no commit. */
  added?: CommitRange
  removed?: CommitRange
}

/** Where a deploy only goes backwards, these are the ones that it takes back. */
export const pullRequestsIn = (comparison: Comparison | undefined): ListedPullRequest[] =>
  (comparison?.added ?? comparison?.removed)?.pullRequests ?? []

/** Either may be abbreviated. */
export const isSameCommit = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a)
