// Events that concern pull request 7, for `loopbackGitHub().run`.

export const [head, main] = ['a', 'b'].map((digit) => digit.repeat(40))

export const own = 'acme/shop'

export const ofPull = (name) => (repository) => ({
  name,
  event: {
    pull_request: {
      number: 7,
      head: { sha: head, repo: repository && { full_name: repository } },
      base: { repo: { full_name: own } }
    }
  }
})

export const comment = () => ({ name: 'issue_comment', event: { issue: { number: 7, pull_request: {} } } })

/** As on GitHub, it lists no pull request of a fork, but does list one into another repository. */
export const triggered = (repository) => ({
  name: 'workflow_run',
  event: {
    repository: { id: 1 },
    workflow_run: {
      event: 'pull_request',
      head_sha: head,
      head_branch: 'branch-7',
      head_repository: { full_name: repository },
      pull_requests: [
        { number: 3, base: { repo: { id: 2 } } },
        ...(repository === own ? [{ number: 7, base: { repo: { id: 1 } } }] : [])
      ]
    }
  }
})

export const dispatch = () => ({ name: 'workflow_dispatch' })

/** Pull request 7 comes from `repository`, and 3 is the one that the default branch's newest commit belongs to. */
export function addPulls(github, repository) {
  github.pulls.set(3, 'closed').set(7, 'open')
  github.heads.set(3, { sha: main }).set(7, { sha: head, repository })
}
