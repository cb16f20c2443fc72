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
  const { box, github, run } = await withGitHub()
  const inputs = { environment: 'staging' }
  // As an earlier version left it, which knew a cluster by its certificate authority alone.
  const pem = atob(admin.cluster['certificate-authority-data']).replace(/\s/g, '')
  const authority = createHash('sha256').update(JSON.stringify(pem)).digest('hex').slice(0, 16)
  const body = `<!-- kube-release shop ${box.namespace} ${authority} -->\nEarlier`
  github.comments.push({ id: 1, issue: 7, user: { type: 'Bot' }, body })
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
  expect(firstLine(github.edits[1])).toMatch(
    /^✅ \*\*Deployed\*\* `shop` in `staging` · revision 1 · [\d.]+s · 0123456$/
  )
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

test.concurrent("on push the comment and release.pr are those of the commit's pull request", async () => {
  const { github, run } = await withGitHub()
  await run('deployed', configMap('a'), { comment: false }, {})
  expect(github.requests).toEqual([])
  github.pulls.set(12, 'open')
  const { warnings } = await run('deployed', configMap('a', { a: '${release.pr}' }), {}, {})
  expect(github.comments).toMatchObject([{ issue: 12, body: expect.stringMatching(/\+ +a: ["']12/) }])
  expect(warnings).toBe('')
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
  "a job's own INPUT_ variable is a warning, a slip an error, and a kubeconfig's masks are named",
  async () => {
    const box = await sandbox()
    const json = JSON.stringify(load(kubeconfig()), null, 2)
    const { log } = await box.deploy(configMap('a'), { kubeconfig: json }, { env: { INPUT_VERSION: '1.2' } })
    expect(log).toContain('::warning::There is no input version')
    expect(log).toMatch(/::warning::GitHub masks each line.*: changes, resources, jobs\..*base64/)
    expect((await box.fail(configMap('a'), { dry_run: true })).log).toContain('Did you mean dry-run?')
    expect((await box.expect('unchanged', configMap('a'), { kubeconfig: btoa(json) })).log).not.toContain('::warning')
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
  // The runner gives every step GitHub's address, by which @actions/github chooses its proxy.
  const postEnv = { ...Object.fromEntries(saved), GITHUB_API_URL: github.address }
  const post = await startAction(parents, { step: 'post', env: postEnv }).ended
  expect(post.warnings).not.toContain('could not')
  expect([await box.statuses(), lastStates(github), readdirSync(temp)]).toEqual([
    ['superseded', 'failed', 'deployed'],
    ['success', 'failure'],
    []
  ])
  expect(github.comments).toMatchObject([{ body: expect.stringContaining('**Cancelled and rolled back**') }])
  for (const secret of [admin.user.token, github.inputs['github-token']])
    expect(state + main.everything + post.everything).not.toContain(secret)
})

test.concurrent("a timeout names the cluster's last error", async () => {
  const [box, proxy] = [await sandbox(), await faultProxy(() => 503)]
  const { log } = await box.fail(configMap('a'), { kubeconfig: proxy.kubeconfig(), timeout: '3s' })
  expect(log).toMatch(/Last API error: .*injected 503/)
})
