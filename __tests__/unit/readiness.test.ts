import { VerdictTimer } from '../../src/health/verdict-timer.ts'
import { at, complete, condition, crashed, pod, rolling, serving, verdictOf, waiting } from '../support/health.ts'
import { claim, daemonSet, deployment, job, object, service, statefulSet } from '../support/objects.ts'

const deadline = (seconds) => ({
  ...rolling,
  conditions: [condition('Progressing', 'False', { reason: 'ProgressDeadlineExceeded', lastUpdateTime: at(seconds) })]
})
const set = (spec) => statefulSet('web', { spec: { replicas: 2, ...spec } })
const setStatus = {
  observedGeneration: 2,
  replicas: 2,
  updatedReplicas: 1,
  availableReplicas: 2,
  updateRevision: 'new'
}
const halfUpdated = [pod(serving, { set: 'old' }), pod(serving, { name: 'web-1' })]
const nodes = {
  observedGeneration: 2,
  desiredNumberScheduled: 2,
  currentNumberScheduled: 2,
  updatedNumberScheduled: 1,
  numberAvailable: 2
}
const custom = (notes) => object('example.com/v1', 'Widget', 'w', {}, notes)
const conditions = (...all) => ({ conditions: all })

test.each([
  ['a complete Deployment', deployment('web'), complete, { pods: [pod(serving)] }, 'ready'],
  ['a stale status', deployment('web'), { ...complete, observedGeneration: 1 }, { pods: [pod(serving)] }, 'pending'],
  ['a status that lags behind a crash', deployment('web'), complete, { pods: [pod(crashed(0))] }, 'pending'],
  [
    'a serving old pod',
    deployment('web'),
    { ...complete, replicas: 2 },
    { pods: [pod(serving, { set: 'old' })] },
    'pending'
  ],
  ['a crashing old pod', deployment('web'), rolling, { pods: [pod(crashed(9), { set: 'old' })] }, 'pending'],
  ['an old progress deadline', deployment('web'), deadline(-60), {}, 'pending'],
  ['a new progress deadline', deployment('web'), deadline(60), {}, 'hopeless'],
  ['a paused Deployment', deployment('web', { spec: { paused: true } }), {}, {}, 'ready'],
  ['a StatefulSet halfway', set(), setStatus, { pods: halfUpdated }, 'pending'],
  [
    'its partition reached',
    set({ updateStrategy: { rollingUpdate: { partition: 1 } } }),
    setStatus,
    { pods: halfUpdated },
    'ready'
  ],
  ['OnDelete', set({ updateStrategy: { type: 'OnDelete' } }), setStatus, { pods: halfUpdated }, 'ready'],
  [
    'OnDelete with a broken new pod',
    set({ updateStrategy: { type: 'OnDelete' } }),
    setStatus,
    { pods: [halfUpdated[0], pod(crashed(2), { name: 'web-1' })] },
    'hopeless'
  ],
  ['a DaemonSet halfway', daemonSet('web'), nodes, { pods: halfUpdated }, 'pending'],
  [
    'a DaemonSet that is done',
    daemonSet('web'),
    { ...nodes, updatedNumberScheduled: 2 },
    { pods: halfUpdated },
    'ready'
  ],
  ['a DaemonSet for no node', daemonSet('web'), { observedGeneration: 2 }, {}, 'ready'],
  ['a Job that retries', job('j'), { failed: 5 }, { pods: [pod(crashed(5))] }, 'pending'],
  ['a Job about to fail', job('j'), conditions(condition('FailureTarget', 'True')), {}, 'failed'],
  ['a Job that met its criteria', job('j'), conditions(condition('SuccessCriteriaMet', 'True')), {}, 'pending'],
  ['a Job that its manifest suspends', job('j', 'true', { spec: { suspend: true } }), {}, {}, 'ready'],
  ['a Job that admission suspends', job('j'), {}, { added: { suspend: true } }, 'pending'],
  ['a bound claim', claim('c', {}, {}), { phase: 'Bound' }, {}, 'ready'],
  ['an unbound claim', claim('c', {}, {}), { phase: 'Pending' }, {}, 'pending'],
  [
    'a claim that waits for its pod',
    claim('c', {}, {}),
    {},
    { claimEvents: [{ reason: 'WaitForFirstConsumer' }] },
    'ready'
  ],
  ['a lost claim', claim('c', {}, {}), { phase: 'Lost' }, {}, 'failed'],
  ['a balancer without an address', service('s', { type: 'LoadBalancer' }), {}, {}, 'pending'],
  [
    'a CRD whose names clash',
    object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'd'),
    conditions(condition('NamesAccepted', 'False')),
    {},
    'failed'
  ],
  [
    'an APIService that is down',
    object('apiregistration.k8s.io/v1', 'APIService', 'a'),
    conditions(condition('Available', 'False')),
    {},
    'pending'
  ],
  [
    'an APIService that is up',
    object('apiregistration.k8s.io/v1', 'APIService', 'a'),
    conditions(condition('Available', 'True')),
    {},
    'ready'
  ],
  ['a failed Pod', object('v1', 'Pod', 'p'), { phase: 'Failed' }, {}, 'failed'],
  [
    'a resource that is ready',
    custom(),
    { observedGeneration: 2, ...conditions(condition('Ready', 'True')) },
    {},
    'ready'
  ],
  ['one that was ready', custom(), conditions(condition('Ready', 'True', { observedGeneration: 1 })), {}, 'pending'],
  [
    'one that was stalled',
    custom(),
    { observedGeneration: 1, ...conditions(condition('Stalled', 'True')) },
    {},
    'pending'
  ],
  [
    'one that reconciles',
    custom(),
    conditions(condition('Ready', 'True'), condition('Reconciling', 'True')),
    {},
    'pending'
  ],
  [
    'ready-when on a list',
    custom({ 'ready-when': 'status.parts[name=db].up=true' }),
    { parts: [{ name: 'db', up: true }] },
    {},
    'ready'
  ],
  [
    'ready-when on an old status',
    custom({ 'ready-when': 'status.phase=Up' }),
    { observedGeneration: 1, phase: 'Up' },
    {},
    'pending'
  ],
  [
    'failed-when',
    custom({ 'failed-when': 'condition=Synced=False' }),
    conditions(condition('Synced', 'False')),
    {},
    'failed'
  ]
])('%s', (_name, manifest, status, context, state) => {
  expect(new VerdictTimer().consider(verdictOf(manifest, status, context), 0).state).toBe(state)
})

test.each([
  ['a probe needs no time', {}, {}, 0],
  ['no probe needs 5 s', { spec: { containers: [{ name: 'app' }] } }, {}, 5000],
  ['stable-for overrides', {}, { stableForMs: 30_000 }, 30_000],
  ['time before the deploy counts', { created: -20 }, { stableForMs: 30_000 }, 10_000]
])('stability: %s', (_name, options, context, ms) => {
  expect(verdictOf(deployment('web'), complete, { pods: [pod(serving, options)], ...context }).hold.ms).toBe(ms)
})

test('a restart starts the stable time anew, and so does a cause that went away', () => {
  const timer = new VerdictTimer()
  const after = (restartCount, now) =>
    timer.consider(
      verdictOf(deployment('web'), complete, { pods: [pod({ ...serving, restartCount })], stableForMs: 5000 }),
      now
    ).state
  expect([after(0, 0), after(1, 4000), after(1, 8000), after(1, 9000)]).toEqual([
    'pending',
    'pending',
    'pending',
    'ready'
  ])
  const pulling = (reason, now) =>
    timer.consider(verdictOf(deployment('web'), rolling, { pods: [pod(waiting(reason, 'not found'))] }), now).state
  expect([
    pulling('ErrImagePull', 0),
    pulling('ContainerCreating', 1),
    pulling('ErrImagePull', 20_000),
    pulling('ImagePullBackOff', 40_000)
  ]).toEqual(['pending', 'pending', 'pending', 'hopeless'])
})

test('only a pause that the manifest does not ask for gets a notice', () => {
  expect(verdictOf(deployment('web'), {}, { added: { paused: true } }).notice).toContain(
    'rollout resume deployment/web'
  )
  expect(verdictOf(deployment('web', { spec: { paused: true } }), {}).notice).toBeUndefined()
})

test('a custom resource without a status passes after a grace', () => {
  expect(verdictOf(custom(), undefined)).toMatchObject({ state: 'ready', hold: { ms: 3000 } })
})

test.each([
  ['a broken old pod', {}, [pod(crashed(3), { set: 'old' })], 0],
  ['an old pod that is only slow', {}, [pod({ state: { running: {} } }, { set: 'old' })], 20_000],
  ['a broken new pod', {}, [pod(crashed(3))], undefined],
  [
    'an old pod below the partition',
    { updateStrategy: { rollingUpdate: { partition: 1 } } },
    [pod(crashed(3), { set: 'old' })],
    undefined
  ],
  ['a parallel set', { podManagementPolicy: 'Parallel' }, [pod(crashed(3), { set: 'old' })], undefined]
])('unsticking a StatefulSet: %s', (_name, spec, pods, ms) => {
  expect(
    verdictOf(set(spec), { ...setStatus, replicas: 1, updatedReplicas: 0, availableReplicas: 0 }, { pods }).blocker?.ms
  ).toBe(ms)
})
