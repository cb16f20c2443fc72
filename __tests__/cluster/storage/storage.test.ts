import { randomBytes, randomFillSync } from 'node:crypto'
import { mustBe } from '../../support/action.ts'
import { chartFiles, helms } from '../../support/charts.ts'
import { decodeRecord, encodeRecord, sandbox, toYaml } from '../../support/cluster.ts'
import { faultProxy, killAfter } from '../../support/fault-proxy.ts'
import { configMap, failing, object, pending, secret } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

const KiB = 1024

/** Bytes of text that compression shrinks by a quarter. Not base64, which a run decodes in its search for secrets. */
function noise(size) {
  const codes = randomFillSync(new Uint16Array(Math.ceil(size / 3))).map((code) => 0x4e00 + (code % 0x5000))
  return Buffer.from(codes.buffer).toString('utf16le')
}

/** Just too much for one Secret. Its `a` tells the versions apart. */
const large = (a, size = 380 * KiB) => ['x', 'y', 'z'].map((name) => configMap(name, { a, blob: noise(size) }))

const inTwoParts = (a) => large(a, 460 * KiB)

const partsIn = async (box, revision) =>
  (await box.list('secret', '-l', `owner=kube-release${revision ? `,version=${revision}` : ''}`)).filter(
    ({ data }) => data?.part
  )

const namesOf = (objects) => objects.map(({ metadata }) => metadata.name)

const uidsIn = async (box) => (await box.list('configmap')).map(({ metadata }) => metadata.uid).join()

const isEmpty = async (box) => expect(namesOf(await box.list('configmap,secret'))).toEqual(['kube-root-ca.crt'])

const namesRevision = (number) => new RegExp(`^::error.*(revision ${number}|shop\\.v${number})`, 'im')

test.concurrent('a release past 1 MiB deploys, settles, rolls back and is trimmed', async () => {
  const box = await sandbox()
  const first = inTwoParts('1')
  await box.deploy(first)
  expect((await partsIn(box)).length).toBeGreaterThan(1)
  await box.expect('unchanged', first)
  const second = [...first.slice(0, 2), large('2')[2], failing('bad')]
  await box.expect('rolled-back', second, { 'rollback-on-failure': true })
  expect((await box.get('configmap', 'z')).data).toEqual(first[2].data)
  await box.deploy(configMap('x', { a: '4' }))
  await box.rollback()
  expect((await box.get('configmap', 'z')).data).toEqual(first[2].data)
  await box.deploy(configMap('x', { a: '6' }), { 'history-max': 1 })
  expect([await box.statuses(), namesOf(await partsIn(box))]).toEqual([['deployed'], []])
})

test.concurrent('references that take the record past 1 MiB are stored like any other value', async () => {
  const box = await sandbox()
  const blob = noise(380 * KiB)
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

/** Node's optimizing compiler, which most runs are too short to pay for. */
const optimized = { nodeArgs: ['--opt'] }

const asList = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items })

test.concurrent('a chain of 2,000 references is planned, and a shorter one deployed and uninstalled', async () => {
  const box = await sandbox()
  const chain = (length) =>
    asList(
      Array.from({ length }, (_item, index) =>
        configMap(`c${index}`, { a: index < length - 1 ? `\${ref:ConfigMap/c${index + 1}:data.a}` : 'end' })
      )
    )
  expect((await box.plan(chain(2000), {}, optimized)).resources).toHaveLength(2000)
  await box.deploy(chain(20))
  expect(await box.value('c0')).toBe('end')
  await box.uninstall()
  await isEmpty(box)
})

test.concurrent('32 MiB of manifests deploy', async () => {
  const box = await sandbox()
  // Enough of it is random to split the record. The rest is cheap to compress and to search.
  const blob = (index) => (index < 3 ? randomBytes(384 * KiB).toString('base64') : '!'.repeat(512 * KiB))
  const objects = Array.from({ length: 64 }, (_item, index) => configMap(`c${index}`, { blob: blob(index) }))
  box.write({ 'all.json': asList(objects) })
  const { resources } = await box.deploy(null, { manifests: 'all.json', timeout: '4m' }, optimized)
  expect([resources.length, await box.statuses()]).toEqual([64, ['deployed']])
  expect((await box.get('configmap', 'c63')).data.blob).toHaveLength(512 * KiB)
})

test.concurrent(
  'a missing or damaged part is an error and never an empty revision, and a deploy fixes it',
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    const app = large('1')
    const loseAPartOf = async (revision) => {
      const [part] = await partsIn(box, revision)
      await box.kubectl('delete', 'secret', part.metadata.name)
      return part
    }

    // The same manifests are stored again, though no object changes.
    await box.deploy(app)
    await loseAPartOf(1)
    await box.deploy(app)
    await box.expect('deployed', null, { command: 'status' })

    // Nothing rolls back to a current revision that lacks a part.
    await loseAPartOf(2)
    const uids = await uidsIn(box)
    await box.fail(null, { command: 'status' })
    expect((await box.fail([...app, failing('bad')], { 'rollback-on-failure': true })).log).toMatch(namesRevision(2))
    expect((await box.statuses()).at(-1)).toBe('failed')
    const repaired = Number((await box.deploy(app)).outputs.revision)
    expect(await uidsIn(box)).toBe(uids)
    await box.expect('deployed', null, { command: 'status' })

    // Nor to an earlier one, whether its part is missing or damaged.
    await box.deploy([configMap('x'), configMap('y')])
    const { metadata, data, ...part } = await loseAPartOf(repaired)
    const { name, labels, annotations } = metadata
    const swapped = data.part.replace(/^(.{1000})(.{1000})(.{1000})/, '$1$3$2')
    await box.apply({ ...part, metadata: { name, labels, annotations }, data: { part: swapped } }, '--server-side')
    for (const revision of [1, repaired]) {
      for (const command of ['status', 'rollback']) {
        const { log } = await box.fail(null, { command, revision, kubeconfig: proxy.kubeconfig() })
        expect(log).toMatch(namesRevision(revision))
      }
    }
    expect([proxy.writes(), await box.names('configmap')]).toEqual([[], ['x', 'y']])

    // A revision that nothing needs is in nobody's way.
    await box.deploy(configMap('x', { a: '3' }))
    await box.uninstall()
    await isEmpty(box)
  }
)

test.concurrent(
  'neither a run that is killed between its parts nor helm rollback to a split record does harm',
  async () => {
    const box = await sandbox()
    await box.deploy(large('1'))
    const before = namesOf(await partsIn(box))
    const deployedOnes = async () =>
      (await box.records()).filter(({ info }) => info.status === 'deployed').map(({ version }) => version)

    for (const a of ['after a large revision', 'after a small one']) {
      const [proxy, good] = [await faultProxy(), await deployedOnes()]
      const running = box.start(inTwoParts('2'), { kubeconfig: proxy.kubeconfig() })
      killAfter(proxy, running, ({ body }) => body.length > 32 * KiB && body.includes('"owner":"kube-release"'))
      expect((await running.ended).code).toBeNull()
      expect([(await partsIn(box)).length, await deployedOnes()]).toEqual([before.length + 1, good])
      await box.expireLock()
      await box.deploy(configMap('x', { a }))
      expect([await box.names('configmap'), await box.value('x')]).toEqual([['x'], a])
      expect(namesOf(await partsIn(box))).toEqual(before)
    }

    const uids = await uidsIn(box)
    await expect(box.helm(['rollback', 'shop', '1'])).rejects.toThrow()
    await box.deploy(configMap('x', { a: '3' }))
    await box.rollback()
    expect([await uidsIn(box), (await box.get('configmap', 'x')).data]).toEqual([uids, { a: 'after a small one' }])
  }
)

test.concurrent('either Helm lists a split release, deletes nothing, and does not block the next deploy', async () => {
  const box = await sandbox()
  // A test hook is stored with each revision, but is never sent to the server.
  const bulk = ['x', 'y'].map((name) => configMap(name, { blob: noise(570 * KiB) }, { 'helm.sh/hook': 'test' }))
  const app = (a) => [configMap('a', { a }), configMap('b'), ...bulk]
  box.write(chartFiles({ 'templates/a.yaml': toYaml(configMap('a', { a: 'helm' })) }))
  await box.deploy(app('1'))
  await box.deploy(app('2'))
  expect(await partsIn(box)).toHaveLength(2)
  for (const [, program] of helms) {
    const json = async (...args) => JSON.parse(await box.helm([...args, '-o', 'json'], program))
    expect(await json('list')).toMatchObject([{ name: 'shop', revision: '2', status: 'deployed' }])
    expect(await json('history', 'shop')).toMatchObject([{ status: 'superseded' }, { status: 'deployed' }])
  }
  const uids = await uidsIn(box)
  for (const [name, program] of helms) {
    for (const command of ['rollback shop 1', 'upgrade shop ./chart', 'uninstall shop']) {
      const step = `${name} ${command}`
      // Whether Helm fails is its own affair.
      await box.helm(command.split(' '), program).catch(() => undefined)
      expect([step, await uidsIn(box)]).toEqual([step, uids])
      await box.deploy(app(step), { 'history-max': 0 })
      expect([await box.value('a'), await uidsIn(box)]).toEqual([step, uids])
    }
  }
  await box.uninstall()
  await isEmpty(box)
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

/** A record's Secret, as it would be had it been written under another number. */
function renumbered(stored, version) {
  const record = decodeRecord(stored)
  const notes = record.chart.metadata.annotations
  notes['kube-release/data'] = JSON.stringify({ ...JSON.parse(notes['kube-release/data']), revision: version })
  const { labels, annotations } = stored.metadata
  return {
    ...stored,
    metadata: {
      name: `sh.helm.release.v1.shop.v${version}`,
      labels: { ...labels, version: `${version}` },
      annotations
    },
    data: { release: encodeRecord({ ...record, version }) }
  }
}

test.concurrent('a deploy downloads no more with ten revisions than with two', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const size = 100 * KiB
  const common = [configMap('blob', { blob: noise(size) }), secret('login', { key: 'hunter22' })]
  const downloadFor = async (a) => {
    proxy.requests.length = 0
    await box.deploy([...common, configMap('a', { a })], { 'history-max': 0, kubeconfig: proxy.kubeconfig() })
    return proxy.requests.reduce((sum, { answerBytes }) => sum + answerBytes, 0)
  }
  for (const a of ['1', '2']) await downloadFor(a)
  const withTwo = await downloadFor('3')
  const [, superseded, current] = await box.list('secret', '-l', 'owner=helm')
  const copies = [...[3, 4, 5, 6, 7, 8, 9].map((version) => renumbered(superseded, version)), renumbered(current, 10)]
  await box.apply(asList(copies), '--server-side', '--force-conflicts')
  expect(withTwo).toBeGreaterThan(size / 2)
  expect(await downloadFor('11')).toBeLessThan(withTwo + size)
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
