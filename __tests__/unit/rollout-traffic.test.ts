import * as fc from 'fast-check'
import { stampConfig } from '../../src/changes/restart-on-config-change.ts'
import { overlay, type KubeObject } from '../../src/model/object.ts'
import { budgetSpecFor } from '../../src/rollout/rules/budgets.ts'
import { withConfigCopies } from '../../src/rollout/rules/copies.ts'
import { ServingPods } from '../../src/rollout/rules/serving-pods.ts'
import { maxSurgeFor, newPodsFor, plannedShare } from '../../src/rollout/rules/shares.ts'
import { drainMsFor, overlapMsFor } from '../../src/rollout/rules/timing.ts'
import { pinnedTo, steeringPatch, withoutSteering } from '../../src/rollout/rules/traffic.ts'
import { releasingPatch, servingVersion, stableStateOf, withoutHold } from '../../src/rollout/rules/versions.ts'
import { weightedRules } from '../../src/rollout/rules/weights.ts'
import { heldPodsOf, holdOf, isHeld, rollingUpdate } from '../../src/workloads/held-deployment.ts'
import { configMap, envFrom, object, service } from '../support/objects.ts'
import { route, web } from '../support/rollout-snapshots.ts'

test.each([
  [9, false, 10, 1, '10% (1 of 10 pods)'],
  [2, false, 10, 1, '33% (1 of 3 pods)'],
  [4, false, 50, 4, '50% (4 of 8 pods)'],
  [2, false, 99, 2, '50% (2 of 4 pods)'],
  [3, false, 100, 3, '100%'],
  [3, false, 0, 1, '0%'],
  [1, true, 10, 1, '10% (by route weights)'],
  [4, true, 10, 2, '10% (by route weights)'],
  [10, true, 25, 3, '25% (by route weights)']
])('%i pods, with a route: %s, at %i%%', (replicas, hasRoute, percent, newPods, share) => {
  const change = { live: { spec: { replicas } }, resource: { id: { name: 'web' } } }
  const participant = { change, routes: hasRoute ? [{}] : [], services: [{}], unpinnable: [] }
  expect([newPodsFor(replicas, percent, hasRoute), plannedShare([participant], percent)]).toEqual([newPods, share])
})

test("the controller's rounding of maxSurge gives the pods that were meant", async () => {
  const [replicas, percent] = [fc.integer({ min: 1, max: 100 }), fc.integer({ min: 0, max: 100 })]
  await fc.assert(
    fc.property(replicas, percent, fc.boolean(), (pods, share, isWeighted) => {
      const spec = { replicas: pods, strategy: rollingUpdate(maxSurgeFor(pods, share, isWeighted), 0) }
      expect(heldPodsOf({ spec })).toBe(newPodsFor(pods, share, isWeighted))
    }),
    { seed: 1 }
  )
})

test.each([
  [[{ name: 'web' }], 'web 90, copy 10'],
  [[{ name: 'web', weight: 100 }], 'web 90, copy 10'],
  [[{ name: 'web', weight: 3 }, { name: 'other' }], 'web 270, copy 30, other 100'],
  [[{ name: 'web', weight: 99 }, { name: 'other' }], 'web 999, copy 111, other 11'],
  [[{ name: 'web', weight: 1_000_000 }, { name: 'other' }], 'web 999, copy 111, other 1'],
  [[{ name: 'web', weight: 0 }, { name: 'other' }], 'web 0, copy 0, other 100'],
  [[{ name: 'web', namespace: 'far', weight: 1 }], 'web 1'],
  [[{ name: 'web', kind: 'Bucket', weight: 1 }], 'web 1']
])('10%% of %j', (backends, weights) => {
  const [{ backendRefs }] = weightedRules(route(...backends), { web: 'copy' }, 10)
  expect(backendRefs.map(({ name, weight }) => `${name} ${weight}`).join(', ')).toBe(weights)
})

const merged = (live: KubeObject, patch: unknown): KubeObject =>
  JSON.parse(JSON.stringify(overlay(live, patch), (_key, value) => value ?? undefined))

const selector = { matchLabels: { app: 'web' } }

const budgetWith = (spec: object): KubeObject =>
  object('policy/v1', 'PodDisruptionBudget', 'web', { spec: { selector, ...spec }, status: { expectedPods: 4 } })

const four = { replicas: 4, replicasAtHold: 4, idleHashes: [], weightedPods: 0 }

const without = (hash: string) => ({
  ...selector,
  matchExpressions: [{ key: 'pod-template-hash', operator: 'NotIn', values: [hash] }]
})

test.each([
  ['both versions share the Service', { maxUnavailable: 1 }, {}, undefined],
  ['one version is idle', { maxUnavailable: 1 }, { idleHashes: ['a'] }, { selector: without('a'), maxUnavailable: 1 }],
  ['a weight', { maxUnavailable: 1 }, { weightedPods: 2 }, { selector, minAvailable: 5 }],
  ['a weight and a lax budget', { minAvailable: 1 }, { weightedPods: 2 }, { selector, minAvailable: 5 }],
  ['a weight and a strict budget', { minAvailable: '100%' }, { weightedPods: 2 }, { selector, minAvailable: 6 }],
  [
    'a weight, scaled down since',
    { maxUnavailable: 1 },
    { replicas: 2, weightedPods: 2 },
    { selector, minAvailable: 3 }
  ]
])('a budget: %s', (_name, spec, counted, steered) => {
  expect(budgetSpecFor(budgetWith(spec), [{ ...four, ...counted }])).toEqual(steered)
})

test.each([
  [
    'Service',
    service('web'),
    (live, times) => pinnedTo(live, `hash-${times}`),
    { selector: { app: 'web', 'pod-template-hash': 'hash-2' }, ports: [{ port: 80 }] }
  ],
  [
    'budget',
    budgetWith({ maxUnavailable: 1 }),
    (live, times) => budgetSpecFor(live, [{ ...four, ...(times === 1 ? { idleHashes: ['a'] } : { weightedPods: 2 }) }]),
    { selector, minAvailable: 5 }
  ],
  [
    'route',
    route({ name: 'web' }),
    (live, times) => ({ rules: weightedRules(live, { web: 'copy' }, times) }),
    route({ name: 'web', weight: 98 }, { name: 'copy', weight: 2 }).spec
  ]
])('a %s that is steered twice still knows what it was', (_kind, stable, specFor, spec) => {
  const steered = [1, 2].reduce((live, times) => merged(live, steeringPatch(live, specFor(live, times), 'us')), stable)
  expect(steered.spec).toEqual(spec)
  expect(withoutSteering(steered).spec).toEqual(stable.spec)
})

test('a held Deployment gives back its stable self, and an annotation alone is no hold', () => {
  const stable = web('1', { spec: { minReadySeconds: 3 } })
  const set = overlay(stable, { spec: { template: { metadata: { labels: { 'pod-template-hash': 'a' } } } } })
  const kept = { hash: 'a', spec: { minReadySeconds: 3 } }
  const held = overlay(web('2', { spec: { paused: true } }), holdOf(kept, 1, 'us'))
  expect(withoutHold(held, kept, set)).toEqual(overlay(stable, { metadata: { annotations: {} } }))
  expect([isHeld(held), isHeld({ ...stable, metadata: held.metadata })]).toEqual([true, false])
})

test('a hold ends on a Deployment whose stable version was recreated', () => {
  const kept = { spec: { strategy: { type: 'Recreate' } } }
  const held = overlay(web('2'), holdOf(kept, 1, 'us'))
  expect(merged(held, releasingPatch(kept, false)).spec.strategy).toEqual({ type: 'Recreate' })
})

/** From `ready/replicas` of each ReplicaSet, the stable one first. */
const versionsOf = (text: string) =>
  text.split(' ').map((pair, index) => {
    const [ready, replicas] = pair.split('/').map(Number)
    return { hash: String(index), ready, pods: Array(replicas), set: { spec: { replicas } } }
  })

test.each([
  ['4/4 4/4', true, 'ready'],
  ['3/4 4/4', true, 'ready'],
  ['2/4 4/4', true, 'unready'],
  ['2/4 1/1', true, 'ready'],
  ['0/4 4/4', false, 'ready'],
  ['0/4 0/1', true, 'ready'],
  ['1/1 4/4', true, 'too small'],
  ['0/0 4/4', true, 'too small']
])('of four replicas, %s with traffic on the new ones: %s, the stable version is %s', (text, hasTraffic, state) => {
  expect(stableStateOf({ spec: { replicas: 4 } }, { hash: '0', spec: {} }, versionsOf(text), hasTraffic)).toBe(state)
})

test.each([
  ['4/4 0/0', '0'],
  ['3/3 0/2', '0'],
  ['1/1 3/4', '1'],
  ['2/2 2/3', undefined]
])('of four replicas, %s is served by %s', (text, hash) => {
  expect(servingVersion({ spec: { replicas: 4 } }, versionsOf(text))?.hash).toBe(hash)
})

test.each([
  ['blue-green', undefined, false, false, 0],
  ['blue-green', undefined, true, false, 30_000],
  ['blue-green', 0, true, false, 0],
  ['canary', undefined, false, false, 1000],
  ['canary', undefined, false, true, 0],
  ['canary', 5000, false, true, 5000]
] as const)('%s with overlap %s, a readiness gate: %s, both serving: %s', (strategy, given, hasGate, isOpen, ms) => {
  const pod = { spec: { readinessGates: hasGate ? [{ conditionType: 'target-health.elbv2.k8s.aws/web' }] : [] } }
  expect(overlapMsFor(strategy, given, [pod], isOpen)).toBe(ms)
})

test('pods are drained unless they delay their own end', () => {
  const podWith = (container: object) => ({ spec: { containers: [container] } })
  expect([{}, { lifecycle: { preStop: {} } }].map((one) => drainMsFor([podWith(one)]))).toEqual([5000, 0])
})

test.each([
  ['stays ready', 'True', 0, 9000, undefined],
  ['misses a probe', 'False', 0, 2000, undefined],
  ['stays unready', 'False', 0, 3000, 'stopped being ready'],
  ['has restarted', 'True', 1, 100, 'exited with code 4']
])('a serving pod that %s', (_name, ready, restarts, ms, trouble) => {
  const pod = (status: string, restartCount: number): KubeObject => ({
    metadata: { name: 'web', uid: '1' },
    status: {
      conditions: [{ type: 'Ready', status }],
      containerStatuses: [
        { name: 'app', restartCount, state: { running: {} }, lastState: { terminated: { exitCode: 4 } } }
      ]
    }
  })
  const pods = new ServingPods()
  expect(pods.findTrouble([pod('True', 0)], 0)).toBeUndefined()
  expect(pods.findTrouble([pod(ready, restarts)], ms)?.text).toEqual(trouble && expect.stringContaining(trouble))
})

test('a template that a killed promotion left on a copy gets the stamp of the configuration that it returns to', () => {
  const body = overlay(web('1', { container: { env: [envFrom('configMap', 'settings', 'a')] } }), {
    metadata: { namespace: 'ns' }
  })
  const key = 'ConfigMap/ns/settings'
  const stamped = (a: string, live?: KubeObject): KubeObject => {
    const config = configMap('settings', { a })
    return stampConfig(body, { live, hashKey: 'key', states: new Map([[key, { before: config, after: config }]]) }).body
  }
  const left = withConfigCopies(stamped('new'), { [key]: 'settings-canary-2' })
  expect(stamped('old', left)).toEqual(stamped('old'))
})
