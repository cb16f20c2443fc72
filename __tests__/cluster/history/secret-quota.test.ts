import { randomBytes } from 'node:crypto'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, object, pending, secret } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

const version = (number) => configMap('a', { a: String(number) })

/** A release of this many revisions, which fill the namespace's quota of Secrets but for `free`. */
async function withQuota(revisions, free = 0) {
  const box = await sandbox()
  for (let number = 1; number <= revisions; number++) await box.deploy(version(number))
  await box.apply(object('v1', 'ResourceQuota', 'few', { spec: { hard: { secrets: String(revisions + free) } } }))
  await eventually(async () => (await box.get('resourcequota', 'few')).status?.used?.secrets === String(revisions))
  return { box, numbers: async () => (await box.records()).map((record) => record.version) }
}

test.concurrent('a full quota of Secrets costs the oldest revisions, and never the way back', async () => {
  const { box, numbers } = await withQuota(4)
  expect((await box.deploy(version(5))).warnings).toContain('the history has lost revision 1.')
  await box.rollback({ revision: 2 })
  expect([await box.value('a'), await numbers()]).toEqual(['2', [2, 4, 5, 6]])

  await box.expect('rolled-back', [version(7), pending('b')], { 'rollback-on-failure': true, timeout: '15s' })
  expect([await box.value('a'), await numbers()]).toEqual(['2', [5, 6, 7, 8]])
})

test.concurrent(
  'a hold in a full quota leaves the revision that a rollback wants, and room for that rollback',
  async () => {
    const { box, numbers } = await withQuota(3, 1)
    await box.rollback()
    await box.expect('held', null, { command: 'hold', description: 'Broken' })
    expect(await numbers()).toEqual([1, 3, 4])
    await box.rollback()
    expect(await box.value('a')).toBe('1')
  }
)

test.concurrent('runs that race for the last room take turns', async () => {
  const { box } = await withQuota(4)
  const deploy = (number) => box.deploy(null, { 'manifests-yaml': toYaml(version(number)) })
  const runs = await Promise.all([5, 6, 7].map(deploy))
  expect(runs.map(({ outputs }) => outputs.revision).sort()).toEqual(['5', '6', '7'])
})

test.concurrent('where no revision may go, the error says what fills the quota', async () => {
  const { box, numbers } = await withQuota(2)
  const advice = /exceeded quota.*Each revision of the history is a Secret too/
  // It could take revision 1's place, but then could not be rolled back.
  expect((await box.fail(version(3))).log).toMatch(advice)
  expect((await box.fail(null, { command: 'hold', description: 'Broken' })).log).toMatch(advice)
  expect((await box.fail([version(3), secret('new', { key: 'hush-hush' })])).log).toMatch(advice)
  expect([await box.value('a'), await numbers()]).toEqual(['2', [1, 2]])
})

test.concurrent('with history-max: 0, a full quota costs no revision', async () => {
  const { box, numbers } = await withQuota(3)
  await box.fail(version(4), { 'history-max': 0 })
  expect(await numbers()).toEqual([1, 2, 3])
})

test.concurrent("a large record keeps its lock with no room for the heartbeat's own Secret", async () => {
  const { box } = await withQuota(1, 1)
  const running = box.start([version(2), configMap('large', { a: randomBytes(60_000).toString('hex') }), pending('b')])
  await box.appears('configmap', 'b')
  const heartbeat = async () =>
    (await box.get('secret', 'sh.helm.release.v1.shop.v2')).metadata.annotations['kube-release/heartbeat']
  const first = await heartbeat()
  await eventually(async () => (await heartbeat()) !== first)
  await box.settle('b', 'good')
  expect((await running.ended).outputs.status).toBe('deployed')
})
