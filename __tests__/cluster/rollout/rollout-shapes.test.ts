import { overlay, type KubeObject } from '../../../src/model/object.ts'
import { check } from '../../support/checked-app.ts'
import { sandbox } from '../../support/cluster.ts'
import { ingress } from '../../support/gateway.ts'
import { autoscaler, configMap, envFrom, idle, job, secret, service, statefulSet } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { canary, checked, frontFor, graceful, hostOf, served, shapeOf, uidsOf } from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { podsOf, serviceFor, versionedApp } from '../../support/versioned-app.ts'

test.concurrent(
  'new configuration reaches only the new version until promotion, and Jobs and other workloads keep their turn',
  async () => {
    const box = await sandbox()
    const env = [envFrom('configMap', 'settings', 'words'), envFrom('secret', 'keys', 'more_words')]
    const app = (age: string): KubeObject[] => [
      configMap('settings', { words: `${age}-setting` }),
      secret('keys', { more_words: `${age}-key` }),
      versionedApp('web', 'v1', { env, ...graceful }),
      serviceFor('web'),
      frontFor(box, 'Ingress'),
      idle('worker', { run: age }),
      statefulSet('queue', { run: age, spec: { replicas: 0 } })
    ]
    const next = [
      ...app('new'),
      job('migrate', 'echo with $WORDS', { container: { env }, notes: { phase: 'before' } }),
      job('announce', 'wget -qO- http://web | cut -c-14', { notes: { phase: 'after' } })
    ]
    await box.deploy(app('old'))
    const before = await shapeOf(box)
    const queue = (await box.get('statefulset', 'queue')).spec

    const paused = await box.expect('paused', next, canary('50%', 'pause'))
    expect(paused.log).toContain('| with new-setting')
    expect(paused.everything).not.toContain('new-key')
    expect(await box.names('job')).toEqual(['migrate'])
    expect((await box.get('statefulset', 'queue')).spec).toEqual(queue)
    const during = await shapeOf(box)
    for (const name of ['Deployment/worker', 'ConfigMap/settings', 'Secret/keys'])
      expect(during[name]).toEqual(before[name])

    const stablePods = async (): Promise<KubeObject[]> =>
      (await podsOf(box, 'v1')).filter(({ spec }) => !JSON.stringify(spec).includes('-canary-'))
    await box.kubectl('delete', 'pod', (await stablePods())[0].metadata.name)
    await eventually(async () => (await stablePods())[0]?.status.containerStatuses?.[0].ready)
    using traffic = await startTraffic(hostOf(box), 10)
    const both = ['200 v1 new-setting new-key', '200 v1 old-setting old-key']
    await eventually(async () => answersOf(await traffic.next(10)).join() === both.join())
    const settled = performance.now()

    const { log } = await box.deploy(null, { command: 'promote' })
    expect(log).toContain('Job/announce | v1 new-setting')
    expect(log).not.toContain('| with new-setting')
    expect(answersOf(await traffic.next(20))).toEqual([both[0]])
    expect(answersOf((await traffic.stop()).filter(({ at }) => at > settled))).toEqual(both)
    expect(Object.keys(await shapeOf(box))).toEqual(Object.keys(before))
    await box.expect('unchanged', next)
  }
)

test.concurrent(
  'a share and a whole switch with several Deployments, an autoscaled one, and several Services on one',
  async () => {
    const box = await sandbox()
    const app = (web: string, api: string): KubeObject[] => [
      versionedApp('web', web),
      versionedApp('api', api, { replicas: null }),
      autoscaler('api', 2),
      ...[serviceFor('web'), serviceFor('web', 'admin'), serviceFor('api')],
      ...[frontFor(box, 'HTTPRoute'), frontFor(box, 'Ingress', 'admin'), frontFor(box, 'HTTPRoute', 'api')]
    ]
    await box.deploy(app('v1', 'v10'))
    await eventually(async () => (await box.get('deployment', 'api')).status.readyReplicas === 2)
    const before = await shapeOf(box)
    using web = await startTraffic(hostOf(box), 5)
    using admin = await startTraffic(hostOf(box, 'admin'), 5)
    using api = await startTraffic(hostOf(box, 'api'), 5)
    const apiPods = async (): Promise<number[]> => [
      (await uidsOf(box, 'v10')).length,
      (await uidsOf(box, 'v20')).length
    ]

    await box.expect('paused', app('v2', 'v20'), { ...canary('50%', 'pause', '100%', 'pause'), ...checked })
    await Promise.all([web.meets('v2'), api.meets('v20')])
    expect(await apiPods()).toEqual([2, 2])

    // Beside a route's weights, the Service behind the Ingress moves only at 100%, which is all that blue-green does.
    await box.expect('paused', null, { command: 'promote' })
    await Promise.all([web.meets('v2'), api.meets('v20'), admin.meets('v2')])
    expect(await apiPods()).toEqual([2, 2])

    await box.deploy(null, { command: 'promote' })
    await web.next(5)
    expect((await Promise.all([web, admin, api].map((one) => one.stop()))).map(answersOf)).toEqual([
      ['200 v1', '200 v2'],
      ['200 v1', '200 v2'],
      ['200 v10', '200 v20']
    ])
    expect(Object.keys(await shapeOf(box))).toEqual(Object.keys(before))
    expect((await box.get('deployment', 'api')).spec.replicas).toBe(2)
    await box.expect('unchanged', app('v2', 'v20'))
  }
)

test.concurrent('a route to a new port, and a check of a workload that takes no part, wait for promotion', async () => {
  const box = await sandbox()
  const alone = (version: string): KubeObject =>
    overlay(versionedApp('queue', version), { spec: { strategy: { type: 'Recreate' } } })
  const app = (version: string, ports: number[]): KubeObject[] => [
    versionedApp('web', version),
    service('web', { ports: ports.map((port) => ({ name: `port-${port}`, port, targetPort: 'http' })) }),
    ingress('web', hostOf(box), { port: ports.at(-1) }),
    alone(`${version}0`),
    serviceFor('queue'),
    check('queue', { http: { service: 'queue', contains: `${version}0` } })
  ]
  await box.deploy(app('v1', [80]))
  using traffic = await startTraffic(hostOf(box), 10)
  expect((await box.fail(app('v2', [81]), canary('50%'))).log).toContain('because its ports would have to differ')
  const { log } = await box.deploy(app('v2', [80, 81]), canary('50%'))
  expect(log).toMatch(/updated +Service\/web[^]*updated +Ingress\/web[^]*Check queue/)
  await traffic.next(10)
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
})

test.concurrent('a failure after the stable Deployment was updated is rolled back, and leaves no copy', async () => {
  using release = await served('HTTPRoute', { perSecond: 2 })
  const { box, app, traffic } = release
  const before = await shapeOf(box)
  await box.expect('rolled-back', [...app('v2'), job('smoke', 'false', { notes: { phase: 'after' } })], canary('50%'))
  const after = await shapeOf(box)
  expect({ ...after, 'Deployment/web': after['Deployment/web'].spec }).toEqual({
    ...before,
    'Deployment/web': before['Deployment/web'].spec
  })
  await traffic.meets('v1')
})
