import { VerdictTimer } from '../../src/health/verdict-timer.ts'
import { at, condition, crashed, pod, rolling, serving, verdictOf, waiting } from '../support/health.ts'
import { deployment } from '../support/objects.ts'

/** Seconds until the same verdict counts as hopeless. */
function patienceFor(verdict) {
  const timer = new VerdictTimer()
  return [0, 10, 20, 3600].find((seconds) => timer.consider(verdict, seconds * 1000).state === 'hopeless') ?? Infinity
}

const gated = (...conditions) =>
  pod(serving, { spec: { readinessGates: [{ conditionType: 'lb/healthy' }] }, status: { conditions } })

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
    'a readiness gate that nobody sets',
    gated(),
    Infinity,
    'readiness gate is not met: no controller has set lb/healthy'
  ],
  [
    'a readiness gate that is false',
    gated(condition('lb/healthy', 'False', { message: 'draining' })),
    Infinity,
    'lb/healthy is False: draining'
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

test('a denied image is borne for as long as its pull secret may still arrive', () => {
  const warnings = [warning('FailedToRetrieveImagePullSecret', 'Unable to retrieve some image pull secrets (pull); …')]
  const verdict = verdictOf(deployment('web'), rolling, { pods: [pod(waiting('ErrImagePull', 'denied'))], warnings })
  expect([patienceFor(verdict), verdict.causes[0].text]).toEqual([Infinity, expect.stringContaining('secret pull')])
})

test('a full quota is hopeless, unless an old pod has left it since: the controller is slow to try again', () => {
  const warnings = [{ reason: 'FailedCreate', message: 'pods "web-1" is forbidden: exceeded quota: pods' }]
  const old = pod(serving, { set: 'old' })
  const leaving = { ...old, metadata: { ...old.metadata, deletionTimestamp: at(30) } }
  const statesWith = (...moments) => {
    const timer = new VerdictTimer()
    return moments.map(
      (pods, index) => timer.consider(verdictOf(deployment('web'), rolling, { pods, warnings }), index * 30_000).state
    )
  }
  expect(statesWith([old], [old])).toEqual(['pending', 'hopeless'])
  expect(statesWith([leaving], [leaving], [], [])).toEqual(['pending', 'pending', 'pending', 'pending'])
})
