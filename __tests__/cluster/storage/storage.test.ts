import { randomBytes } from 'node:crypto'
import { mustBe } from '../../support/action.ts'
import { decodeRecord, encodeRecord, sandbox, toYaml } from '../../support/cluster.ts'
import { faultProxy, killAfter } from '../../support/fault-proxy.ts'
import { configMap, failing, object, pending, secret } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

const KiB = 1024

/** Text that compression hardly shrinks. */
const noise = (size) => randomBytes((size * 3) / 4).toString('base64')

/** Too much for one Secret. Its `a` tells the versions apart. */
const large = (a) => ['x', 'y', 'z'].map((name) => configMap(name, { a, blob: noise(600 * KiB) }))

const ownSecrets = ['secret', '-l', 'owner=kube-release,name=shop']

const partsIn = async (box) =>
  (await box.list(...ownSecrets)).filter(({ data }) => Object.values(data ?? {}).join().length > 32 * KiB)

const namesOf = (objects) => objects.map(({ metadata }) => metadata.name)

const uidsIn = (box) => box.kubectl('get', 'configmap', '-o', 'jsonpath={.items[*].metadata.uid}')

const isEmpty = async (box) =>
  expect(await box.kubectl('get', 'configmap,secret', '-o', 'name')).toBe('configmap/kube-root-ca.crt\n')

test.concurrent('a release past 1 MiB deploys, settles, rolls back, is trimmed and uninstalls whole', async () => {
  const box = await sandbox()
  const first = large('1')
  await box.deploy(first)
  const parts = namesOf(await partsIn(box))
  expect(parts.length).toBeGreaterThan(1)
  await box.expect('unchanged', first)
  await box.expect('rolled-back', [...large('2'), failing('bad')], { 'rollback-on-failure': true })
  expect((await box.get('configmap', 'z')).data).toEqual(first[2].data)
  await box.deploy(configMap('x', { a: '4' }))
  await box.rollback()
  expect((await box.get('configmap', 'z')).data).toEqual(first[2].data)
  await box.deploy(configMap('x', { a: '6' }), { 'history-max': 1 })
  expect([await box.statuses(), namesOf(await partsIn(box))]).toEqual([['deployed'], []])
  await box.deploy(first)
  await box.uninstall()
  await isEmpty(box)
})

test.concurrent('references that take the record past 1 MiB are stored like any other value', async () => {
  const box = await sandbox()
  const blob = noise(500 * KiB)
  const copies = ['x', 'y', 'z'].map((name) => configMap(name, { blob: '${ref:ConfigMap/issued:data.blob}' }))
  const issued = object('v1', 'ConfigMap', 'issued', {}, { mode: 'external', 'depends-on': 'ConfigMap/gate' })
  const running = box.start([pending('gate'), issued, ...copies])
  await box.appears('configmap', 'gate')
  await box.apply(configMap('issued', { blob }), '--server-side')
  await box.settle('gate', 'good')
  mustBe('deployed', await running.ended)
  await box.deploy([pending('gate'), configMap('z')])
  await box.rollback()
  expect([(await box.get('configmap', 'z')).data.blob === blob, await box.statuses()]).toEqual([
    true,
    ['superseded', 'superseded', 'deployed']
  ])
})

const asList = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items })

test.concurrent('a chain of 2,000 references is planned, and a shorter one deployed and uninstalled', async () => {
  const box = await sandbox()
  const chain = (length) =>
    asList(
      Array.from({ length }, (_item, index) =>
        configMap(`c${index}`, { a: index < length - 1 ? `\${ref:ConfigMap/c${index + 1}:data.a}` : 'end' })
      )
    )
  expect((await box.plan(chain(2000))).resources).toHaveLength(2000)
  await box.deploy(chain(50))
  expect(await box.value('c0')).toBe('end')
  await box.uninstall()
  await isEmpty(box)
})

test('32 MiB of manifests deploy', async () => {
  const box = await sandbox()
  // An eighth of it is noise, which is enough to split the record and keeps the test light.
  const blob = () => noise(64 * KiB).padEnd(512 * KiB, 'x')
  box.write({
    'all.json': asList(Array.from({ length: 64 }, (_item, index) => configMap(`c${index}`, { blob: blob() })))
  })
  const { resources } = await box.deploy(null, { manifests: 'all.json', timeout: '4m' })
  expect([resources.length, await box.statuses()]).toEqual([64, ['deployed']])
  expect((await box.get('configmap', 'c63')).data.blob).toHaveLength(512 * KiB)
})

test.concurrent.each(['missing', 'damaged'])('a %s part is an error, and never an empty revision', async (fate) => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  await box.deploy(large('1'))
  const [{ metadata, data, ...part }] = await partsIn(box)
  await box.deploy([configMap('x'), configMap('y')])
  await box.kubectl('delete', 'secret', metadata.name)
  if (fate === 'damaged') {
    const [[key, text]] = Object.entries(data).toSorted(([, a], [, b]) => b.length - a.length)
    const swapped = text.slice(0, 1000) + text.slice(2000, 3000) + text.slice(1000, 2000) + text.slice(3000)
    const { name, labels, annotations } = metadata
    await box.apply(
      { ...part, metadata: { name, labels, annotations }, data: { ...data, [key]: swapped } },
      '--server-side'
    )
  }
  for (const command of ['status', 'rollback']) {
    const { log } = await box.fail(null, { command, revision: 1, kubeconfig: proxy.kubeconfig() })
    expect(log).toMatch(/^::error.*(revision 1|shop\.v1)/im)
  }
  expect([proxy.writes(), await box.names('configmap')]).toEqual([[], ['x', 'y']])
  // A revision that nothing needs is in nobody's way.
  await box.deploy(configMap('x', { a: '3' }))
  await box.uninstall()
  await isEmpty(box)
})

test.concurrent(
  'with a part of the current revision missing, nothing rolls back to it, and a deploy mends it',
  async () => {
    const box = await sandbox()
    const app = large('1')
    await box.deploy(app)
    await box.kubectl('delete', 'secret', namesOf(await partsIn(box))[0])
    const uids = await uidsIn(box)
    await box.fail(null, { command: 'status' })
    const { log } = await box.fail([...app, failing('bad')], { 'rollback-on-failure': true })
    expect(log).toMatch(/^::error.*(revision 1|shop\.v1)/im)
    expect((await box.statuses()).at(-1)).toBe('failed')
    await box.deploy(app)
    expect(await uidsIn(box)).toBe(uids)
    await box.expect('deployed', null, { command: 'status' })
  }
)

test.concurrent('a deploy of the same manifests stores a revision again whose part is missing', async () => {
  const box = await sandbox()
  const app = large('1')
  await box.deploy(app)
  await box.kubectl('delete', 'secret', namesOf(await partsIn(box))[0])
  await box.deploy(app)
  await box.expect('deployed', null, { command: 'status' })
})

test.concurrent('helm rollback from an ordinary record to a split one deletes nothing', async () => {
  const box = await sandbox()
  await box.deploy(large('1'))
  await box.deploy(configMap('x'))
  const uids = await uidsIn(box)
  await expect(box.helm(['rollback', 'shop', '1'])).rejects.toThrow()
  await box.deploy(configMap('x', { a: '3' }))
  await box.rollback()
  expect([await uidsIn(box), (await box.get('configmap', 'x')).data]).toEqual([uids, { a: '1' }])
})

test.concurrent.each([
  ['small', () => configMap('x')],
  ['large', () => large('1')]
])(
  'killed between the parts of a revision after a %s one, it is not deployed and leaves no part',
  async (_size, first) => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    await box.deploy(first())
    const before = namesOf(await partsIn(box))
    const running = box.start(large('2'), { kubeconfig: proxy.kubeconfig() })
    killAfter(proxy, running, ({ body }) => body.length > 32 * KiB && body.includes('"owner":"kube-release"'))
    expect((await running.ended).code).toBeNull()
    expect(await partsIn(box)).toHaveLength(before.length + 1)
    const [good, ...later] = await box.statuses()
    expect([good, later.includes('deployed')]).toEqual(['deployed', false])
    await box.expireLock()
    await box.deploy(configMap('x', { a: '3' }))
    expect([await box.names('configmap'), await box.value('x')]).toEqual([['x'], '3'])
    expect(namesOf(await partsIn(box))).toEqual(before)
  }
)

describe.each([
  ['Helm 4', 'helm'],
  ['Helm 3', process.env.HELM3]
])('%s and a split record', (_name, program) => {
  test.concurrent('it lists the release, deletes nothing, and does not block the next deploy', async () => {
    const box = await sandbox()
    const helm = (...args) => box.helm(args, program)
    const [x, ...rest] = large('1')
    const app = (a) => [configMap('a', { a }), x, ...rest]
    box.write({
      'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'chart/templates/a.yaml': toYaml(configMap('a', { a: 'helm' }))
    })
    await box.deploy(app('1'))
    await box.deploy(app('2'))
    expect(JSON.parse(await helm('list', '-o', 'json'))).toMatchObject([
      { name: 'shop', revision: '2', status: 'deployed' }
    ])
    expect(JSON.parse(await helm('history', 'shop', '-o', 'json'))).toMatchObject([
      { status: 'superseded' },
      { status: 'deployed' }
    ])
    const uids = await uidsIn(box)
    for (const args of [
      ['rollback', 'shop', '1'],
      ['upgrade', 'shop', './chart'],
      ['uninstall', 'shop']
    ]) {
      // Whether Helm fails is its own affair.
      await helm(...args).catch(() => undefined)
      expect([args[0], await uidsIn(box)]).toEqual([args[0], uids])
      await box.deploy(app(args[0]))
      expect([await box.value('a'), await uidsIn(box)]).toEqual([args[0], uids])
    }
    await box.uninstall()
    await isEmpty(box)
  })
})

test.concurrent('while a run with a large record waits, it sends and fetches little', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const app = configMap('a', { blob: noise(200 * KiB) })
  await box.deploy(app)
  const running = box.start([app, pending('gate')], { kubeconfig: proxy.kubeconfig() })
  await box.appears('configmap', 'gate')
  const { resourceVersion } = (await box.get('secret', 'sh.helm.release.v1.shop.v2')).metadata
  proxy.requests.length = 0
  await eventually(() => proxy.writes().filter(({ answerBytes }) => answerBytes > 0).length >= 2)
  const sizes = proxy.requests
    .filter(({ url }) => url.includes('/secrets'))
    .map(({ body, answerBytes }) => body.length + answerBytes)
  expect(Math.max(...sizes)).toBeLessThan(8 * KiB)
  // A small patch of a large Secret would still have the server store all of it again.
  expect((await box.get('secret', 'sh.helm.release.v1.shop.v2')).metadata.resourceVersion).toBe(resourceVersion)
  await box.settle('gate', 'good')
  mustBe('deployed', await running.ended)
  await box.uninstall()
  await isEmpty(box)
})

test.concurrent('a deploy downloads no more with ten revisions than with three', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const size = 100 * KiB
  const common = [configMap('blob', { blob: noise(size) }), secret('login', { key: 'hunter22' })]
  const downloads = []
  for (let revision = 1; revision <= 11; revision++) {
    proxy.requests.length = 0
    await box.deploy([...common, configMap('a', { a: `${revision}` })], {
      'history-max': 0,
      kubeconfig: proxy.kubeconfig()
    })
    downloads.push(proxy.requests.reduce((sum, { answerBytes }) => sum + answerBytes, 0))
  }
  expect(downloads[3]).toBeGreaterThan(size / 2)
  expect(downloads[10]).toBeLessThan(downloads[3] + size)
  await box.rollback({ revision: 1, 'history-max': 0 })
  expect([await box.value('a'), (await box.statuses()).length]).toEqual(['1', 12])
})

test.concurrent('a newer format is refused before any write', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  await box.deploy(configMap('a'))
  const name = 'sh.helm.release.v1.shop.v1'
  const record = decodeRecord(await box.get('secret', name))
  const { annotations } = record.chart.metadata
  annotations['kube-release/data'] = annotations['kube-release/data'].replace('"format":3', '"format":4')
  await box.kubectl('patch', 'secret', name, '-p', JSON.stringify({ data: { release: encodeRecord(record) } }))
  const { log } = await box.fail(configMap('a', { a: '2' }), { kubeconfig: proxy.kubeconfig() })
  expect(log).toContain('written by a newer kube-release (format 4')
  expect(proxy.writes()).toEqual([])
})
