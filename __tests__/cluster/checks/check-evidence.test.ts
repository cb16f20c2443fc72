import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { mustBe } from '../../support/action.ts'
import { check } from '../../support/checked-app.ts'
import { admin, kubeconfig, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, deployment, service } from '../../support/objects.ts'
import { eventually, mustRun, sleep } from '../../support/processes.ts'
import { blueGreen, checked } from '../../support/rollouts.ts'
import { serve } from '../../support/servers.ts'
import { teamExample, teamImages } from '../../support/team-example.ts'
import { startTraffic } from '../../support/traffic.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

/** A URL whose nth request is answered well where `isGood` says so. */
async function urlThat(isGood) {
  let requests = 0
  return (await serve((_request, response) => response.writeHead(isGood(++requests) ? 200 : 500).end())).address
}

const web = (version) => [versionedApp('web', version), serviceFor('web')]

const isProxied = ({ url }) => url.includes('/proxy/')

test.concurrent('a version that answers well one time in five does not pass', async () => {
  const box = await sandbox()
  const { log } = await box.fail(configMap('a'), { checks: await urlThat((nth) => nth % 5 === 1) })
  expect(log).toMatch(/did not pass within 30s: it failed \d+ of \d+ attempts/)
})

test.concurrent('nor does one that fails every other request during its for, or a step', async () => {
  const box = await sandbox()
  const flaky = async (goodAtFirst, spec) =>
    check('flaky', { http: { url: await urlThat((nth) => nth <= goodAtFirst || nth % 2) }, ...spec })
  expect((await box.fail([configMap('a'), await flaky(3, { for: '10s' })])).log).toContain('failed 3 of 8 attempts')
  await box.deploy([configMap('a'), ...web('v1')])
  const { log } = await box.expect('rolled-back', [...web('v2'), await flaky(9)], blueGreen('100% 20s'))
  expect(log).toMatch(/failed 3 of \d+ attempts/)
})

test.concurrent('an old pod behind the checked Service does not answer for its broken successor', async () => {
  const { staging } = await teamExample()
  const inputs = { ...staging.inputs, images: teamImages({ web: '1', api: '1' }), checks: 'Service/web:80/' }
  await staging.deploy(null, inputs)
  // Requests keep the connection from web to the old api pod open.
  const traffic = await startTraffic(staging.host, 5)
  staging.edit(
    'base/api.yaml',
    '          ports:',
    "          env: [{ name: DB_URL, value: 'http://db:1' }]\n          ports:"
  )
  const { log } = await staging.fail(null, inputs).finally(() => traffic.stop())
  expect(log).toMatch(/old pods? may have answered[^]*answered 500/)
})

test.concurrent('a step does not end on a failed attempt', async () => {
  const box = await sandbox()
  await box.deploy(web('v1'))
  const slow = check('slow', { http: { url: await urlThat((nth) => nth < 4) }, interval: '10s' })
  const { log } = await box.expect('rolled-back', [...web('v2'), slow], blueGreen('100% 1s'))
  expect(log).toContain('failed 3 times in a row')
})

test.concurrent.each(['stall', 'reset'])(
  "where the API server's proxy ends in a %s, a check forwards a port",
  async (fault) => {
    const [box, proxy] = [await sandbox(), await faultProxy((request) => (isProxied(request) ? fault : undefined))]
    const answers = check('answers', { http: { service: 'web', contains: 'v1' }, timeout: '3s' })
    const app = [versionedApp('web', 'v1', { replicas: 2 }), serviceFor('web'), answers]
    expect((await box.deploy(app, { kubeconfig: proxy.kubeconfig() })).log).not.toContain('waiting   Check')
    expect(proxy.requests.filter(({ isUpgrade }) => isUpgrade)).toHaveLength(6)
    proxy.close()
  }
)

test.concurrent.each([
  ['through the proxy', {}],
  ['on a forwarded port', { authorization: 'Bearer token' }]
])('a pod that listens on loopback alone fails a check %s', async (_way, headers) => {
  const box = await sandbox()
  const run = 'trap exit TERM; httpd -f -p 127.0.0.1:8080 -h /bin & wait'
  const local = deployment('web', { run, container: { readinessProbe: null } })
  const answers = check('answers', { http: { service: 'web', path: '/ls', headers } })
  const running = box.start([local, service('web', { ports: [{ port: 8080 }] }), answers], { timeout: '20s' })
  expect(mustBe('failed', await running.ended).log).toContain('connection refused')
})

test.concurrent('20 s of 429 are no verdict on a step, and a watched check asks only its pods', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  await box.deploy(web('v1'))
  const running = box.start(web('v2'), { ...blueGreen('100% 15s'), ...checked, kubeconfig: proxy.kubeconfig() })
  await eventually(() => proxy.requests.filter(isProxied).length >= 8)
  const first = proxy.requests.length
  await eventually(() => proxy.requests.filter(isProxied).length >= 13)
  expect(proxy.requests.slice(first).filter(({ url }) => /\/(pods|replicasets)\?labelSelector/.test(url))).toEqual([])
  proxy.decide = ({ url }) => (url.includes('/secrets') ? undefined : 429)
  await sleep(20_000)
  proxy.decide = () => undefined
  expect(mustBe('deployed', await running.ended).log).toContain('says nothing about the pods')
  proxy.close()
})

test.concurrent('a credential plugin that fails for some seconds at a renewal fails nothing', async () => {
  const box = await sandbox()
  const status = `{"token":"${admin.user.token}","expirationTimestamp":"$(date -u -d '+2 seconds' +%FT%TZ)"}`
  const answer = `{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":${status}}`
  box.write({ plugin: `#!/bin/sh\n[ ! -e ${box.cwd}/down ] || exit 1\ncat <<END\n${answer}\nEND\n` })
  chmodSync(join(box.cwd, 'plugin'), 0o755)
  const user = { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: join(box.cwd, 'plugin') } }
  const holds = check('holds', { http: { service: 'web' }, for: '4s' })
  const running = box.start([...web('v1'), holds], { kubeconfig: kubeconfig({ user }) })
  await running.says('ready     Deployment/web')
  box.write({ down: '' })
  await sleep(7000)
  await mustRun('rm', [join(box.cwd, 'down')])
  mustBe('deployed', await running.ended)
})
