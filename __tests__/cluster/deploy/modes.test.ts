import { mustBe } from '../../support/action.ts'
import { byHand } from '../../support/by-hand.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, envFrom, failing, idle, object, secret } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'

test.concurrent(
  "others' objects: a patch lends fields, external is only read, and neither is ever deleted",
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    const dataOf = async (name) => (await box.get('configmap', name)).data
    const external = (kind, name) => object('v1', kind, name, {}, { mode: 'external' })
    const patch = (data) => configMap('patched', data, { mode: 'patch' })
    const app = [
      external('Secret', 'theirs'),
      secret('copy', { key: '${ref:Secret/theirs:data["tls.crt"]}' }),
      idle('web', { container: { envFrom: [{ secretRef: { name: 'theirs' } }] } }),
      configMap('seed', { a: 'new' }, { mode: 'create-only' }),
      ...['found', 'made'].map((name) => configMap(name, { x: '1' }, { mode: 'create-or-patch' }))
    ]
    expect((await box.fail(app)).log).toContain('Secret/theirs: It does not exist')
    await box.apply([
      secret('theirs', { 'tls.crt': 'certificate' }),
      configMap('seed', { a: 'old' }),
      ...['found', 'patched'].map((name) => configMap(name, { own: '1' }))
    ])
    const first = [...app, configMap('given-away'), patch({ x: '1', y: '1' })]
    await box.deploy(first, { labels: 'team=shop', kubeconfig: proxy.kubeconfig() })
    expect(proxy.requests.filter(({ url }) => url.includes('theirs')).map(({ method }) => method)).toEqual(['GET'])
    expect([await box.secretValue('copy', 'key'), await box.value('seed'), await dataOf('found')]).toEqual([
      'certificate',
      'old',
      { own: '1', x: '1' }
    ])

    await box.deploy([configMap('b'), patch({ z: '1' })], { release: 'other' })
    await box.expect('unchanged', first, { labels: 'team=shop' })
    await box.deploy([...app, external('ConfigMap', 'given-away'), patch({ x: '2' })])
    const { data, metadata } = await box.get('configmap', 'patched')
    expect([data, metadata.labels, Object.keys(metadata.annotations)]).toEqual([
      { own: '1', x: '2', z: '1' },
      undefined,
      ['kubectl.kubernetes.io/last-applied-configuration']
    ])

    await box.deploy(app)
    await box.uninstall({ release: 'other' })
    expect(await dataOf('patched')).toEqual({ own: '1' })
    await box.uninstall({ 'allow-data-loss': true })
    expect(await box.names('secret,configmap')).toEqual(['theirs', 'found', 'given-away', 'patched', 'seed'])
    expect(await dataOf('found')).toEqual({ own: '1' })
  }
)

test.concurrent('an external object is waited for once what creates it has run', async () => {
  const box = await sandbox()
  const running = box.start([
    instantJob('issue'),
    object('v1', 'ConfigMap', 'issued', {}, { mode: 'external', 'depends-on': 'Job/issue' }),
    configMap('copy', { a: '${ref:ConfigMap/issued:data.a}' })
  ])
  await running.says('ready     Job/issue')
  await byHand(box).create(configMap('issued', { a: 'late' }))
  mustBe('deployed', await running.ended)
  expect(await box.value('copy')).toBe('late')
})

test.concurrent(
  'a config change restarts only what uses it, and says why; a generated password never changes or shows',
  async () => {
    const box = await sandbox()
    const hand = byHand(box)
    const mounting = (volume) => ({ pod: { volumes: [{ name: 'v', ...volume }] } })
    const outside = ['appears', 'goes', 'rotates']
    const users = {
      'by-key': { container: { env: [envFrom('configMap', 'app', 'a')] } },
      'by-other-key': { container: { env: [envFrom('configMap', 'app', 'b')] } },
      'by-all': { container: { envFrom: [{ configMapRef: { name: 'app' } }] } },
      'by-volume': mounting({ configMap: { name: 'app' } }),
      'opted-out': { ...mounting({ configMap: { name: 'app' } }), notes: { 'restart-on-config-change': 'false' } },
      ...Object.fromEntries(
        outside.map((name) => [name, mounting({ projected: { sources: [{ secret: { name, optional: true } }] } })])
      )
    }
    const secrets = [
      secret('login', { password: '${random:32}' }, { mode: 'create-only' }),
      secret('db', { url: 'postgres://app:${ref:Secret/login:data.password}@db' })
    ]
    const app = (a) => [
      ...secrets,
      configMap('app', { a, b: '1' }),
      ...Object.entries(users).map(([name, options]) => idle(name, options))
    ]
    const templates = async () =>
      new Map(
        (await box.list('deployment')).map(({ metadata, spec }) => [metadata.name, JSON.stringify(spec.template)])
      )
    const runs = [
      await box.fail([...secrets, failing('bad', { 'depends-on': 'Secret/db' })], { 'cleanup-on-fail': true })
    ]
    const restartedBy = async (change) => {
      const before = await templates()
      runs.push(await change())
      return [...(await templates())].filter(([name, template]) => before.get(name) !== template).map(([name]) => name)
    }
    const password = await box.secretValue('login', 'password')
    expect(password).toMatch(/^[A-Za-z0-9]{32}$/)

    await hand.create(secret('goes', { key: 'at-first' }), secret('rotates', { key: 'at-first' }))
    runs.push(await box.deploy(app('1')))
    expect(await restartedBy(() => box.deploy(app('2')))).toEqual(['by-all', 'by-key', 'by-volume'])
    expect(runs.at(-1).log).toContain('Deployment/by-key (restarts because ConfigMap/app changed)')

    await hand.create(secret('appears', { key: 'later-on' }))
    await hand.patch('secret', 'rotates', { stringData: { key: 'later-on' } })
    await hand.delete('secret', 'goes')
    expect(await restartedBy(() => box.deploy(app('2')))).toEqual(outside)
    for (const name of outside) expect(runs.at(-1).log).toContain(`because Secret/${name} changed`)
    runs.push(await box.expect('unchanged', app('2')))
    expect(await restartedBy(() => box.rollback({ revision: 2 }))).toEqual(['by-all', 'by-key', 'by-volume'])

    expect([await box.secretValue('login', 'password'), await box.secretValue('db', 'url')]).toEqual([
      password,
      `postgres://app:${password}@db`
    ])
    expect(runs.map(({ everything }) => everything).join()).not.toContain(password)
  }
)

test.concurrent('an object that is deleted while the run waits for another to exist fails the run', async () => {
  const box = await sandbox()
  const theirs = configMap('theirs', {}, { mode: 'external', 'depends-on': 'ConfigMap/version' })
  const running = box.start([configMap('version'), secret('login', { key: 'hunter22' }), theirs])
  await box.appears('configmap', 'version')
  await box.appears('secret', 'login')
  await byHand(box).delete('secret', 'login')
  await byHand(box).create(configMap('theirs'))
  expect(mustBe('failed', await running.ended).log).toContain('Secret/login')
})
