/** What tells one pull request from the next. */
export interface PullRequestMarks {
  number: number
  branch?: string
  commit?: string
  /** Whether the text is in the manifests literally, so that no reference has put the number into it. */
  isLiteral: (text: string) => boolean
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '')

/** Whether a text holds `pr-7` or the commit, which no fixed name does by chance. */
export const namesPullRequest = (
  text: string,
  { number, commit }: Pick<PullRequestMarks, 'number' | 'commit'>
): boolean =>
  new RegExp(`(^|[^a-z])(pr|pull|preview)[-_./=]?${number}(?!\\d)`, 'i').test(text) ||
  (commit !== undefined && text.includes(commit.slice(0, 7)))

/** Whether a host, a path or a header's value would be another for another pull request. */
export function dependsOnPullRequest(
  text: string,
  { number, branch = '', commit, isLiteral }: PullRequestMarks
): boolean {
  const has = (pattern: string): boolean => new RegExp(pattern, 'i').test(text)
  // Workflows cut a branch's name to fit a host, or drop its `feature/`. A short one is in many a fixed host.
  const branchNames = [branch, branch.split('/').at(-1) ?? ''].map((name) => lettersOf(name).slice(0, 16))
  return (
    namesPullRequest(text, { number, commit }) ||
    has(`^/?${number}[.-]\\D|^[^.]*[a-z]-${number}\\.|[/=]${number}(/|$)`) ||
    (has(`(?<!\\d)${number}(?!\\d)`) && !isLiteral(text)) ||
    branchNames.some((name) => name.length >= 5 && lettersOf(text.replace(/(\.[a-z0-9-]+){2}$/, '')).includes(name))
  )
}
