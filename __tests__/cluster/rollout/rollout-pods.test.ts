import type { Fields, KubeObject } from '../../../src/model/object.ts'
import { mustBe } from '../../support/action.ts'
import { byHand } from '../../support/by-hand.ts'
import { sandbox } from '../../support/cluster.ts'
import { object } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import {
  blueGreen,
  budgetFor,
  canary,
  checked,
  evict,
  frontFor,
  graceful,
  hostOf,
  leftoversOf,
  uidsOf,
  type Box
} from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { makeUnready, podsOf, readyPodsOf, serviceFor, versionedApp } from '../../support/versioned-app.ts'

const site = (box: Box, version: string, replicas: number | null = 1): KubeObject[] => [
  versionedApp('web', version, { ...graceful, replicas }),
  serviceFor('web'),
  frontFor(box, 'Ingress')
]

const promote = { command: 'promote' }

const abort = { command: 'abort' }

/** Evicts a pod of a version, and gives how many the budget would have let go. A second eviction would race its successor. */
async function evictOne(box: Box, version: string): Promise<number> {
  // A budget refuses everything until its controller has caught up.
  const allowed = await eventually(async () => {
    const { metadata, status } = await box.get('pdb', 'web')
    return status.observedGeneration === metadata.generation && status.disruptionsAllowed
  })
  const [pod] = await podsOf(box, version)
  expect(await evict(box, pod)).toBe(true)
  return allowed
}

test.concurrent('the stable version is unready at 100%: abort refuses, and deploy and promote go on', async () => {
  const box = await sandbox()
  await box.deploy(site(box, 'v1'))
  using traffic = await startTraffic(hostOf(box), 4)
  await box.expect('paused', site(box, 'v2'), blueGreen('100%', 'pause'))
  const serving = await uidsOf(box, 'v2')
  await makeUnready(box, 'v1')

  expect((await box.fail(null, abort)).log).toContain('cannot serve')
  expect(answersOf(await traffic.next(5))).toEqual(['200 v2'])
  expect(await uidsOf(box, 'v2')).toEqual(serving)
  await box.expect('paused', null, { command: 'status' })

  await box.deploy(site(box, 'v3'))
  await traffic.meets('v3')
  expect([await uidsOf(box, 'v1'), await uidsOf(box, 'v2'), await leftoversOf(box)]).toEqual([[], [], []])

  await box.expect('paused', site(box, 'v4'), blueGreen('100%', 'pause'))
  const judged = await uidsOf(box, 'v4')
  await makeUnready(box, 'v3')
  await box.deploy(null, promote)
  await traffic.next(5)
  expect([await uidsOf(box, 'v4'), await leftoversOf(box)]).toEqual([judged, []])
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2', '200 v3', '200 v4'])
})

test.concurrent("new pods are the app's own: they have its labels, patches, size and budget, and stay", async () => {
  const box = await sandbox()
  const app = (version: string): KubeObject[] => [...site(box, version, null), budgetFor('web', { minAvailable: 2 })]
  const containers = [{ name: 'app', env: [{ name: 'WORDS', value: 'patched' }] }]
  const template = { metadata: { labels: { monitored: 'yes' } }, spec: { containers } }
  await box.deploy(app('v1'))
  await box.deploy(object('apps/v1', 'Deployment', 'web', { spec: { template } }, { mode: 'patch' }), {
    release: 'platform'
  })
  await byHand(box).scale('web', 2)
  await eventually(async () => (await readyPodsOf(box, 'v1')).length === 2)
  using traffic = await startTraffic(hostOf(box), 5)
  const labelsOf = async (version: string): Promise<Fields[]> =>
    (await podsOf(box, version)).map(({ metadata }) => ({ ...metadata.labels, 'pod-template-hash': 'any' }))

  const { log } = await box.expect('paused', app('v2'), canary('30%', 'pause', '100%', 'pause'))
  expect(log).toContain('33% (1 of 3 pods)')
  expect(await labelsOf('v2')).toEqual([(await labelsOf('v1'))[0]])
  await traffic.meets('v2')
  const [first] = await uidsOf(box, 'v2')

  await byHand(box).scale('web', 3)
  await box.expect('paused', null, promote)
  expect(await readyPodsOf(box, 'v2')).toHaveLength(3)
  expect(await uidsOf(box, 'v2')).toContain(first)

  // The idle stable pods are healthy too, and must not count as serving.
  expect(await evictOne(box, 'v2')).toBe(1)
  await eventually(async () => (await readyPodsOf(box, 'v2')).length === 3)

  const judged = await uidsOf(box, 'v2')
  await box.deploy(null, promote)
  await traffic.next(5)
  expect([await uidsOf(box, 'v2'), await uidsOf(box, 'v1'), await leftoversOf(box, 'pdb')]).toEqual([judged, [], []])
  expect((await box.get('pdb', 'web')).spec).toEqual(budgetFor('web', { minAvailable: 2 }).spec)
  expect(answersOf(await traffic.stop())).toEqual(['200 v1 patched', '200 v2 patched'])
  await box.expect('unchanged', app('v2'))
})

test.concurrent('an evicted pod is no verdict, and its successor gets the share', async () => {
  const box = await sandbox()
  await box.deploy(site(box, 'v1'))
  using traffic = await startTraffic(hostOf(box), 5)
  const running = box.start(site(box, 'v2'), { ...canary('50% 15s', 'pause'), ...checked })
  await traffic.meets('v2')
  const [evicted] = await podsOf(box, 'v2')
  expect(await evict(box, evicted)).toBe(true)

  expect(mustBe('paused', await running.ended).log).toMatch(/^50% 15s +50% \(1 of 2 pods\) +1 passed +passed$/m)
  await eventually(async () => !(await box.get('pod', evicted.metadata.name)))
  await traffic.meets('v2')
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
})

test.concurrent(
  'at 100%, a budget of unavailable pods holds, and abort mends a scaled-down stable version',
  async () => {
    const box = await sandbox()
    const budget = budgetFor('web', { maxUnavailable: 1 })
    await box.deploy([...site(box, 'v1', 2), budget])
    using traffic = await startTraffic(hostOf(box), 5)
    await box.expect('paused', [...site(box, 'v2', 2), budget], blueGreen('100%', 'pause'))
    expect(await evictOne(box, 'v2')).toBe(1)
    await eventually(async () => (await readyPodsOf(box, 'v2')).length === 2)

    const [{ metadata }] = await podsOf(box, 'v1')
    await byHand(box).patch('replicaset', metadata.ownerReferences[0].name, { spec: { replicas: 0 } })
    await eventually(async () => (await podsOf(box, 'v1')).length === 0)
    await box.expect('rolled-back', null, abort)
    await traffic.meets('v1')
    expect([(await readyPodsOf(box, 'v1')).length, await uidsOf(box, 'v2')]).toEqual([2, []])
    expect([(await box.get('pdb', 'web')).spec, await leftoversOf(box, 'pdb')]).toEqual([budget.spec, []])
    expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
  }
)

test.concurrent.each([
  ['promote', 'deployed', 'v2'],
  ['abort', 'rolled-back', 'v1']
])(
  'an edit of the template during a pause at 100%% fails no request, nor does %s',
  async (command, status, version) => {
    const box = await sandbox()
    await box.deploy(site(box, 'v1'))
    using traffic = await startTraffic(hostOf(box), 5)
    await box.expect('paused', site(box, 'v2'), blueGreen('100%', 'pause'))
    const serving = await uidsOf(box, 'v2')

    await box.kubectl('set', 'env', 'deployment/web', 'DEBUG=1')
    await eventually(async () => {
      const { metadata, status } = await box.get('deployment', 'web')
      return status.observedGeneration === metadata.generation
    })
    await traffic.next(10)
    expect(await uidsOf(box, 'v2')).toEqual(serving)

    await box.expect(status, null, { command })
    await traffic.meets(version)
    await eventually(async () => (await box.list('pod')).length === 1)
    expect(answersOf(await traffic.next(5))).toEqual([`200 ${version}`])
    expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
    expect(await leftoversOf(box)).toEqual([])
  }
)
