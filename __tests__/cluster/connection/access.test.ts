import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { dump, load } from 'js-yaml'
import { mustBe } from '../../support/action.ts'
import { admin, clusterFolder, kubeconfig, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import {
  broken,
  claim,
  configMap,
  crash,
  deployment,
  idle,
  job,
  object,
  pending,
  secret,
  service
} from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { eventually, mustRun } from '../../support/processes.ts'
import { documentedRules } from '../../support/roles.ts'
import { tunnelTo } from '../../support/servers.ts'

const reaches = (box, config, options) =>
  box.expect('not-found', null, { command: 'status', kubeconfig: config }, options)

const refuses = async (box, config, options) =>
  (await box.fail(null, { command: 'status', kubeconfig: config }, options)).log

const apiPort = Number(new URL(admin.cluster.server).port)

/** `status` needs no namespace. */
const workspace = () => sandbox({ exists: false })

test.concurrent(
  'the kubeconfig may come as base64 or from the home folder, and with none it guesses no address',
  async () => {
    const box = await workspace()
    await reaches(box, btoa(kubeconfig()).replace(/.{76}/g, '$&\r\n'))
    expect(await refuses(box, '')).toContain('No cluster is configured')
    box.write({ '.kube/config': kubeconfig() })
    await reaches(box, '', { env: { HOME: box.cwd } })
  }
)

test.concurrent('of several KUBECONFIG files the first wins, and paths are relative to their own file', async () => {
  const box = await workspace()
  const { clusters, contexts } = load(kubeconfig())
  box.write({
    'one/config': dump({
      'current-context': 'test',
      contexts,
      users: [{ name: 'admin', user: { tokenFile: 'token' } }]
    }),
    'one/token': `${admin.user.token}\n`,
    'two/config': dump({ 'current-context': 'other', clusters, users: [{ name: 'admin', user: { token: 'wrong' } }] })
  })
  const env = { KUBECONFIG: 'missing:one/config:two/config' }
  await reaches(box, '', { env })
  expect((await box.fail(null, { command: 'status', kubeconfig: '', context: 'tset' }, { env })).log).toContain(
    'no context "tset". It has: test.'
  )
})

test.concurrent('client certificates and impersonation work; a wrong token or authority is named', async () => {
  const box = await workspace()
  const authority = ['-CA', join(clusterFolder, 'tls.crt'), '-CAkey', join(clusterFolder, 'tls.key')]
  await mustRun(
    'openssl',
    [
      'req',
      '-x509',
      '-newkey',
      'rsa:2048',
      '-nodes',
      '-subj',
      '/CN=robot/O=system:masters',
      '-keyout',
      'key',
      '-out',
      'crt',
      ...authority
    ],
    { cwd: box.cwd }
  )
  await reaches(
    box,
    kubeconfig({
      user: { 'client-certificate': 'crt', 'client-key-data': btoa(readFileSync(join(box.cwd, 'key'), 'utf8')) }
    })
  )
  await reaches(box, kubeconfig({ user: { ...admin.user, as: 'robot', 'as-groups': ['other', 'system:masters'] } }))
  expect(await refuses(box, kubeconfig({ user: { ...admin.user, as: 'robot' } }))).toContain('User "robot" cannot list')
  expect(await refuses(box, kubeconfig({ user: { token: 'wrong' } }))).toContain('rejected the credentials (401)')
  expect(await refuses(box, kubeconfig({ cluster: { 'certificate-authority-data': '' } }))).toContain(
    "Check the kubeconfig's certificates"
  )
})

test.concurrent('proxy-url and HTTPS_PROXY are used, and loopback is never proxied by the environment', async () => {
  const [box, proxy] = [await workspace(), await tunnelTo(apiPort)]
  const env = { HTTPS_PROXY: proxy.address }
  await reaches(box, kubeconfig(), { env })
  expect(proxy.tunnels).toEqual([])
  await reaches(box, kubeconfig({ cluster: { 'proxy-url': proxy.address } }))
  await reaches(box, kubeconfig({ cluster: { server: 'https://cluster.invalid', 'tls-server-name': 'localhost' } }), {
    env: { ...env, NO_PROXY: 'other.invalid' }
  })
  expect(proxy.tunnels).toEqual([`127.0.0.1:${apiPort}`, 'cluster.invalid:443'])
})

/** A plugin that hands out `token-1`, `token-2`, and so on, which the proxy trades for the real one. */
async function withPlugin(box, expiry = '') {
  box.write({
    plugin: `#!/bin/sh\nmkdir lock || echo overlap >>spawns\necho "$KUBERNETES_EXEC_INFO" >>spawns\nsleep 0.2\nrmdir lock\necho '{"status":{"token":"token-'$(wc -l <spawns)'"${expiry}}}'\n`
  })
  const revoked = new Set()
  const proxy = await faultProxy(({ headers }) => {
    if (revoked.has(headers.authorization)) return 401
    proxy.token = headers.authorization
    headers.authorization = `Bearer ${admin.user.token}`
  })
  const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: './plugin', provideClusterInfo: true }
  const spawns = () =>
    readFileSync(join(box.cwd, 'spawns'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  return { proxy, spawns, revoke: () => revoked.add(proxy.token), kubeconfig: proxy.kubeconfig({ user: { exec } }) }
}

test.concurrent(
  'an exec plugin is spawned once for many requests, and again after a 401, during the undo too',
  async () => {
    const box = await sandbox()
    const plugin = await withPlugin(box)
    await box.deploy([configMap('a'), service('web'), idle('web')], { kubeconfig: plugin.kubeconfig })
    expect(plugin.spawns()).toMatchObject([
      { kind: 'ExecCredential', spec: { interactive: false, cluster: { server: plugin.proxy.address } } }
    ])
    const running = box.start([configMap('a'), pending('gate')], {
      kubeconfig: plugin.kubeconfig,
      'rollback-on-failure': true
    })
    await running.says('waiting   ConfigMap/gate')
    plugin.revoke()
    // The undo's first write is refused too.
    const { decide } = plugin.proxy
    plugin.proxy.decide = (request) => {
      if (!request.body?.includes('"sh.helm.release.v1.shop.v3"')) return decide(request)
      plugin.proxy.decide = decide
      plugin.revoke()
      return decide(request)
    }
    await box.settle('gate', 'bad')
    const run = await running.ended
    expect([run.status, /token-\d/.test(run.everything), plugin.spawns().length > 2]).toEqual([
      'rolled-back',
      false,
      true
    ])
  }
)

test.concurrent("an exec plugin's token is renewed when it expires", async () => {
  const box = await sandbox()
  const plugin = await withPlugin(box, `,"expirationTimestamp":"'$(date -u -d "3 seconds" +%FT%TZ)'"`)
  const running = box.start(pending('gate'), { kubeconfig: plugin.kubeconfig })
  await running.says('waiting   ConfigMap/gate')
  await eventually(() => plugin.proxy.token !== 'Bearer token-1')
  await box.settle('gate', 'good')
  mustBe('deployed', await running.ended)
  expect(plugin.spawns().length).toBeGreaterThan(1)
})

test.concurrent('an exec plugin that is missing or fails is named', async () => {
  const box = await workspace()
  const using = (exec) => kubeconfig({ user: { exec } })
  expect(await refuses(box, using({ command: 'no-such-login', installHint: 'Get it from your cloud.' }))).toContain(
    'exec plugin no-such-login is not installed. Get it from your cloud.'
  )
  expect(await refuses(box, using({ command: 'sh', args: ['-c', 'echo not logged in >&2; exit 1'] }))).toContain(
    'exec plugin sh failed: not logged in'
  )
})

test.concurrent.each([
  ['edit', 'edit'],
  ['the documented Role', documentedRules('deployer')]
])('every command works with %s in one namespace', async (_name, rules) => {
  const box = await sandbox()
  const inputs = { kubeconfig: await box.account(rules) }
  const app = (web) => [
    configMap('a'),
    secret('s', { key: 'hunter22' }),
    service('web'),
    claim('data'),
    job('migrate', 'echo migrated'),
    web
  ]
  const runs = [await box.plan(app(idle('web')), inputs), await box.deploy(app(idle('web')), inputs)]
  runs.push(
    await box.expect('rolled-back', app(broken('web')), { ...inputs, 'rollback-on-failure': true }),
    await box.uninstall({ ...inputs, 'allow-data-loss': true })
  )
  expect(runs[1].log).toContain('| migrated')
  expect(runs.map(({ log }) => log).join()).not.toContain('::warning')
  const { log } = await box.fail(object('rbac.authorization.k8s.io/v1', 'Role', 'r'), inputs)
  expect(log).toMatch(/Role\/r: .*cannot get resource "roles"/)
})

const without = (verbs, resources) =>
  documentedRules('deployer')
    .map((rule) => ({
      ...rule,
      verbs: rule.verbs.filter((verb) => !verbs.includes(verb)),
      resources: rule.resources.filter((one) => !resources.includes(one))
    }))
    .filter((rule) => rule.verbs.length > 0 && rule.resources.length > 0)

test.concurrent('without watch it polls, and without pod logs it loses only those', async () => {
  const box = await sandbox()
  const inputs = { kubeconfig: await box.account(without(['watch'], ['pods/log'])) }
  await box.deploy(deployment('web'), inputs)
  const { log } = await box.fail([deployment('web'), job('migrate', crash)], inputs)
  expect(log).toMatch(/Without access to pod logs[^]*exited with code 3/)
  expect(log).not.toContain('cannot reach the database')
  await box.uninstall(inputs)
})

test.concurrent('without pods and events the verdict is still right, and it says what is missing', async () => {
  const box = await sandbox()
  const inputs = { kubeconfig: await box.account(without([], ['pods', 'pods/log', 'events', 'replicasets'])) }
  await box.deploy([deployment('web'), instantJob('migrate')], inputs)
  expect((await box.fail(broken('web'), { ...inputs, timeout: '8s' })).log).toMatch(
    /Without access to \w+[^]*did not become ready within 8s/
  )
})
