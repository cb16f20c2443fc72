import type { ResourceChange } from '../../src/changes/change.ts'
import { parseSteps } from '../../src/inputs/steps.ts'
import { overlay, type Fields, type KubeObject } from '../../src/model/object.ts'
import { buildGraph } from '../../src/plan/graph.ts'
import type { Plan } from '../../src/plan/operation.ts'
import type { Snapshot } from '../../src/plan/snapshot.ts'
import { layOutRollout } from '../../src/rollout/rules/layout.ts'
import { describeShare, podsFor } from '../../src/rollout/rules/shares.ts'
import { planRollout } from '../../src/rollout/rules/plan-rollout.ts'
import type { Participant, RolloutLayout } from '../../src/rollout/rules/rollout.ts'
import { ServingPods } from '../../src/rollout/rules/serving-pods.ts'
import { copyName, weightedRules } from '../../src/rollout/rules/traffic.ts'
import { configMap, deployment, envFrom, job, object, secret, service, statefulSet } from '../support/objects.ts'
import { resourcesOf, targetOf } from '../support/resources.ts'

/** The snapshot of a canary deploy from one set of manifests to another. */
function snapshotOf(before: KubeObject[], after: KubeObject[], steps = '10% 1m'): Snapshot {
  const desired = { ...targetOf(after, 'upgrade'), rollout: { strategy: 'canary', steps: parseSteps(steps, {}) } }
  const standing = new Map(resourcesOf(before).map(({ key, object: live }) => [key, live]))
  const changes = desired.resources.map((resource) => {
    const [live, body] = [standing.get(resource.key), resource.object]
    const action = !live ? 'create' : JSON.stringify(live) === JSON.stringify(body) ? 'none' : 'apply'
    return { resource, live, body, result: body, action, restartedBy: [] }
  })
  const graph = buildGraph(desired, true, [])
  return { desired, changes, graph, history: [{ number: 1 }], deletions: [], earlierCopies: [], removes: true }
}

const layoutOf = (before: KubeObject[], after: KubeObject[], others: KubeObject[] = []): RolloutLayout | undefined =>
  layOutRollout(snapshotOf(before, after), others)

const web = (run: string, options: Fields = {}): KubeObject => deployment('web', { run, ...options })

const labelled = (workload: KubeObject, labels: Fields): KubeObject =>
  overlay(workload, { spec: { template: { metadata: { labels } } } })

const route = (...backendRefs: Fields[]): KubeObject =>
  object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', { spec: { rules: [{ backendRefs }] } })

const copiesOf = (layout: RolloutLayout | undefined): Record<string, KubeObject> =>
  Object.fromEntries(layout?.copies.map(({ id, object: copy }) => [`${id.kind}/${id.name}`, copy]) ?? [])

test.each([
  ['a changed Deployment behind a Service', web('1'), web('2'), true],
  ['an unchanged one', web('1'), web('1'), false],
  ['one that is only scaled', web('1'), web('1', { spec: { replicas: 3 } }), false],
  ['one that has no pods', web('1', { spec: { replicas: 0 } }), web('2'), false],
  ['one that is scaled to zero', web('1'), web('2', { spec: { replicas: 0 } }), false],
  ['one whose versions must not run together', web('1'), web('2', { spec: { strategy: { type: 'Recreate' } } }), false],
  ['one behind no Service', deployment('worker'), deployment('worker', { run: '2' }), false],
  ['a new one', configMap('a'), web('2'), false],
  ['a StatefulSet', statefulSet('web'), statefulSet('web', { run: '2' }), false]
])('taking part: %s', (_name, before, after, takesPart) => {
  expect(layoutOf([before, service('web')], [after, service('web')]) !== undefined).toBe(takesPart)
})

test.each([
  ['targetPort', [{ port: 80 }], [{ port: 80, targetPort: 8080 }]],
  ['ports', [{ port: 80 }], [{ port: 8080 }]],
  ['ports', [{ port: 80 }, { port: 81 }], [{ port: 81 }]],
  [undefined, [{ port: 80 }, { port: 81 }], [{ port: 80 }]],
  [undefined, [{ port: 80 }], [{ port: 80, targetPort: 80 }, { port: 81 }]]
])('a Service is refused for its %s when %j becomes %j', (field, before, after) => {
  const front = route({ name: 'web', port: 80 })
  const layOut = (): unknown =>
    layoutOf([web('1'), service('web', { ports: before }), front], [web('2'), service('web', { ports: after }), front])
  if (field) expect(layOut).toThrow(`because its ${field} would have to differ`)
  else expect(layOut()).toBeDefined()
})

test('no Service selects the new pods, be it of the release or not, and other labels stay', () => {
  const labels = { tier: 'front', team: 'shop' }
  const app = (run: string): KubeObject[] => [labelled(web(run), labels), service('web')]
  const outside = overlay(service('all', { selector: { tier: 'front' } }), { metadata: { namespace: 'ns' } })
  const copies = copiesOf(layoutOf(app('1'), app('2'), [outside]))
  expect(copies['Deployment/web-canary-2'].spec.template.metadata.labels).toMatchObject({
    app: 'web-canary',
    tier: 'front-canary',
    team: 'shop',
    ...copies['Service/web-canary-2'].spec.selector
  })
})

test('a copy reads copies of changed configuration in every place, and shares the rest', () => {
  const options = {
    container: { env: [envFrom('secret', 'keys', 'a')], envFrom: [{ configMapRef: { name: 'same' } }] },
    pod: {
      volumes: [
        { name: 'keys', secret: { secretName: 'keys' } },
        { name: 'all', projected: { sources: [{ configMap: { name: 'pages' } }, { secret: { name: 'keys' } }] } }
      ]
    }
  }
  const app = (a: string): KubeObject[] => [
    ...[web(a, options), service('web', { type: 'NodePort', ports: [{ port: 80, nodePort: 30080 }] })],
    ...[secret('keys', { a }), configMap('pages', { a }), configMap('same'), configMap('unread', { a })]
  ]
  const copies = copiesOf(layoutOf(app('1'), app('2')))
  expect(Object.keys(copies).sort()).toEqual(
    ['ConfigMap/pages', 'Deployment/web', 'Secret/keys', 'Service/web'].map((name) => `${name}-canary-2`)
  )
  const { containers, volumes } = copies['Deployment/web-canary-2'].spec.template.spec
  expect(JSON.stringify([containers[0].env, containers[0].envFrom, volumes]).match(/(keys|pages|same)[\w-]*/g)).toEqual(
    ['keys-canary-2', 'same', 'keys', 'keys-canary-2', 'pages-canary-2', 'keys-canary-2']
  )
  expect(copies['Service/web-canary-2'].spec).toEqual({ ports: [{ port: 80 }], selector: expect.anything() })
})

test('NetworkPolicies go on governing the new pods, and letting them in', () => {
  const policy = (name: string, app: string, from: string): KubeObject =>
    object('networking.k8s.io/v1', 'NetworkPolicy', name, {
      spec: {
        podSelector: { matchLabels: { app } },
        ingress: [{ from: [{ podSelector: { matchLabels: { app: from } } }] }]
      }
    })
  const rest = [service('web'), policy('front', 'web', 'proxy'), policy('back', 'db', 'web'), policy('other', 'a', 'b')]
  const copies = copiesOf(layoutOf([web('1'), ...rest], [web('2'), ...rest]))
  const newPods = copies['Deployment/web-canary-2'].spec.selector
  expect(Object.keys(copies).filter((name) => name.startsWith('NetworkPolicy'))).toHaveLength(2)
  expect(copies['NetworkPolicy/front-web-canary-2'].spec.podSelector).toEqual(newPods)
  expect(copies['NetworkPolicy/back-canary-2'].spec.ingress[0].from).toContainEqual({ podSelector: newPods })
})

test.each([
  [9, false, 10, 1, '10% (1 of 10 pods)'],
  [2, false, 10, 1, '33% (1 of 3 pods)'],
  [4, false, 50, 4, '50% (4 of 8 pods)'],
  [2, false, 99, 8, '80% (8 of 10 pods)'],
  [3, false, 100, 3, '100%'],
  [3, false, 0, 1, '0%'],
  [2, true, 10, 1, '10% (by route weights)'],
  [10, true, 25, 3, '25% (by route weights)']
])('%i pods, with a route: %s, at %i%%', (pods, hasRoute, percent, newPods, share) => {
  const participant = { routes: hasRoute ? [{}] : [], stablePods: pods, fullSize: pods } as Participant
  expect([podsFor(participant, percent), describeShare([participant], percent)]).toEqual([newPods, share])
})

test.each([
  [[{ name: 'web' }], 'web 90, copy 10'],
  [[{ name: 'web', weight: 3 }, { name: 'other' }], 'web 270, copy 30, other 100'],
  [[{ name: 'web', weight: 1_000_000 }], 'web 900000, copy 100000'],
  [[{ name: 'web', weight: 0 }, { name: 'other' }], 'web 0, copy 0, other 100'],
  [[{ name: 'web', namespace: 'far', weight: 1 }], 'web 1'],
  [[{ name: 'web', kind: 'Bucket', weight: 1 }], 'web 1']
])('10%% of %j', (backends, weights) => {
  const [{ backendRefs }] = weightedRules(route(...backends), { web: 'copy' }, 10)
  expect(backendRefs.map(({ name, weight }) => `${name} ${weight}`).join(', ')).toBe(weights)
})

test('long names give different copies, each a valid label', () => {
  const names = ['a', 'b'].map((end) => copyName(`${'x'.repeat(43)}.${'y'.repeat(30)}${end}`, 123))
  expect(new Set(names).size).toBe(2)
  for (const name of names) expect(name).toMatch(/^(?=.{1,63}$)x+-[\da-f]{8}-canary-123$/)
})

describe('the order of a rollout', () => {
  const app = (run: string): KubeObject[] => [
    ...[web(run), service('web'), route({ name: 'web', port: 80 }), statefulSet('queue', { run })],
    ...['before', 'after'].map((phase) => job(phase, run, { notes: { phase } }))
  ]
  function planOf(steps: string): Plan {
    const snapshot = snapshotOf(app('1'), app('2'), steps)
    const layout = layOutRollout(snapshot, [])
    const copyChanges = layout.copies.map((resource) => ({ resource, body: resource.object }) as ResourceChange)
    return planRollout({ ...snapshot, inventory: new Map() }, { ...layout, copyChanges })
  }
  const { operations } = planOf('10% 1m')
  const find = (pattern: RegExp): string => operations.find(({ id, type }) => type !== 'barrier' && pattern.test(id)).id

  test.each([
    [/^start: ready .*before/, /^start: apply .*Deployment.*canary/],
    [/^step 1: ready/, /^step 1: steer .*HTTPRoute/],
    [/^step 1: hold/, /^promote: steer .*Service/],
    [/^promote: steer/, /^drain stable/],
    [/^drain stable/, /^apply .*Deployment/],
    [/^drain stable/, /^apply .*StatefulSet/],
    [/^ready .*Deployment/, /^return: apply .*Service/],
    [/^return traffic/, /^apply .*HTTPRoute/],
    [/^return traffic/, /^apply .*after/],
    [/^drain copies/, /^commit/],
    [/^commit/, /delete .*Deployment.*canary/]
  ])('%s comes before %s', (first, second) => {
    const earlier = new Set([find(second)])
    for (const id of earlier) for (const one of operations.find((other) => other.id === id).after) earlier.add(one)
    expect(earlier).toContain(find(first))
  })

  test('a pause writes nothing that the stable version has', () => {
    const plan = planOf('10%\npause\n50%')
    const applied = plan.operations.flatMap((one) => (one.type === 'apply' ? one.key : []))
    const written = plan.changes.filter(({ resource, action }) => applied.includes(resource.key) && action !== 'none')
    expect(written.map(({ resource }) => resource.id.name)).toEqual(['before', 'web-canary-2', 'web-canary-2'])
  })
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
