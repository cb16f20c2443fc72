import { createHash } from 'node:crypto'

/** The commits and merged pull requests of a loopback GitHub, as its REST API describes them. */
export function commitHistory(repository) {
  const commits = new Map()
  const pulls = []
  const pullsByCommit = new Map()
  const timeOf = (index) => new Date(Date.UTC(2026, 0, 1) + index * 60_000).toISOString()

  function commit(parents, sha = createHash('sha1').update(String(commits.size)).digest('hex')) {
    const date = timeOf(commits.size)
    commits.set(sha, { sha, parents: parents.map((one) => ({ sha: one })), commit: { committer: { date } } })
    return sha
  }

  function chain(parent, length) {
    const shas = []
    while (shas.length < length) shas.push(commit([shas.at(-1) ?? parent]))
    return shas
  }

  /** `shas` are the commits that it brought, and the last is what it was merged as. */
  function record(number, shas, { title = `Change ${number}`, author = 'dev', isOpen = false } = {}) {
    const pull = {
      number,
      title,
      user: author && { login: author },
      html_url: `https://github.example/${repository}/pull/${number}`,
      state: isOpen ? 'open' : 'closed',
      merged_at: isOpen ? null : timeOf(commits.size),
      updated_at: timeOf(commits.size),
      merge_commit_sha: isOpen ? null : shas.at(-1),
      head: { sha: shas.at(-1), repo: { full_name: repository } },
      base: { repo: { full_name: repository } }
    }
    pulls.push(pull)
    for (const sha of shas) pullsByCommit.set(sha, [...(pullsByCommit.get(sha) ?? []), pull])
    return shas.at(-1)
  }

  function ancestorsOf(sha) {
    const found = new Set([sha])
    for (const one of found) for (const parent of commits.get(one).parents) found.add(parent.sha)
    return found
  }

  const resolve = (name) => [...commits.keys()].find((sha) => sha.startsWith(name))

  return {
    /** Each gives the new head. Without a parent, `commit` starts a history. */
    commit: (parent, sha) => commit(parent ? [parent] : [], sha),
    squash: (parent, number, options = {}) => record(number, [commit([parent], options.sha)], options),
    rebase: (parent, number, length, options) => record(number, chain(parent, length), options),
    merge(parent, number, length, options) {
      const branch = chain(parent, length)
      return record(number, [...branch, commit([parent, branch.at(-1)])], options)
    },
    /** A merge of two branches that no pull request made. */
    join: (...parents) => commit(parents),

    has: (name) => resolve(name) !== undefined,
    pullsOf: (name) => pullsByCommit.get(resolve(name)) ?? [],
    closedPulls: () => pulls.filter(({ state }) => state === 'closed').reverse(),
    /** Undefined where GitHub answers 404. */
    compare(basehead) {
      const ends = basehead.split('...').map(resolve)
      if (ends.includes(undefined)) return undefined
      const [base, head] = ends.map(ancestorsOf)
      if (base.isDisjointFrom(head)) return undefined
      const ahead = [...commits.values()].filter(({ sha }) => head.has(sha) && !base.has(sha))
      const behind = base.difference(head).size
      const status = ahead.length > 0 ? (behind > 0 ? 'diverged' : 'ahead') : behind > 0 ? 'behind' : 'identical'
      return { status, ahead_by: ahead.length, behind_by: behind, total_commits: ahead.length, commits: ahead }
    }
  }
}
