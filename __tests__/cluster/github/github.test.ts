import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import https from 'node:https'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import { load } from 'js-yaml'
import { startAction } from '../../support/action.ts'
import { admin, clusterFolder, kubeconfig, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub, sha } from '../../support/github.ts'
import { broken, configMap, idle, object, service } from '../../support/objects.ts'
import { eventually, scratchFolder } from '../../support/processes.ts'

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

/** One address and certificate authority for several clusters, which the path tells apart. */
async function gateway() {
  const [key, cert] = ['tls.key', 'tls.crt'].map((file) => readFileSync(join(clusterFolder, file)))
  const server = https.createServer({ key, cert }, (incoming, outgoing) => {
    const { method, url, headers } = incoming
    const address = admin.cluster.server + url.replace(/^\/clusters\/\w+/, '')
    const upstream = https.request(address, { method, headers, ca: cert }, (answer) =>
      pipeline(answer, outgoing.writeHead(answer.statusCode, answer.headers), () => undefined)
    )
    incoming.pipe(upstream.on('error', () => outgoing.destroy()))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return (name) => kubeconfig({ cluster: { server: `https://127.0.0.1:${server.address().port}/clusters/${name}` } })
}

const lastStates = (github) => github.states().map((states) => states.at(-1))

test.concurrent(
  'each cluster and namespace has its own comment and Deployments; a tunnel changes nothing',
  async () => {
    const [{ github, run }, other, through] = [await withGitHub(), await sandbox(), await gateway()]
    const at = (cluster, more) => ({ environment: 'prod', kubeconfig: through(cluster), ...more })
    await run('deployed', configMap('a'), at('eu'))
    await run('unchanged', configMap('a'), at('us'))
    await run('deployed', configMap('a'), at('eu', { namespace: other.namespace }))
    expect([github.comments.length, lastStates(github)]).toEqual([3, ['success', 'success', 'success']])
    await run('unchanged', configMap('a'), at('us', { kubeconfig: (await gateway())('us') }))
    expect([github.comments.length, lastStates(github)]).toEqual([3, ['success', 'inactive', 'success', 'success']])
  }
)

test.concurrent(
  "an earlier version's comment and Deployment are found, and a failure is never superseded",
  async () => {
    const { box, github, run } = await withGitHub()
    const pem = atob(admin.cluster['certificate-authority-data']).replace(/\s/g, '')
    const authority = createHash('sha256').update(JSON.stringify(pem)).digest('hex').slice(0, 16)
    const body = `<!-- kube-release shop ${box.namespace} ${authority} -->\nEarlier`
    github.comments.push({ id: 1, issue: 7, user: { type: 'Bot' }, body })
    const earlier = (id, release) => ({
      id,
      environment: 'prod',
      payload: { release },
      statuses: [{ state: 'success' }]
    })
    github.deployments.push(...Array.from({ length: 120 }, (_item, id) => earlier(id + 1, id === 0 ? 'shop' : 'other')))
    await run('failed', 'kind: [', { environment: 'prod' })
    await run('deployed', configMap('a'), { environment: 'prod' })
    expect(github.comments).toMatchObject([{ id: 1, body: expect.stringContaining('**Deployed**') }])
    expect(lastStates(github)).toEqual(['inactive', ...Array(119).fill('success'), 'failure', 'success'])
  }
)

test.concurrent('nothing is sent during a rate limit that is too long to wait for', async () => {
  const { github, run } = await withGitHub()
  github.intercept = () => [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '3600' }]
  const { log } = await run('deployed', configMap('a'))
  expect(log).toContain('::warning::The comment could not be posted (You have exceeded a secondary rate limit).\n')
  expect(github.requests).toHaveLength(1)
})

test.concurrent(
  "a job's own INPUT_ variable is a warning, a slip an error, and a kubeconfig's masks are named",
  async () => {
    const box = await sandbox()
    const json = JSON.stringify(load(kubeconfig()), null, 2)
    const { log } = await box.deploy(configMap('a'), { kubeconfig: json }, { env: { INPUT_VERSION: '1.2' } })
    expect(log).toContain('::warning::There is no input version')
    expect(log).toMatch(/::warning::GitHub masks each line.*: resources, jobs\..*base64/)
    expect((await box.fail(configMap('a'), { dry_run: true })).log).toContain('Did you mean dry-run?')
    for (const text of [btoa(json), kubeconfig()])
      expect((await box.expect('unchanged', configMap('a'), { kubeconfig: text })).log).not.toContain('::warning')
  }
)

test.concurrent("the post step uses the main step's settings and cluster, and leaves no credentials", async () => {
  const [{ box, github }, temp] = [await withGitHub(), scratchFolder()]
  const event = github.run({ pull: 7 })
  const env = {
    ...event.env,
    RUNNER_TEMP: temp,
    KUBECONFIG: join(box.cwd, 'config'),
    GITHUB_STATE: join(box.cwd, 'state')
  }
  const inputs = { ...github.inputs, kubeconfig: '', environment: 'prod', 'rollback-on-failure': true }
  box.write({ config: kubeconfig(), state: '' })
  await box.deploy(configMap('a'), inputs, { ...event, env })
  expect(readdirSync(temp)).toEqual([])

  box.write({ state: '' })
  const running = box.start([configMap('a', { a: '2' }), service('edge', { type: 'LoadBalancer' })], inputs, {
    ...event,
    env
  })
  await running.says('waiting   Service/edge')
  await eventually(() => github.states()[1]?.length && github.comments[0].body.includes('Deploying'))
  running.child.kill('SIGKILL')
  const main = await running.ended
  const state = readFileSync(join(box.cwd, 'state'), 'utf8')
  const saved = [...state.matchAll(/^(\w+)<<.*\n(.*)/gm)].map(([, name, value]) => [`STATE_${name}`, value])

  box.write({ config: 'A later step has replaced it.' })
  const parents = { release: 'other', namespace: 'other', command: 'sweep', comment: false, version: '1' }
  const post = await startAction(parents, { step: 'post', env: Object.fromEntries(saved) }).ended
  expect([await box.statuses(), lastStates(github), readdirSync(temp)]).toEqual([
    ['superseded', 'failed', 'deployed'],
    ['success', 'failure'],
    []
  ])
  expect(github.comments).toMatchObject([{ body: expect.stringContaining('**Cancelled and rolled back**') }])
  for (const secret of [admin.user.token, github.inputs['github-token']])
    expect(state + main.everything + post.everything).not.toContain(secret)
})

test.concurrent("a timeout names the cluster's last fault", async () => {
  const [box, proxy] = [await sandbox(), await faultProxy(() => 503)]
  const { log } = await box.fail(configMap('a'), { kubeconfig: proxy.kubeconfig(), timeout: '3s' })
  expect(log).toMatch(/last answer was a fault: .*injected 503/)
})
