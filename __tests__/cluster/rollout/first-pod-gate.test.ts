import { overlay, type Fields, type KubeObject } from '../../../src/model/object.ts'
import { apiOf } from '../../support/api.ts'
import { check } from '../../support/checked-app.ts'
import { admin, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, object } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { checked, frontFor, graceful, hostOf, leftoversOf, uidsOf, type Box } from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { readyPodsOf, serviceFor, versionedApp, type AppOptions } from '../../support/versioned-app.ts'

const site = (box: Box, version: string, options: AppOptions = {}, spec: Fields = {}): KubeObject[] => [
  overlay(versionedApp('web', version, { ...graceful, ...options }), { spec }),
  serviceFor('web'),
  frontFor(box, 'Ingress')
]

const rollingBy = (maxSurge: number, maxUnavailable: number): Fields => ({
  strategy: { rollingUpdate: { maxSurge, maxUnavailable } }
})

test.concurrent(
  'with no strategy, a ready but wrong version meets no request, and the next good one does',
  async () => {
    const box = await sandbox()
    const app = (version: string, options?: AppOptions): KubeObject[] => [
      ...site(box, version, { replicas: 2, ...options }),
      configMap('other', { a: version })
    ]
    await box.deploy(app('v1'), checked)
    const stable = await uidsOf(box, 'v1')
    using traffic = await startTraffic(hostOf(box), 5)

    const { log } = await box.fail(app('v2', { mode: 'wrong' }), checked)
    expect(log).toMatch(/404[^]*v2 is broken/)
    await traffic.next(5)
    expect(answersOf(traffic.visits)).toEqual(['200 v1'])
    expect([await uidsOf(box, 'v1'), await uidsOf(box, 'v2'), await leftoversOf(box)]).toEqual([stable, [], []])
    // Only the Deployment goes back, since no rollback was asked for.
    expect([await box.value('other'), await box.statuses()]).toEqual(['v2', ['deployed', 'failed']])

    await box.deploy(app('v3'), checked)
    await traffic.meets('v3')
    expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v3'])
    expect([await uidsOf(box, 'v1'), await leftoversOf(box)]).toEqual([[], []])
    await box.expect('unchanged', app('v3'), checked)
  }
)

test.concurrent('a front end waits at the gate for a back end that takes longer to start than its grace', async () => {
  const box = await sandbox()
  await box.deploy([...site(box, 'v1'), versionedApp('api', 'v10'), serviceFor('api')], checked)
  using traffic = await startTraffic(hostOf(box), 3)
  const onceApiIsNew =
    '(until timeout 2 wget -qO- http://api | grep -q v20; do sleep 1; done; echo v2 >/tmp/www/index.html) &'
  const front = site(box, 'v2', { mode: 'wrong', first: onceApiIsNew })

  await box.deploy([...front, versionedApp('api', 'v20', { first: 'sleep 38' }), serviceFor('api')], {
    ...checked,
    timeout: '3m'
  })
  await traffic.meets('v2')
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
  expect(await leftoversOf(box)).toEqual([])
})

/** A ReplicaSet that a quota has refused backs off for up to minutes, unless it is written to. */
function retryReplicaSets({ namespace }: Box): Disposable {
  const api = apiOf(admin)
  const timer = setInterval(async () => {
    const annotations = { retried: String(Date.now()) }
    for (const { metadata, status } of await api.list('replicaset', namespace))
      if (status.conditions)
        await api.patch('replicaset', namespace, metadata.name, { metadata: { annotations } }, 'test')
  }, 3000)
  return { [Symbol.dispose]: () => clearInterval(timer) }
}

test.concurrent('where a quota leaves no room for the first pod, one stable pod makes room for it', async () => {
  const box = await sandbox()
  const app = (version: string, options?: AppOptions): KubeObject[] =>
    site(box, version, { replicas: 2, ...options }, rollingBy(1, 1))
  await box.deploy(app('v1'))
  await box.apply(object('v1', 'ResourceQuota', 'pods', { spec: { hard: { pods: '2' } } }))
  await eventually(async () => (await box.get('resourcequota', 'pods')).status.used?.pods === '2')
  const stable = await uidsOf(box, 'v1')
  using traffic = await startTraffic(hostOf(box), 3)
  using retrying = retryReplicaSets(box)
  const inputs = { ...checked, 'rollback-on-failure': true, timeout: '3m' }

  expect((await box.expect('rolled-back', app('v2', { mode: 'wrong' }), inputs)).log).toContain('v2 is broken')
  const restored = await uidsOf(box, 'v1')
  expect([restored.length, restored.filter((uid) => stable.includes(uid)).length]).toEqual([2, 1])
  expect(await leftoversOf(box)).toEqual([])

  await box.deploy(app('v3'), inputs)
  await traffic.meets('v3')
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v3'])
  expect([(await uidsOf(box, 'v3')).length, await leftoversOf(box)]).toEqual([2, []])
})

test.concurrent('a cancel or a kill at the gate lets no request through, and is cleared by what follows', async () => {
  const box = await sandbox()
  await box.deploy(site(box, 'v1'), checked)
  const stable = await uidsOf(box, 'v1')
  using traffic = await startTraffic(hostOf(box), 5)
  async function stopAtGate(version: string, signal: string): Promise<{ post: () => Promise<Fields> }> {
    const running = box.start(site(box, version, { mode: 'wrong' }), checked)
    await eventually(async () => (await readyPodsOf(box, version)).length > 0)
    running.child.kill(signal)
    const run = await running.ended
    await traffic.next(10)
    return run
  }

  expect(await (await stopAtGate('v2', 'SIGINT')).post()).toMatchObject({ code: 0 })
  expect([await uidsOf(box, 'v1'), await uidsOf(box, 'v2'), await leftoversOf(box)]).toEqual([stable, [], []])

  await stopAtGate('v3', 'SIGKILL')
  expect(await leftoversOf(box)).toContain('Service/web is pinned')
  await box.expireLock()
  await box.deploy(site(box, 'v4'), checked)
  await traffic.meets('v4')
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v4'])
  expect([await uidsOf(box, 'v3'), await leftoversOf(box)]).toEqual([[], []])
})

test.concurrent(
  'a check gates only if the running version passes it, it may, and the Deployment can surge',
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    async function isGated(version: string, { http, ...more }: Fields = {}, spec: Fields = {}): Promise<boolean> {
      const earlier = proxy.writes().length
      const app = [overlay(versionedApp('web', version), { spec }), serviceFor('web')]
      const { log } = await box.deploy([...app, check('answers', { http: { service: 'web', ...http }, ...more })], {
        kubeconfig: proxy.kubeconfig()
      })
      expect(log).toMatch(/Check answers/)
      return proxy
        .writes()
        .slice(earlier)
        .some(({ body }) => /held-by|pod-template-hash/.test(body))
    }
    await box.deploy([versionedApp('web', 'v1', { mode: 'wrong' }), serviceFor('web')])

    expect({
      'a fix for a version that is down': await isGated('v2'),
      'a check that only the new version passes': await isGated('v3', { http: { contains: 'v3' } }),
      'gate: false': await isGated('v4', { gate: false }),
      'none of these': await isGated('v5'),
      'maxSurge: 0': await isGated('v6', {}, rollingBy(0, 1))
    }).toEqual({
      'a fix for a version that is down': false,
      'a check that only the new version passes': false,
      'gate: false': false,
      'none of these': true,
      'maxSurge: 0': false
    })
    proxy.close()
  }
)

test.concurrent(
  'the first pod serves for the overlap before an old one goes, and gets a lock that old ones hold',
  async () => {
    const box = await sandbox()
    await box.deploy(site(box, 'v1'))
    using traffic = await startTraffic(hostOf(box), 5)
    const running = box.start(site(box, 'v2'), { ...checked, overlap: '10m' })
    await traffic.meets('v2')
    await traffic.next(10)
    expect(await uidsOf(box, 'v1')).toHaveLength(1)
    running.child.kill('SIGKILL')
    await running.ended
    await box.expireLock()

    const alone = site(box, 'v3', { first: 'timeout 2 wget -qO- http://web && exit 1' }, rollingBy(1, 1))
    expect((await box.deploy(alone, checked)).log).toContain('gives up 1 old pod')
    expect([(await uidsOf(box, 'v3')).length, await leftoversOf(box)]).toEqual([1, []])
  }
)
