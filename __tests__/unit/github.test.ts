import { addPulls, comment, dispatch, head, main, ofPull, own, triggered } from '../support/events.ts'
import { clusterKey, githubStep } from '../support/github-step.ts'
import { loopbackGitHub } from '../support/github.ts'

const firstLine = (body) => body.split('\n')[1]

async function withPulls(repository) {
  const github = await loopbackGitHub()
  addPulls(github, repository)
  return { github, on: (event, inputs) => githubStep(github, inputs, { ...event, commit: main }) }
}

test.each([
  ['pull_request', ofPull('pull_request'), {}],
  ['pull_request_target', ofPull('pull_request_target'), {}],
  ['pull_request_review', ofPull('pull_request_review'), {}],
  ['pull_request_review_comment', ofPull('pull_request_review_comment'), {}],
  ['issue_comment', comment, {}],
  ['workflow_run', triggered, {}],
  ['workflow_dispatch', dispatch, { 'pull-request': 7 }]
])("on %s a fork's preview is known as one, and the commit is the pull request's", async (_name, eventOf, more) => {
  const inputs = { preview: true, environment: 'preview', ...more }
  const fork = await withPulls('stranger/shop')
  expect((await fork.on(eventOf('stranger/shop'), inputs)).pullRequest).toMatchObject({ number: 7, isFork: true })

  const { github, on } = await withPulls(own)
  expect(await on(eventOf(own), inputs)).toMatchObject({ commit: head, pullRequest: { number: 7, isFork: false } })
  expect(github).toMatchObject({ comments: [{ issue: 7 }], deployments: [{ ref: head }] })
})

test("a preview's origin that is gone is a fork, and one that GitHub does not tell stays unknown", async () => {
  const { github, on } = await withPulls(null)
  const inputs = { preview: true, comment: false }
  expect((await on(comment(), inputs)).pullRequest.isFork).toBe(true)
  github.intercept = () => [403, { message: 'Resource not accessible by integration' }]
  const { pullRequest } = await on({ name: 'push' }, { ...inputs, 'pull-request': 7 })
  expect([pullRequest.number, pullRequest.isFork]).toEqual([7, undefined])
})

const afterPush = { workflow_run: { event: 'push', head_sha: head, pull_requests: [{ number: 3 }] } }

test.each([
  ['a comment', comment(), {}, head, [7]],
  ['a run after a push', { name: 'workflow_run', event: afterPush }, {}, head, [7]],
  ['a dispatch with a commit', dispatch(), { commit: head.toUpperCase() }, head, [7]],
  ['a dispatch with a pull request', dispatch(), { 'pull-request': 7 }, main, [7]],
  ['a comment on an issue', { name: 'issue_comment', event: { issue: { number: 9 } } }, {}, main, []],
  ['a push', { name: 'push' }, {}, main, [3]]
])('outside previews, %s finds its own commit and pull request', async (_name, event, inputs, expected, issues) => {
  const { github, on } = await withPulls(own)
  const { commit } = await on(event, { 'dry-run': true, ...inputs })
  expect([commit, github.comments.map(({ issue }) => issue)]).toEqual([expected, issues])
})

test('a push that belongs to no pull request gets no comment', async () => {
  const github = await loopbackGitHub()
  await githubStep(github, {}, {}, { status: 'unchanged' })
  expect(github.comments).toEqual([])
})

test('among 150 comments, a quotation and a copy, each release edits only its own', async () => {
  const github = await loopbackGitHub()
  const byPerson = (body) => ({
    id: github.comments.length + 1,
    issue: 7,
    body,
    user: { login: 'octocat', type: 'User' }
  })
  while (github.comments.length < 149) github.comments.push(byPerson('Looks good'))
  await githubStep(github)
  const ours = github.comments.at(-1)
  const others = [byPerson(ours.body.replace(/^/gm, '> ')), { ...byPerson(ours.body), id: 999 }]
  github.comments.unshift(...structuredClone(others))
  await githubStep(github, { release: 'shop-api' })
  await githubStep(github, {}, { pull: 7 }, { revision: 2 })
  expect(github.comments.slice(0, 2)).toEqual(others)
  expect(github.comments.slice(151).map(({ body }) => firstLine(body))).toEqual([
    expect.stringContaining('`shop` · revision 2'),
    expect.stringContaining('`shop-api` · revision 1')
  ])
})

test('a refusal from GitHub is only a warning that names the permission', async () => {
  const github = await loopbackGitHub()
  github.intercept = () => [403, { message: 'Resource not accessible by integration' }]
  const { log } = await githubStep(github, { environment: 'prod' })
  expect(log).toMatch(/::warning::The comment could not be posted.*pull-requests: write/)
  expect(log).toMatch(/::warning::The Deployment could not be recorded.*deployments: write/)
})

test('rate limits and 5xx are retried, and a lost answer creates nothing twice', async () => {
  const github = await loopbackGitHub()
  const seen = new Set()
  github.intercept = (request, act) => {
    if (seen.has(request)) return undefined
    seen.add(request)
    if (request.startsWith('POST')) return act() && [502, { message: 'Bad gateway' }]
    return [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '1' }]
  }
  expect((await githubStep(github, { environment: 'prod' })).log).not.toContain('::warning')
  expect([
    github.comments.map(({ body }) => body.includes('**Deployed**')),
    github.states().map((states) => states.at(-1))
  ]).toEqual([[true], ['success']])
})

test('nothing is sent during a rate limit that is too long to wait for', async () => {
  const github = await loopbackGitHub()
  github.intercept = () => [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '3600' }]
  const { log } = await githubStep(github)
  expect(log).toContain('::warning::The comment could not be posted (You have exceeded a secondary rate limit).\n')
  expect(github.requests).toHaveLength(1)
})

test('a comment past the size limit keeps its verdict and its markup', async () => {
  const github = await loopbackGitHub()
  const created = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'prod', change: 'created', state: 'planned' }
  const diff = '+ ünïcödé line\n'.repeat(300)
  const resources = Array.from({ length: 40 }, (_item, index) => ({ ...created, name: `c${index}`, details: [], diff }))
  await githubStep(github, { 'dry-run': true }, { pull: 7 }, { resources })
  const { body } = github.comments[0]
  expect([firstLine(body).includes('**Plan**'), body.includes('did not fit')]).toEqual([true, true])
  expect(body.match(/<details/g)).toHaveLength(body.match(/<\/details>/g).length)
})

test.each([
  ['with-logs', true],
  ['', false]
])("with comment: %j, that a pod's log is in the comment is %s", async (comment, isShown) => {
  const github = await loopbackGitHub()
  const explanations = [{ text: 'It exited.', logs: ['@everyone'] }]
  const failures = [{ headline: 'Job/shout failed', explanations, events: [], nextCommand: 'kubectl logs' }]
  await githubStep(github, { comment }, { pull: 7 }, { status: 'failed', failures })
  expect(github.comments[0].body.includes('@everyone')).toBe(isShown)
})

test("an earlier version's comment and Deployment are found, and a failure is never superseded", async () => {
  const github = await loopbackGitHub()
  const body = `<!-- kube-release shop prod ${clusterKey.authority} -->\nEarlier`
  github.comments.push({ id: 1, issue: 7, user: { type: 'Bot' }, body })
  const earlier = (id, release) => ({ id, environment: 'prod', payload: { release }, statuses: [{ state: 'success' }] })
  github.deployments.push(...Array.from({ length: 120 }, (_item, id) => earlier(id + 1, id === 0 ? 'shop' : 'other')))
  await githubStep(github, { environment: 'prod' }, { pull: 7 }, { status: 'failed' })
  await githubStep(github, { environment: 'prod' })
  expect(github.comments).toMatchObject([{ id: 1, body: expect.stringContaining('**Deployed**') }])
  expect(github.states().map((states) => states.at(-1))).toEqual([
    'inactive',
    ...Array(119).fill('success'),
    'failure',
    'success'
  ])
})
