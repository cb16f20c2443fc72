import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { broken, configMap, envFrom, idle, job, object, secret } from '../../support/objects.ts'

test.concurrent(
  'a password is generated once, feeds a connection string, and survives failures and rollbacks unseen',
  async () => {
    const box = await sandbox()
    const secrets = [
      secret('login', { password: '${random:32}' }, { mode: 'create-only' }),
      secret('db', { url: 'postgres://app:${ref:Secret/login:data.password}@db' })
    ]
    const runs = [
      await box.fail([...secrets, broken('web', { notes: { 'depends-on': 'Secret/db' } })], { 'cleanup-on-fail': true })
    ]
    const password = await box.secretValue('login', 'password')
    expect(password).toMatch(/^[A-Za-z0-9]{32}$/)
    runs.push(await box.deploy([...secrets, idle('web')]), await box.expect('unchanged', [...secrets, idle('web')]))
    runs.push(await box.deploy([...secrets, idle('web', { run: 'v2' })]), await box.rollback())
    expect([await box.secretValue('login', 'password'), await box.secretValue('db', 'url')]).toEqual([
      password,
      `postgres://app:${password}@db`
    ])
    expect(runs.map(({ everything }) => everything).join()).not.toContain(password)
  }
)

test.concurrent("patch sets only its fields on someone else's object, and removes them when dropped", async () => {
  const box = await sandbox()
  await box.apply(configMap('theirs', { own: '1' }))
  const patch = (data) => configMap('theirs', data, { mode: 'patch' })
  await box.deploy([configMap('a'), patch({ x: '1', y: '1' })], { labels: 'team=shop' })
  await box.deploy([configMap('b'), patch({ z: '1' })], { release: 'other' })
  await box.expect('unchanged', [configMap('a'), patch({ x: '1', y: '1' })], { labels: 'team=shop' })
  await box.deploy([configMap('a'), patch({ x: '2' })])
  const { data, metadata } = await box.get('configmap', 'theirs')
  expect([data, metadata.labels, Object.keys(metadata.annotations)]).toEqual([
    { own: '1', x: '2', z: '1' },
    undefined,
    ['kubectl.kubernetes.io/last-applied-configuration']
  ])
  await box.deploy(configMap('a'))
  await box.uninstall({ release: 'other' })
  expect((await box.get('configmap', 'theirs')).data).toEqual({ own: '1' })
})

test.concurrent("a new namespace's default account can be patched", async () => {
  const box = await sandbox({ exists: false })
  await box.deploy(
    object('v1', 'ServiceAccount', 'default', { imagePullSecrets: [{ name: 'pull' }] }, { mode: 'patch' }),
    { 'create-namespace': true }
  )
  expect((await box.get('serviceaccount', 'default')).imagePullSecrets).toEqual([{ name: 'pull' }])
})

test.concurrent('create-or-patch owns what it creates, and only lends fields to what it finds', async () => {
  const box = await sandbox()
  await box.apply(configMap('found', { own: '1' }))
  await box.deploy(['found', 'made'].map((name) => configMap(name, { x: '1' }, { mode: 'create-or-patch' })))
  expect((await box.get('configmap', 'found')).data).toEqual({ own: '1', x: '1' })
  await box.uninstall()
  expect([await box.names('configmap'), (await box.get('configmap', 'found')).data]).toEqual([['found'], { own: '1' }])
})

test.concurrent(
  'external must exist, is read once, and is never written or deleted; create-only leaves what it finds',
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    const copy = (name) => secret(name, { key: '${ref:Secret/theirs:data["tls.crt"]}' })
    const app = [
      object('v1', 'Secret', 'theirs', {}, { mode: 'external' }),
      copy('one'),
      idle('web', { container: { envFrom: [{ secretRef: { name: 'theirs' } }] } }),
      configMap('seed', { a: 'new' }, { mode: 'create-only' })
    ]
    expect((await box.fail(app)).log).toContain('Secret/theirs: It does not exist')
    await box.apply([secret('theirs', { 'tls.crt': 'certificate' }), configMap('seed', { a: 'old' })])
    await box.deploy(app, { kubeconfig: proxy.kubeconfig() })
    expect(proxy.requests.filter(({ url }) => url.includes('theirs')).map(({ method }) => method)).toEqual(['GET'])
    expect([await box.secretValue('one', 'key'), (await box.get('configmap', 'seed')).data.a]).toEqual([
      'certificate',
      'old'
    ])
    await box.uninstall({ 'allow-data-loss': true })
    expect(await box.names('secret,configmap')).toEqual(['theirs', 'seed'])
  }
)

test.concurrent('an external object is waited for once what creates it has run', async () => {
  const box = await sandbox()
  const running = box.start([
    job('issue'),
    object('v1', 'ConfigMap', 'issued', {}, { mode: 'external', 'depends-on': 'Job/issue' }),
    configMap('copy', { a: '${ref:ConfigMap/issued:data.a}' })
  ])
  await running.says('ready     Job/issue')
  await box.apply(configMap('issued', { a: 'late' }))
  mustBe('deployed', await running.ended)
  expect(await box.value('copy')).toBe('late')
})

test.concurrent('an object that goes from owned to external is not pruned, then or later', async () => {
  const box = await sandbox()
  await box.deploy([configMap('a'), configMap('b')])
  await box.deploy([configMap('a'), object('v1', 'ConfigMap', 'b', {}, { mode: 'external' })])
  await box.deploy(configMap('a'))
  expect(await box.names('configmap')).toEqual(['a', 'b'])
})

test.concurrent('a config change restarts what uses it, only that, and says why', async () => {
  const box = await sandbox()
  const mounting = (volume) => ({ pod: { volumes: [{ name: 'v', ...volume }] } })
  const users = {
    'by-key': { container: { env: [envFrom('configMap', 'app', 'a')] } },
    'by-other-key': { container: { env: [envFrom('configMap', 'app', 'b')] } },
    'by-all': { container: { envFrom: [{ configMapRef: { name: 'app' } }] } },
    'by-volume': mounting({ configMap: { name: 'app' } }),
    'opted-out': { ...mounting({ configMap: { name: 'app' } }), notes: { 'restart-on-config-change': 'false' } },
    outside: mounting({ projected: { sources: [{ secret: { name: 'theirs', optional: true } }] } })
  }
  const app = (a) => [
    configMap('app', { a, b: '1' }),
    ...Object.entries(users).map(([name, options]) => idle(name, options))
  ]
  const templates = async () =>
    new Map((await box.list('deployment')).map(({ metadata, spec }) => [metadata.name, JSON.stringify(spec.template)]))
  const restartedBy = async (change) => {
    const before = await templates()
    const { log } = await change()
    return [
      [...(await templates())].filter(([name, template]) => before.get(name) !== template).map(([name]) => name),
      log
    ]
  }
  await box.deploy(app('1'))
  expect(await restartedBy(() => box.deploy(app('2')))).toEqual([
    ['by-all', 'by-key', 'by-volume'],
    expect.stringContaining('Deployment/by-key (restarts because ConfigMap/app changed)')
  ])
  for (const change of [
    () => box.apply(secret('theirs', { key: 'appears' })),
    () => box.apply(secret('theirs', { key: 'rotates' })),
    () => box.kubectl('delete', 'secret', 'theirs')
  ]) {
    await change()
    expect(await restartedBy(() => box.deploy(app('2')))).toEqual([
      ['outside'],
      expect.stringContaining('because Secret/theirs changed')
    ])
  }
  await box.expect('unchanged', app('2'))
  expect((await restartedBy(() => box.rollback({ revision: 1 })))[0]).toEqual(['by-all', 'by-key', 'by-volume'])
})
