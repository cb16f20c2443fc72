import { parseSteps } from '../../src/inputs/steps.ts'
import { buildGraph } from '../../src/plan/graph.ts'
import { layOutRollout } from '../../src/rollout/rules/layout.ts'
import { planRollout } from '../../src/rollout/rules/plan-rollout.ts'
import { configMap, deployment, envFrom, job, object, secret, service, statefulSet } from '../support/objects.ts'
import { resourcesOf, targetOf } from '../support/resources.ts'

// The cluster tests take each story through one front and one strategy. These show that the others do the same.

const fronts = {
  Ingress: object('networking.k8s.io/v1', 'Ingress', 'web', {
    spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } }
  }),
  HTTPRoute: object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', {
    spec: { rules: [{ backendRefs: [{ name: 'web', port: 80 }] }] }
  })
}

const container = { env: [envFrom('configMap', 'settings', 'a'), envFrom('secret', 'keys', 'b')] }

const app = (front, age) => [
  ...[configMap('settings', { a: age }), secret('keys', { b: age }), service('web'), fronts[front]],
  deployment('web', { run: age, container, spec: { replicas: 2 } }),
  ...[deployment('worker', { run: age }), statefulSet('queue', { run: age })],
  ...['before', 'after'].map((phase) => job(phase, age, { container, notes: { phase } }))
]

function planOf(front, strategy, steps) {
  const desired = { ...targetOf(app(front, 'new'), 'upgrade'), rollout: { strategy, steps: parseSteps(steps, {}) } }
  const standing = new Map(resourcesOf(app(front, 'old')).map(({ key, object: live }) => [key, live]))
  const changes = desired.resources.map((resource) => {
    const [live, body] = [standing.get(resource.key), resource.object]
    const action = JSON.stringify(live) === JSON.stringify(body) ? 'none' : 'apply'
    return { resource, live, body, result: body, action, restartedBy: [] }
  })
  const graph = buildGraph(desired, true, [])
  const snapshot = {
    desired,
    changes,
    graph,
    history: [{ number: 1 }],
    inventory: new Map(),
    deletions: [],
    earlierCopies: [],
    removes: true
  }
  const layout = layOutRollout(snapshot, [])
  const copyChanges = layout.copies.map((resource) => ({ resource, body: resource.object }))
  return planRollout(snapshot, { ...layout, copyChanges })
}

describe.each(Object.keys(fronts))('behind an %s', (front) => {
  test('only copies and the Job that goes before are written until promotion, and that Job reads the copies', () => {
    const { operations, changes } = planOf(front, 'canary', '50%\npause')
    const applies = operations.filter(({ type }) => type === 'apply')
    const written = changes.filter(
      ({ resource, action }) => action !== 'none' && applies.some(({ key }) => key === resource.key)
    )
    expect(written.map(({ resource: { id } }) => `${id.kind}/${id.name}`).sort()).toEqual([
      'ConfigMap/settings-canary-2',
      'Deployment/web-canary-2',
      'Job/before',
      'Secret/keys-canary-2',
      'Service/web-canary-2'
    ])
    const { configNames } = applies.find(({ key }) => key.endsWith('before'))
    expect(Object.values(configNames)).toEqual(['settings-canary-2', 'keys-canary-2'])
  })

  test.each(['100% 1s', '100%\npause'])('blue-green with %j does what a canary does with these steps', (steps) => {
    const [blueGreen, canary] = ['blue-green', 'canary'].map((strategy) => {
      const { operations, changes, onFailure } = planOf(front, strategy, steps)
      // A pause stores the strategy's name.
      return [operations.map((one) => ({ ...one, desired: undefined })), changes, onFailure]
    })
    expect(blueGreen).toEqual(canary)
  })
})
