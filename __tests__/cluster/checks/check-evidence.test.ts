import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { mustBe } from '../../support/action.ts'
import { check } from '../../support/checked-app.ts'
import { admin, kubeconfig, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { release } from '../../support/held-jobs.ts'
import { configMap, deployment, idle, service } from '../../support/objects.ts'
import { eventually, sleep } from '../../support/processes.ts'
import { blueGreen, checked } from '../../support/rollouts.ts'
import { serve } from '../../support/servers.ts'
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

test.concurrent('nor does one that fails every other request during its for or a step, or as a step ends', async () => {
  const box = await sandbox()
  const flaky = async (goodAtFirst, spec) =>
    check('flaky', { http: { url: await urlThat((nth) => nth <= goodAtFirst || nth % 2) }, interval: '500ms', ...spec })
  await box.deploy(web('v1'))
  const failure = async (added, steps) => (await box.expect('rolled-back', [...web('v2'), added], blueGreen(steps))).log
  expect(await failure(await flaky(9), '100% 20s')).toMatch(/failed 3 of \d+ attempts/)
  // The step's time is over before the second failure.
  const slow = check('slow', { http: { url: await urlThat((nth) => nth < 4) }, interval: '5s' })
  expect(await failure(slow, '100% 1s')).toContain('failed 3 times in a row')
  expect((await box.fail([...web('v1'), await flaky(3, { for: '1m' })])).log).toContain('failed 3 of 8 attempts')
})

test.concurrent('an old pod behind the checked address does not answer for its broken successor', async () => {
  const box = await sandbox()
  // Once told to stop, it runs on until the test lets it go.
  const lingering = `trap 'until [ -e /tmp/go ]; do sleep 0.2; done; exit' TERM; httpd -f -p 8080 -h /bin & wait`
  const api = (run) => [
    deployment('api', { run, pod: { terminationGracePeriodSeconds: 120 } }),
    service('api'),
    idle('web'),
    service('web')
  ]
  await box.deploy(api(lingering))
  const [old] = await box.names('pod')
  // As a gateway that keeps its connection to the old pod for as long as that lives.
  let isOldAlive = true
  const running = box.start(api(), { checks: await urlThat(() => isOldAlive), timeout: '3m' })
  await running.says('old pod may have answered')
  isOldAlive = false
  await release(box, old)
  expect(mustBe('failed', await running.ended).log).toMatch(/old pods? may have answered[^]*answered 500/)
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

test.concurrent(
  'a pod that listens on loopback alone fails a check, through the proxy and on a forwarded port',
  async () => {
    const box = await sandbox()
    const run = 'trap exit TERM; httpd -f -p 127.0.0.1:8080 -h /bin & wait'
    const local = deployment('web', { run, container: { readinessProbe: null } })
    const checks = Object.entries({ proxied: {}, forwarded: { authorization: 'Bearer token' } }).map(
      ([name, headers]) => check(name, { http: { service: 'web', path: '/ls', headers } })
    )
    const running = box.start([local, service('web', { ports: [{ port: 8080 }] }), ...checks], { timeout: '20s' })
    const { log } = mustBe('failed', await running.ended)
    for (const name of ['proxied', 'forwarded']) expect(log).toMatch(new RegExp(`Check ${name}\\b.*connection refused`))
  }
)

test.concurrent("where the API server's proxy stalls or resets, a check forwards a port", async () => {
  const box = await sandbox()
  const answers = check('answers', { http: { service: 'web', contains: 'v1' }, timeout: '3s' })
  const app = [versionedApp('web', 'v1', { replicas: 2 }), serviceFor('web'), answers]
  for (const [fault, status] of [
    ['stall', 'deployed'],
    ['reset', 'unchanged']
  ]) {
    const proxy = await faultProxy((request) => (isProxied(request) ? fault : undefined))
    expect((await box.expect(status, app, { kubeconfig: proxy.kubeconfig() })).log).not.toContain('waiting   Check')
    expect(proxy.requests.filter(({ isUpgrade }) => isUpgrade)).toHaveLength(6)
    proxy.close()
  }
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
  rmSync(join(box.cwd, 'down'))
  mustBe('deployed', await running.ended)
})
