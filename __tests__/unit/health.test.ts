import { assess } from '../../src/health/assess.ts'
import { Judge } from '../../src/health/judge.ts'
import { claim, daemonSet, deployment, job, object, service, statefulSet } from '../support/objects.ts'
import { resourcesOf } from '../support/resources.ts'

const startedAt = Date.parse('2030-01-01T00:00:00Z')
const at = (seconds) => new Date(startedAt + seconds * 1000).toISOString()
const condition = (type, status, more = {}) => ({ type, status, ...more })

function verdictOf(manifest, status, { pods = [], warnings = [], claimEvents = [], ...more } = {}) {
  const [{ object: declared, directives }] = resourcesOf([manifest])
  const live = { ...declared, metadata: { ...declared.metadata, uid: 'owner', generation: 2 }, status }
  const sets = [
    { ...live, metadata: { name: 'new', uid: 'new' } },
    { metadata: { name: 'old', uid: 'old' }, spec: {} }
  ]
  const podsOf = ({ metadata }) =>
    pods?.filter((one) => metadata.uid === 'owner' || one.metadata.ownerReferences[0].uid === metadata.uid)
  return assess(live, directives, {
    startedAt,
    isFresh: true,
    podsOf,
    replicaSetsOf: () => sets,
    warningsOf: () => warnings,
    claimEventsOf: () => claimEvents,
    ...more
  })
}

function pod(container, { name = 'web-0', set = 'new', created = 1, status = {}, spec = {}, init } = {}) {
  return {
    metadata: {
      name,
      uid: name,
      creationTimestamp: at(created),
      ownerReferences: [{ uid: set }],
      labels: { 'controller-revision-hash': set }
    },
    spec: {
      containers: [{ name: 'app', readinessProbe: {} }],
      ...(init && { initContainers: [{ name: 'app', ...init }] }),
      ...spec
    },
    status: {
      phase: 'Running',
      startTime: at(created),
      conditions: [condition('Ready', container.ready ? 'True' : 'False', { lastTransitionTime: at(created) })],
      [init ? 'initContainerStatuses' : 'containerStatuses']: [
        { name: 'app', image: 'app:1', restartCount: 0, ...container }
      ],
      ...status
    }
  }
}

const serving = { ready: true, state: { running: {} } }
const waiting = (reason, message = '') => ({ state: { waiting: { reason, message } } })
const crashed = (restartCount, terminated = { exitCode: 3 }) => ({
  restartCount,
  ...waiting('CrashLoopBackOff'),
  lastState: { terminated: { finishedAt: at(15), ...terminated } }
})
const rolling = { observedGeneration: 2, replicas: 1, updatedReplicas: 1 }
const complete = { ...rolling, availableReplicas: 1 }

/** Seconds until the same verdict counts as hopeless. */
function patienceFor(verdict) {
  const judge = new Judge()
  return [0, 10, 20, 3600].find((seconds) => judge.consider(verdict, seconds * 1000).state === 'hopeless') ?? Infinity
}

test.each([
  ['an invalid image name', pod(waiting('InvalidImageName', 'invalid reference format')), 0, 'invalid image name'],
  ['an image that is not found', pod(waiting('ErrImagePull', 'app:1: not found')), 20, 'not found'],
  ['a denied image', pod(waiting('ImagePullBackOff', 'pull access denied')), 20, 'denied'],
  [
    'a registry that is down',
    pod(waiting('ErrImagePull', 'unexpected status: 503 Service Unavailable')),
    Infinity,
    '503'
  ],
  ['a rate limit', pod(waiting('ErrImagePull', '429 Too Many Requests: denied for now')), Infinity, '429'],
  ['an image that is never pulled', pod(waiting('ErrImageNeverPull', 'not present')), 10, 'has no image'],
  ['a missing Secret', pod(waiting('CreateContainerConfigError', 'secret "db" not found')), Infinity, 'secret "db"'],
  ['root under runAsNonRoot', pod(waiting('CreateContainerConfigError', 'image will run as root')), 10, 'run as root'],
  ['a busy runtime', pod(waiting('CreateContainerError', 'context deadline exceeded')), Infinity, 'deadline'],
  [
    'a missing command',
    pod(crashed(0, { exitCode: 128, reason: 'StartError', message: 'no such file' })),
    10,
    'cannot start: no such file'
  ],
  ['one crash', pod(crashed(0)), Infinity, 'exited with code 3 ('],
  ['two crashes', pod(crashed(1)), Infinity, '2 times'],
  ['three crashes', pod(crashed(2)), 0, 'exited with code 3, 3 times in 14s (1 of 1 new pod)'],
  ['a server that exits cleanly', pod(crashed(2, { exitCode: 0 })), 0, 'exited with code 0'],
  ['running out of memory', pod(crashed(2, { exitCode: 137, reason: 'OOMKilled' })), 0, 'ran out of memory (OOMKilled'],
  ['an old pod that crashes again', pod(crashed(9), { created: -600 }), 20, '10 times'],
  [
    'crashes from before the deploy',
    pod(crashed(9, { exitCode: 3, finishedAt: at(-5) }), { created: -600 }),
    Infinity,
    '10 times'
  ],
  [
    'a pull from before the deploy',
    pod(waiting('ImagePullBackOff', 'not found'), { created: -600 }),
    Infinity,
    'not found'
  ],
  ['a crashing init container', pod(crashed(2), { init: {} }), 0, 'Init container app'],
  ['a crashing sidecar', pod(crashed(2), { init: { restartPolicy: 'Always' } }), 0, 'Sidecar app'],
  [
    'an eviction',
    pod({}, { status: { phase: 'Failed', reason: 'Evicted', message: 'low on disk' } }),
    Infinity,
    'Evicted'
  ],
  [
    'no node',
    pod({}, { status: { conditions: [condition('PodScheduled', 'False', { message: 'Insufficient cpu' })] } }),
    Infinity,
    'Insufficient cpu'
  ]
])('%s', (_name, troubled, seconds, text) => {
  const verdict = verdictOf(deployment('web'), rolling, { pods: [troubled] })
  expect([patienceFor(verdict), verdict.causes[0].text]).toEqual([seconds, expect.stringContaining(text)])
})

const warning = (reason, message) => ({ reason, message, involvedObject: {} })

test.each([
  ['a probe', pod({ state: { running: {} } }), warning('Unhealthy', 'Readiness probe failed: 404'), '404'],
  [
    'a liveness kill',
    pod(crashed(2, { exitCode: 137 })),
    warning('Unhealthy', 'Liveness probe failed: timeout'),
    'Liveness probe failed'
  ],
  [
    'a volume',
    pod(waiting('ContainerCreating'), { status: { phase: 'Pending' } }),
    warning('FailedMount', 'configmap "x" not found'),
    'configmap "x"'
  ],
  [
    'a bare back-off',
    pod(waiting('ImagePullBackOff', 'Back-off pulling image "app:1"')),
    warning('Failed', 'Failed to pull image "app:1": manifest unknown'),
    'manifest unknown'
  ]
])('events explain %s', (_name, troubled, event, text) => {
  expect(verdictOf(deployment('web'), rolling, { pods: [troubled], warnings: [event] }).causes[0].text).toContain(text)
})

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
])('%s', (_name, manifest, status, scene, state) => {
  expect(new Judge().consider(verdictOf(manifest, status, scene), 0).state).toBe(state)
})

test.each([
  ['a probe needs no time', {}, {}, 0],
  ['no probe needs 5 s', { spec: { containers: [{ name: 'app' }] } }, {}, 5000],
  ['stable-for overrides', {}, { stableForMs: 30_000 }, 30_000],
  ['time before the deploy counts', { created: -20 }, { stableForMs: 30_000 }, 10_000]
])('stability: %s', (_name, options, scene, ms) => {
  expect(verdictOf(deployment('web'), complete, { pods: [pod(serving, options)], ...scene }).hold.ms).toBe(ms)
})

test('a restart starts the stable time anew, and so does a cause that went away', () => {
  const judge = new Judge()
  const after = (restartCount, now) =>
    judge.consider(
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
    judge.consider(verdictOf(deployment('web'), rolling, { pods: [pod(waiting(reason, 'not found'))] }), now).state
  expect([
    pulling('ErrImagePull', 0),
    pulling('ContainerCreating', 1),
    pulling('ErrImagePull', 20_000),
    pulling('ImagePullBackOff', 40_000)
  ]).toEqual(['pending', 'pending', 'pending', 'hopeless'])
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
