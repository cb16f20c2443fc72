import { overlay, type Fields, type KubeObject } from '../../../src/model/object.ts'
import { mustBe } from '../../support/action.ts'
import { sandbox, toolEnv } from '../../support/cluster.ts'
import { object } from '../../support/objects.ts'
import { eventually, sleep, start } from '../../support/processes.ts'
import {
  blueGreen,
  canary,
  checked,
  evict,
  frontFor,
  graceful,
  hostOf,
  leftoversOf,
  type Box
} from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { podsOf, serviceFor, versionedApp } from '../../support/versioned-app.ts'

interface Endpoints extends Disposable {
  /** Once the Service leads to this version alone: how often it has lost all its endpoints since the last call. */
  swapsUntil: (version: string) => Promise<number>
}

/** Follows the ready endpoints of `Service/web`. A poll would miss those that last only a moment. */
async function watchEndpoints(box: Box): Promise<Endpoints> {
  const output = 'jsonpath={.endpoints[?(@.conditions.ready==true)].targetRef.name}{"\\n"}'
  const args = ['get', 'endpointslice', '-n', box.namespace, '-l', 'kubernetes.io/service-name=web', '-w', '-o', output]
  const { child } = start('kubectl', args, { env: toolEnv })
  let text = ''
  child.stdout.on('data', (more: string) => (text += more))
  const states = (): string[][] =>
    text
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split(' ').filter(Boolean))
  await eventually(() => states().length > 0)
  let counted = 0
  return {
    async swapsUntil(version) {
      const names = (await podsOf(box, version)).map(({ metadata }) => metadata.name).sort()
      await eventually(() => states().at(-1)?.sort().join() === names.join())
      const recent = states().slice(counted)
      counted += recent.length - 1
      return recent.slice(1).filter((now, index) => !now.some((name) => recent[index].includes(name))).length
    },
    [Symbol.dispose]: () => void child.kill()
  }
}

/** Plays a controller that the cluster lacks, for as long as a run takes. */
async function withController<T>(reconcile: () => Promise<void>, run: Promise<T>): Promise<T> {
  let hasEnded = false
  async function loop(): Promise<void> {
    while (!hasEnded) await Promise.all([reconcile(), sleep(300)])
  }
  return (await Promise.all([run.finally(() => (hasEnded = true)), loop()]))[0]
}

test.concurrent('where pods have a readiness gate, blue-green lets both versions serve by default', async () => {
  const box = await sandbox()
  const type = 'target-health.example.com/web'
  const app = (version: string): KubeObject[] => [
    overlay(versionedApp('web', version), {
      spec: { template: { spec: { readinessGates: [{ conditionType: type }] } } }
    }),
    serviceFor('web')
  ]
  const healthy = JSON.stringify({ status: { conditions: [{ type, status: 'True' }] } })
  async function loadBalancer(): Promise<void> {
    for (const { metadata, status } of await box.list('pod'))
      if (status.podIP && !status.conditions.some((one: Fields) => one.type === type))
        await box.kubectl('patch', 'pod', metadata.name, '--subresource=status', '-p', healthy)
  }
  await withController(loadBalancer, box.deploy(app('v1')))
  using endpoints = await watchEndpoints(box)
  await withController(loadBalancer, box.deploy(app('v2'), blueGreen('100%')))
  expect(await endpoints.swapsUntil('v2')).toBe(0)
})

test.concurrent("a canary never swaps all of a Service's endpoints, and blue-green once, without overlap", async () => {
  const box = await sandbox()
  const app = (version: string): KubeObject[] => [
    versionedApp('web', version),
    serviceFor('web'),
    frontFor(box, 'HTTPRoute')
  ]
  await box.deploy(app('v1'))
  using endpoints = await watchEndpoints(box)

  await box.expect('paused', app('v2'), canary('100%', 'pause'))
  const canaryAtAll = await endpoints.swapsUntil('v2')
  await box.expect('rolled-back', null, { command: 'abort' })
  const aborted = await endpoints.swapsUntil('v1')
  await box.deploy(app('v3'), canary('50%'))
  const promoted = await endpoints.swapsUntil('v3')
  await box.deploy(app('v4'), blueGreen('100%'))
  const atOnce = await endpoints.swapsUntil('v4')
  await box.deploy(app('v5'), { ...blueGreen('100%'), overlap: '2s' })
  const overlapping = await endpoints.swapsUntil('v5')

  expect({ canaryAtAll, aborted, promoted, atOnce, overlapping }).toEqual({
    canaryAtAll: 0,
    aborted: 0,
    promoted: 0,
    atOnce: 1,
    overlapping: 0
  })
})

test.concurrent('a route gets small weights towards a like Service, whose pods outlast an eviction', async () => {
  const box = await sandbox()
  const forProxies = { 'konghq.com/protocol': 'http' }
  const forOneService = {
    'external-dns.alpha.kubernetes.io/hostname': 'shop.example.com',
    'service.beta.kubernetes.io/aws-load-balancer-name': 'shop'
  }
  const rules = [{ backendRefs: [{ name: 'web', port: 80, weight: 100 }] }]
  const app = (version: string): KubeObject[] => [
    versionedApp('web', version, { ...graceful, replicas: 2 }),
    overlay(serviceFor('web'), { metadata: { annotations: { ...forProxies, ...forOneService } } }),
    overlay(frontFor(box, 'HTTPRoute'), { spec: { rules } })
  ]
  await box.deploy(app('v1'))
  const before = (await box.get('httproute', 'web')).spec
  using traffic = await startTraffic(hostOf(box), 8)

  const running = box.start(app('v2'), { ...canary('33% 10s', 'pause'), ...checked })
  await traffic.meets('v2')
  const pods = await podsOf(box, 'v2')
  expect([pods.length, await evict(box, pods[0])]).toEqual([2, true])
  expect(mustBe('paused', await running.ended).log).toContain('33% (by route weights)')

  const [stable, next] = (await box.get('httproute', 'web')).spec.rules[0].backendRefs
  expect([stable.name, next.name, next.weight / (stable.weight + next.weight)]).toEqual(['web', 'web-canary-2', 0.33])
  expect(stable.weight).toBeLessThanOrEqual(999)
  const { annotations } = (await box.get('service', 'web-canary-2')).metadata
  expect(annotations).toMatchObject(forProxies)
  expect(Object.keys(annotations).filter((key) => key in forOneService)).toEqual([])

  await box.deploy(null, { command: 'promote' })
  await traffic.next(8)
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
  expect([(await box.get('httproute', 'web')).spec, await leftoversOf(box)]).toEqual([before, []])
})

test.concurrent('a step fails if the gateway refuses its weights', async () => {
  const box = await sandbox()
  const parentRef = { group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'strict' }
  const listeners = [{ name: 'http', protocol: 'HTTP', port: 80 }]
  await box.apply(
    object(`${parentRef.group}/v1`, 'Gateway', 'strict', { spec: { gatewayClassName: 'none', listeners } })
  )
  const app = (version: string): KubeObject[] => [
    versionedApp('web', version),
    serviceFor('web'),
    overlay(frontFor(box, 'HTTPRoute'), { spec: { parentRefs: [parentRef] } })
  ]
  let judged = 0
  async function gateway(): Promise<void> {
    const route = await box.get('httproute', 'web')
    if (!route || route.metadata.generation === judged) return
    judged = route.metadata.generation
    const verdict =
      route.spec.rules[0].backendRefs.length === 1
        ? { status: 'True', reason: 'Accepted', message: '' }
        : { status: 'False', reason: 'UnsupportedValue', message: 'only one backend is supported' }
    const conditions = [
      { type: 'Accepted', ...verdict, observedGeneration: judged, lastTransitionTime: '2020-01-01T00:00:00Z' }
    ]
    const status = { parents: [{ parentRef, controllerName: 'example.com/strict', conditions }] }
    await box.kubectl(
      'patch',
      'httproute',
      'web',
      '--subresource=status',
      '--type=merge',
      '-p',
      JSON.stringify({ status })
    )
  }
  await withController(gateway, box.deploy(app('v1')))

  const inputs = { ...canary('50%', 'pause'), timeout: '60s' }
  const { log } = await withController(gateway, box.expect('rolled-back', app('v2'), inputs))
  expect(log).toMatch(/^::error.*HTTPRoute\/web.*only one backend is supported/m)
  expect(await leftoversOf(box)).toEqual([])
})
