import { overlay, type KubeObject } from '../../../src/model/object.ts'
import { sandbox } from '../../support/cluster.ts'
import { eventually } from '../../support/processes.ts'
import { blueGreen, canary, checked, leftoversOf, uidsOf, type Box } from '../../support/rollouts.ts'
import { readyPodsOf, serviceFor, versionedApp } from '../../support/versioned-app.ts'

const app = (version: string): KubeObject[] => [versionedApp('web', version, { replicas: 2 }), serviceFor('web')]

const podCounts = (box: Box, ...versions: string[]): Promise<number[]> =>
  Promise.all(versions.map(async (version) => (await readyPodsOf(box, version)).length))

/** Paused with one stable pod and two new ones, as the controller's rounding leaves them. */
async function pausedAndScaled(...steps: string[]): Promise<Box> {
  const box = await sandbox()
  await box.deploy(app('v1'))
  await box.expect('paused', app('v2'), canary('10%', 'pause', ...steps))
  for (const [replicas, counts] of [
    [1, '1,1'],
    [2, '1,2']
  ]) {
    await box.kubectl('scale', 'deployment/web', `--replicas=${replicas}`)
    await eventually(async () => (await podCounts(box, 'v1', 'v2')).join() === counts)
  }
  return box
}

test.concurrent('a deploy over a pause never takes the larger canary for the stable version', async () => {
  const box = await pausedAndScaled()
  await box.expect('paused', app('v3'), blueGreen('pause'))
  expect(await podCounts(box, 'v1', 'v2', 'v3')).toEqual([2, 0, 2])
})

test.concurrent('promote gives the stable version its pods back, and keeps the new ones', async () => {
  const box = await pausedAndScaled('50%', 'pause')
  const judged = await uidsOf(box, 'v2')
  const { log } = await box.expect('paused', null, { command: 'promote' })
  expect(log).toMatch(/^50% +50% \(2 of 4 pods\)/m)
  expect([await podCounts(box, 'v1'), await uidsOf(box, 'v2')]).toEqual([[2], judged])
})

test.concurrent('during a pause a task runs the stable version, and an edit is drift that promote undoes', async () => {
  const box = await pausedAndScaled('50%', 'pause')
  const task = { command: 'run', from: 'Deployment/web', args: ['sh', '-c', 'echo runs $VERSION'] }
  expect((await box.expect('completed', null, task)).log).toContain('runs v1')
  await box.kubectl('set', 'env', 'deployment/web', 'VERSION=v9')
  expect((await box.expect('drifted', null, { command: 'drift' })).log).toContain('spec.template is (edited)')
  await box.expect('paused', null, { command: 'promote' })
  expect(await podCounts(box, 'v1', 'v2', 'v9')).toEqual([2, 2, 0])
})

test.concurrent('a first pod that fails its check leaves its log, and a strategy that was Recreate', async () => {
  const box = await sandbox()
  const withStrategy = (strategy: object, version: string, options = {}): KubeObject[] => [
    overlay(versionedApp('web', version, options), { spec: { strategy } }),
    serviceFor('web')
  ]
  await box.deploy(withStrategy({ type: 'Recreate' }, 'v1'))
  const wrong = withStrategy({ type: 'RollingUpdate' }, 'v2', { mode: 'wrong', first: 'echo no templates found' })
  expect((await box.fail(wrong, checked)).log).toMatch(/404[^]*Last log lines:\n +no templates found/)
  expect([(await box.get('deployment', 'web')).spec.strategy, await leftoversOf(box)]).toEqual([
    { type: 'Recreate' },
    []
  ])
})
