import { CommitComparison, whyBackwards } from '../../src/commands/commit-comparison.ts'
import { askWith } from '../../src/github/ask.ts'
import { commitComparer } from '../../src/github/compare-commits.ts'
import { readContext } from '../../src/github/context.ts'
import { pullRequestsIn } from '../../src/model/comparison.ts'
import { countOf } from '../../src/report/highlights.ts'
import { loopbackGitHub } from '../support/github.ts'

const never = new AbortController().signal

const numbersIn = (range) => range?.pullRequests.map(({ number }) => number)

/** `log` is what it printed, so these tests cannot run concurrently. */
async function compare(github, previous, next, signal = never) {
  const context = readContext(github.run().env)
  const { write } = process.stdout
  let log = ''
  process.stdout.write = (text) => Boolean((log += text))
  try {
    const comparison = await commitComparer(askWith('ghs_loopbackToken', context, never), context)(
      previous,
      next,
      signal
    )
    expect(github.violations).toEqual([])
    return { ...comparison, log }
  } finally {
    process.stdout.write = write
  }
}

async function repository() {
  const github = await loopbackGitHub()
  const { history } = github
  const squashed = (parent, first, count) =>
    Array.from({ length: count }).reduce((head, _item, index) => history.squash(head, first + index), parent)
  return { github, history, squashed, base: history.squash(history.commit(), 1) }
}

test.each([
  ['a few commits, each looked up', 2, 0],
  ['many, by the list of closed pull requests', 6, 1]
])('squash, rebase and merge commits and a direct push are told apart among %s', async (_name, length, lists) => {
  const { github, history, base } = await repository()
  const squashed = history.squash(base, 7, { title: ' Fix\r\nthe cart ', author: 'dependabot[bot]' })
  const head = history.merge(history.commit(history.rebase(squashed, 3, length, { author: null })), 5, length)
  history.squash(head, 9)
  const { added, removed, url, log } = await compare(github, base, head)
  expect(added).toEqual({
    commits: 3 + 2 * length,
    directCommits: 1,
    hasUnaskedCommits: false,
    isCut: false,
    pullRequests: [
      { number: 7, title: 'Fix the cart', author: 'dependabot[bot]', url: 'https://github.example/acme/shop/pull/7' },
      { number: 3, title: 'Change 3', author: 'ghost', url: 'https://github.example/acme/shop/pull/3' },
      { number: 5, title: 'Change 5', author: 'dev', url: 'https://github.example/acme/shop/pull/5' }
    ]
  })
  expect([removed, url, log]).toEqual([undefined, `https://github.example/acme/shop/compare/${base}...${head}`, ''])
  expect(github.requests.filter((one) => one.endsWith('}/pulls'))).toHaveLength(lists)
})

test.each([3, 30])('%i pull requests that came by way of another branch are listed', async (count) => {
  const { github, history, squashed, base } = await repository()
  const head = history.join(history.commit(base), squashed(base, 10, count))
  const { added } = await compare(github, base, head)
  expect([numbersIn(added).length, added.directCommits, added.isCut]).toEqual([count, 1, false])
})

test('an open pull request is listed where its head is deployed, and not for a part of it', async () => {
  const { github, history, base } = await repository()
  const head = history.rebase(base, 4, 2, { isOpen: true })
  const [{ sha: first }] = history.compare(`${base}...${head}`).commits
  expect(numbersIn((await compare(github, base, head)).added)).toEqual([4])
  expect(numbersIn((await compare(github, base, first)).added)).toEqual([])
})

test("a long open pull request is found behind GitHub's trial merge", async () => {
  const { github, history, base } = await repository()
  const { added } = await compare(github, base, history.join(base, history.rebase(base, 4, 12, { isOpen: true })))
  expect([numbersIn(added), added.directCommits]).toEqual([[4], 0])
})

test('direct commits that were not all looked up are not passed off as counted', async () => {
  const { github, history, base } = await repository()
  const head = Array.from({ length: 40 }).reduce((parent) => history.commit(parent), history.squash(base, 2))
  expect(countOf((await compare(github, base, head)).added)).toBe('1 pull request and at least 24 commits without one')
})

test('several pages of a comparison are read whole, with few requests', async () => {
  const { github, squashed, base } = await repository()
  const { added } = await compare(github, base, squashed(base, 2, 180))
  expect([numbersIn(added), added.isCut]).toEqual([Array.from({ length: 180 }, (_item, index) => index + 2), false])
  expect(github.requests).toHaveLength(4)
})

test('of 1,000 pull requests the newest are listed, in at most 30 requests, and the list says that it is cut', async () => {
  const { github, squashed, base } = await repository()
  const { added } = await compare(github, base, squashed(base, 2, 1000))
  expect([added.commits, added.isCut, numbersIn(added).length, numbersIn(added).at(-1)]).toEqual([
    1000,
    true,
    224,
    1001
  ])
  expect(github.requests.length).toBeLessThanOrEqual(30)
})

test('a commit from before hundreds of later pull requests is still compared', async () => {
  const { github, squashed, base } = await repository()
  const head = squashed(base, 2, 12)
  squashed(head, 100, 300)
  const { added } = await compare(github, base, head)
  expect([numbersIn(added).length, added.isCut]).toEqual([12, false])
})

test('going backwards lists what is taken back, links the other way, and warns only a deploy', async () => {
  const { github, squashed, base } = await repository()
  const head = squashed(base, 2, 2)
  const comparison = await compare(github, head, base)
  expect([comparison.added, pullRequestsIn(comparison).map(({ number }) => number)]).toEqual([undefined, [2, 3]])
  expect(comparison.url).toContain(`/${base}...${head}`)
  expect(['deploy', 'rollback'].map((command) => whyBackwards({ command, comparison }))).toEqual([
    'This deploy goes backwards: it lacks 2 commits that users had.',
    undefined
  ])
})

test('after a force-push, what was dropped is told apart from what was only rebased', async () => {
  const { github, history, base } = await repository()
  const before = history.squash(history.squash(base, 2), 3)
  const comparison = await compare(github, before, history.squash(history.squash(base, 3), 4))
  expect([numbersIn(comparison.added), numbersIn(comparison.removed)]).toEqual([[3, 4], [2]])
  expect(whyBackwards({ command: 'deploy', comparison })).toContain('backwards in part')
})

test('a commit that GitHub no longer has is a warning', async () => {
  const { github, base } = await repository()
  const { added, log } = await compare(github, 'f'.repeat(40), base)
  expect([added, github.requests.length]).toEqual([undefined, 1])
  expect(log).toMatch(/^::warning::.*cannot compare fffffff with .*force-push/)
})

test.each([
  ['a primary', 403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(2 ** 32) }],
  ['a secondary', 429, { 'retry-after': '60' }]
])('%s rate limit ends the look-ups, and what was found stays', async (name, status, headers) => {
  const { github, squashed, base } = await repository()
  const head = squashed(base, 2, 9)
  let asked = 0
  github.intercept = (request) =>
    request.includes('/commits/') && ++asked > 1 ? [status, { message: `${name} rate limit` }, headers] : undefined
  const { added, log } = await compare(github, base, head)
  expect(log).toContain(`::warning::The pull requests of this change could not all be listed (${name} rate limit).`)
  expect([added.commits, added.isCut]).toEqual([9, true])
  expect(asked).toBeLessThan(9)
})

test('a server error is tried once more, and a missing permission is named', async () => {
  const { github, squashed, base } = await repository()
  const head = squashed(base, 2, 1)
  const denied = [403, { message: 'Resource not accessible by integration' }]
  github.intercept = (request) =>
    github.requests.length === 1 ? [502, {}] : request.includes('/commits/') ? denied : undefined
  const { added, log } = await compare(github, base, head)
  expect([added.commits, added.isCut, log]).toEqual([1, true, expect.stringContaining('pull-requests: read')])
})

test('a command that has ended gives up on a GitHub that does not answer', async () => {
  const { github, squashed, base } = await repository()
  const head = squashed(base, 2, 2)
  let answer
  const silence = new Promise((resolve) => (answer = resolve))
  github.intercept = (request) => (request.includes('/commits/') ? silence : undefined)
  const comparing = new CommitComparison((...ends) => compare(github, ...ends), never)
  comparing.start(base, head)
  expect(await comparing.end(false)).toMatchObject({ log: expect.stringContaining('did not answer in time') })
  answer()
})

test('nothing is asked for one commit, even an abbreviated one, or for an unknown one', async () => {
  const comparing = new CommitComparison(() => Promise.reject(new Error('asked')), never)
  for (const ends of [
    ['abcdef1', 'abcdef1234'],
    [undefined, 'abcdef1'],
    ['abcdef1', undefined]
  ]) {
    comparing.start(...ends)
    expect(await comparing.end(false)).toBeUndefined()
  }
})
