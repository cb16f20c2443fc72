import { assess } from '../../src/health/assess.ts'
import { resourcesOf } from './resources.ts'

const startedAt = Date.parse('2030-01-01T00:00:00Z')
export const at = (seconds) => new Date(startedAt + seconds * 1000).toISOString()
export const condition = (type, status, more = {}) => ({ type, status, ...more })

export function verdictOf(manifest, status, { pods = [], warnings = [], claimEvents = [], added, ...more } = {}) {
  const [{ object: declared, directives }] = resourcesOf([manifest])
  const live = {
    ...declared,
    metadata: { ...declared.metadata, uid: 'owner', generation: 2 },
    spec: { ...declared.spec, ...added },
    status
  }
  const sets = [
    { ...live, metadata: { name: 'new', uid: 'new' } },
    { metadata: { name: 'old', uid: 'old' }, spec: {} }
  ]
  const podsOf = ({ metadata }) =>
    pods?.filter((one) => metadata.uid === 'owner' || one.metadata.ownerReferences[0].uid === metadata.uid)
  return assess(live, directives, {
    startedAt,
    isFresh: true,
    declared,
    podsOf,
    replicaSetsOf: () => sets,
    warningsOf: () => warnings,
    pvcEventsOf: () => claimEvents,
    ...more
  })
}

export function pod(container, { name = 'web-0', set = 'new', created = 1, status = {}, spec = {}, init } = {}) {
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

export const serving = { ready: true, state: { running: {} } }
export const waiting = (reason, message = '') => ({ state: { waiting: { reason, message } } })
export const crashed = (restartCount, terminated = { exitCode: 3 }) => ({
  restartCount,
  ...waiting('CrashLoopBackOff'),
  lastState: { terminated: { finishedAt: at(15), ...terminated } }
})
export const rolling = { observedGeneration: 2, replicas: 1, updatedReplicas: 1 }
export const complete = { ...rolling, availableReplicas: 1 }

/** For a custom resource that this run has just changed, given whole. */
export const customVerdictOf = (live, context = {}) =>
  assess({ metadata: {}, ...live }, {}, { startedAt, isFresh: true, ...context })
