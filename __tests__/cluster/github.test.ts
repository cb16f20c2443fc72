import { sandbox } from '../support/cluster.ts'
import { loopbackGitHub, sha } from '../support/github.ts'
import { broken, configMap, idle, object } from '../support/objects.ts'

async function withGitHub() {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const run = async (status, manifests, inputs = {}, event = { pull: 7 }) => {
    const result = await box.expect(status, manifests, { ...github.inputs, ...inputs }, github.run(event))
    expect(github.violations).toEqual([])
    return result
  }
  return { box, github, run }
}

const firstLine = (body) => body.split('\n')[1]

const ingress = object('networking.k8s.io/v1', 'Ingress', 'web', {
  spec: { tls: [{ hosts: ['shop.example.com'] }], rules: [{ host: 'shop.example.com' }] }
})

test.concurrent('one comment follows the release from deploying to removed, and so do its Deployments', async () => {
  const { github, run } = await withGitHub()
  const inputs = { environment: 'staging' }
  await run('deployed', [ingress, idle('web')], inputs)
  expect(github.comments[0].body).toContain('(https://shop.example.com/)')
  await run('failed', [ingress, broken('web')], inputs)
  expect(github.comments[0].body).toContain('invalid image name')
  await run('uninstalled', null, { ...inputs, command: 'uninstall' })
  expect(github.comments).toHaveLength(1)
  expect(github.edits.map((body) => /\*\*(.*?)\*\*/.exec(body)[1])).toEqual([
    'Deploying',
    'Deployed',
    'Deploying',
    'Failed',
    'Removing',
    'Removed'
  ])
  expect(firstLine(github.edits[1])).toMatch(/^✅ \*\*Deployed\*\* `shop` · revision 1 · [\d.]+s · 0123456$/)
  expect(github.states()).toEqual([
    ['in_progress', 'success', 'inactive'],
    ['in_progress', 'failure', 'inactive']
  ])
  expect(github.deployments[0]).toMatchObject({ ref: sha, environment: 'staging', transient_environment: false })
  expect(github.deployments[0].statuses[1]).toMatchObject({
    environment_url: 'https://shop.example.com',
    log_url: 'https://github.example/acme/shop/actions/runs/9001'
  })
})

test.concurrent('among 150 comments, a quotation and a copy, each release edits only its own', async () => {
  const { github, run } = await withGitHub()
  const byPerson = (body) => ({
    id: github.comments.length + 1,
    issue: 7,
    body,
    user: { login: 'octocat', type: 'User' }
  })
  while (github.comments.length < 149) github.comments.push(byPerson('Looks good'))
  await run('deployed', configMap('a'))
  const ours = github.comments.at(-1)
  const others = [byPerson(ours.body.replace(/^/gm, '> ')), { ...byPerson(ours.body), id: 999 }]
  github.comments.unshift(...structuredClone(others))
  await run('deployed', configMap('b'), { release: 'shop-api' })
  await run('deployed', configMap('a', { a: '2' }))
  expect(github.comments.slice(0, 2)).toEqual(others)
  expect(github.comments.slice(151).map(({ body }) => firstLine(body))).toEqual([
    expect.stringContaining('`shop` · revision 2'),
    expect.stringContaining('`shop-api` · revision 1')
  ])
})

test.concurrent(
  "on push the comment goes to the commit's pull request, if there is one; comment: false asks nothing",
  async () => {
    const { github, run } = await withGitHub()
    await run('deployed', configMap('a'), { comment: false }, {})
    expect(github.requests).toEqual([])
    await run('unchanged', configMap('a'), {}, {})
    expect(github.comments).toEqual([])
    github.pulls.set(12, 'open')
    await run('deployed', configMap('a', { a: '${release.pr}' }), {}, {})
    expect(github.comments).toMatchObject([{ issue: 12, body: expect.stringMatching(/\+ +a: ["']12/) }])
  }
)

test.concurrent('a refusal from GitHub is only a warning that names the permission', async () => {
  const { github, run } = await withGitHub()
  github.intercept = () => [403, { message: 'Resource not accessible by integration' }]
  const { log } = await run('deployed', configMap('a'), { environment: 'prod' })
  expect(log).toMatch(/::warning::The comment could not be posted.*pull-requests: write/)
  expect(log).toMatch(/::warning::The Deployment could not be recorded.*deployments: write/)
})

test.concurrent('rate limits and 5xx are retried, and a lost answer creates nothing twice', async () => {
  const { github, run } = await withGitHub()
  const seen = new Set()
  github.intercept = (request, act) => {
    if (seen.has(request)) return undefined
    seen.add(request)
    if (request.startsWith('POST')) return act() && [502, { message: 'Bad gateway' }]
    return [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '1' }]
  }
  expect((await run('deployed', configMap('a'), { environment: 'prod' })).log).not.toContain('::warning')
  expect([
    github.comments.map(({ body }) => body.includes('**Deployed**')),
    github.states().map((states) => states.at(-1))
  ]).toEqual([[true], ['success']])
})

test.concurrent('a comment past the size limit keeps its verdict and its markup', async () => {
  const { github, run } = await withGitHub()
  await run(
    'planned',
    Array.from({ length: 40 }, (_item, index) => configMap(`c${index}`, { text: 'ünïcödé line\n'.repeat(300) })),
    { 'dry-run': true }
  )
  const { body } = github.comments[0]
  expect([firstLine(body).includes('**Plan**'), body.includes('did not fit')]).toEqual([true, true])
  expect(body.match(/<details/g)).toHaveLength(body.match(/<\/details>/g).length)
})
