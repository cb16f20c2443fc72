import { overlay, type Fields, type KubeObject } from '../../src/model/object.ts'
import { copyName, withConfigCopies } from '../../src/rollout/rules/copies.ts'
import { describeRollout } from '../../src/rollout/rules/describe-rollout.ts'
import { startsOnCopies } from '../../src/rollout/rules/early-changes.ts'
import { findGates } from '../../src/rollout/rules/gates.ts'
import { whyNotHoldable } from '../../src/rollout/rules/holdable.ts'
import { layOutRollout } from '../../src/rollout/rules/layout.ts'
import { planRollout } from '../../src/rollout/rules/plan-rollout.ts'
import { isExposed } from '../../src/rollout/rules/rollout.ts'
import { widened } from '../../src/rollout/rules/widening.ts'
import {
  configMap,
  deployment,
  envFrom,
  job,
  object,
  secret,
  service,
  statefulSet,
  widget
} from '../support/objects.ts'
import { release } from '../support/resources.ts'
import { around, layoutOf, route, snapshotOf, web } from '../support/rollout-snapshots.ts'

const inNamespace = (one: KubeObject): KubeObject => overlay(one, { metadata: { namespace: 'ns' } })

const surging = (maxSurge: unknown): Fields => ({ spec: { strategy: { rollingUpdate: { maxSurge } } } })

test.each([
  ['a changed Deployment behind a Service', web('1'), web('2'), true],
  ['one behind no Service', deployment('worker'), deployment('worker', { run: '2' }), true],
  ['an unchanged one', web('1'), web('1'), false],
  ['one that is only scaled', web('1'), web('1', { spec: { replicas: 3 } }), false],
  ['one that has no pods', web('1', { spec: { replicas: 0 } }), web('2'), false],
  ['one that is scaled to zero', web('1'), web('2', { spec: { replicas: 0 } }), false],
  ['one whose versions must not run together', web('1'), web('2', { spec: { strategy: { type: 'Recreate' } } }), false],
  ['one with maxSurge 0', web('1'), web('2', surging(0)), false],
  ['one with maxSurge 0%', web('1'), web('2', surging('0%')), false],
  ['one that is down', overlay(web('1'), { status: { readyReplicas: 0 } }), web('2'), false],
  ['a new one', configMap('a'), web('2'), false],
  ['a StatefulSet', statefulSet('web'), statefulSet('web', { run: '2' }), false]
])('taking part: %s', (_name, before, after, takesPart) => {
  expect(layoutOf([before, service('web')], [after, service('web')]) !== undefined).toBe(takesPart)
})

test('a Deployment is not held where that would lose a field that someone else has set', () => {
  const [change] = snapshotOf([web('1')], [web('2')]).changes
  const result = overlay(change.body, { spec: { minReadySeconds: 20 } })
  expect(whyNotHoldable({ ...change, result })).toBe('someone else sets its minReadySeconds')
  expect(whyNotHoldable({ ...change, result, body: result })).toBeUndefined()
})

test.each([
  ['a StatefulSet restarts', [statefulSet('db')], [statefulSet('db', { run: '2' })], true],
  ['a Deployment that may not surge restarts', [web('1')], [web('2', surging(0))], true],
  ['a workload is scaled to zero', [web('1')], [web('1', { spec: { replicas: 0 } })], true],
  ['a workload is deleted', [web('1'), configMap('a')], [configMap('a')], true],
  ["an operator's resource changes", [widget('a.test', 'db')], [widget('a.test', 'db', { size: 2 })], true],
  [
    'a workload with no pods changes',
    [web('1', { spec: { replicas: 0 } })],
    [web('2', { spec: { replicas: 0 } })],
    false
  ],
  ['an unread ConfigMap changes', [configMap('a')], [configMap('a', { a: '2' })], false],
  ['a Job runs again', [job('migrate')], [job('migrate', 'echo')], false]
])('with no Deployment taking part, a pause holds or not where %s', (_name, before, after, pauses) => {
  expect(layoutOf(before, after, '10%\npause') !== undefined).toBe(pauses)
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

describe('a Service cannot be pinned', () => {
  const pod = (owner: string): KubeObject =>
    inNamespace(
      object('v1', 'Pod', 'other', {
        metadata: { labels: { app: 'web' }, ownerReferences: [{ kind: owner, name: 'other', uid: 'other' }] },
        spec: { containers: [{ name: 'app' }] }
      })
    )
  const twin = overlay(deployment('twin'), { spec: { template: { metadata: { labels: { app: 'web' } } } } })
  const keda = (spec: Fields): KubeObject =>
    inNamespace(
      object('keda.sh/v1alpha1', 'ScaledObject', 'web', { spec: { scaleTargetRef: { name: 'web' }, ...spec } })
    )
  const peers = service('peers', { selector: { app: 'web' }, publishNotReadyAddresses: true })

  test.each([
    [[], {}, undefined],
    [[twin], {}, 'it also selects Deployment/twin'],
    [[], { pods: [pod('ReplicaSet')] }, 'it also selects Pod/other'],
    [[], { pods: [pod('Job')] }, undefined],
    [[], { services: [inNamespace(service('own', { selector: { app: 'web' } }))] }, "it is not the release's"],
    [[], { services: [inNamespace(peers)] }, undefined],
    [[], { autoscalers: [keda({})] }, 'its pods can be scaled to zero during the pause'],
    [[], { autoscalers: [keda({ minReplicaCount: 1 })] }, undefined]
  ])('case %#', (more, known, reason) => {
    const app = (run: string): KubeObject[] => [web(run), service('web'), ...more]
    const snapshot = snapshotOf(app('1'), app('2'), '10%\npause')
    const rollout = layOutRollout(snapshot, around(known))
    expect(rollout.participants.map(isExposed)).toEqual([reason !== undefined])
    expect(
      describeRollout(release, { ...snapshot, rollout })
        .join()
        .match(/because (.+?)\. /)?.[1]
    ).toBe(reason)
  })
})

test('a renamed Service is pinned under both names', () => {
  const { participants } = layoutOf(
    [web('1'), service('web')],
    [web('2'), service('site', { selector: { app: 'web' } })]
  )
  expect(participants[0].services.map(({ id }) => id.name).sort()).toEqual(['site', 'web'])
})

test('the new pods read copies of changed configuration in every place, and each copy goes with the Deployment', () => {
  const options = {
    container: { env: [envFrom('secret', 'keys', 'a')], envFrom: [{ configMapRef: { name: 'same' } }] },
    pod: {
      volumes: [
        { name: 'keys', secret: { secretName: 'keys' } },
        { name: 'all', projected: { sources: [{ configMap: { name: 'pages' } }, { secret: { name: 'keys' } }] } }
      ]
    }
  }
  const notes = { 'konghq.com/read-timeout': '5', 'external-dns.alpha.kubernetes.io/hostname': 'a.test', wait: 'true' }
  const app = (a: string): KubeObject[] => [
    ...[web(a, options), service('web', { type: 'NodePort', ports: [{ port: 80, nodePort: 30080 }] }, notes)],
    ...[secret('keys', { a }), configMap('pages', { a }), configMap('same'), configMap('unread', { a })]
  ]
  const { copies, configNames, participants } = layoutOf(app('1'), app('2'))
  expect(copies.map(({ id }) => `${id.kind}/${id.name}`).sort()).toEqual(
    ['ConfigMap/pages', 'Secret/keys', 'Service/web'].map((name) => `${name}-canary-2`)
  )
  for (const { object: copy } of copies) expect(copy.metadata.ownerReferences).toMatchObject([{ uid: 'Deployment' }])
  const { containers, volumes } = withConfigCopies(participants[0].change.body, configNames).spec.template.spec
  expect(JSON.stringify([containers[0].env, containers[0].envFrom, volumes]).match(/(keys|pages|same)[\w-]*/g)).toEqual(
    ['keys-canary-2', 'same', 'keys', 'keys-canary-2', 'pages-canary-2', 'keys-canary-2']
  )
  const { spec, metadata } = copies.at(-1).object
  expect([spec.ports, spec.type, metadata.annotations]).toEqual([
    [{ port: 80 }],
    undefined,
    { 'konghq.com/read-timeout': '5' }
  ])
})

test.each([
  ['Deployment', deployment, 'a', true],
  ['StatefulSet', statefulSet, 'a', false],
  ['StatefulSet', statefulSet, 'same', true]
])('a new %s beside changed configuration, case %#', (_kind, make, key, starts) => {
  const reading = (name: string): Fields => ({ container: { env: [envFrom('configMap', 'settings', name)] } })
  const app = (a: string): KubeObject[] => [
    web(a, reading('a')),
    service('web'),
    configMap('settings', { a, same: '1' })
  ]
  const { early } = layoutOf(app('1'), [...app('2'), make('back', reading(key)), service('back')])
  expect([...early].some((one) => /^(Deployment|StatefulSet).*back$/.test(one))).toBe(starts)
})

test('a pre-upgrade hook does not read a copy that waits for it, and a workload that runs is given none', () => {
  const container = { env: [envFrom('configMap', 'settings', 'a')] }
  const app = (a: string): KubeObject[] => [
    ...[web(a, { container, notes: { 'depends-on': 'StatefulSet/db' } }), service('web'), configMap('settings', { a })],
    statefulSet('db', { container }),
    job('hook', a, { container, notes: { 'helm.sh/hook': 'pre-upgrade' } }),
    job('before', a, { container, notes: { phase: 'before' } })
  ]
  const snapshot = snapshotOf(app('1'), app('2'))
  const { operations } = planRollout(snapshot, { ...layOutRollout(snapshot, around()), copyChanges: [] })
  const copiesFor = (name: string): string[] => {
    const change = snapshot.changes.find(({ resource }) => resource.id.name === name)
    const { configNames } = operations.find(({ type, key }) => type === 'applyEarly' && key === change.resource.key)
    return startsOnCopies(change) ? Object.values(configNames) : []
  }
  expect(['hook', 'before', 'db'].map(copiesFor)).toEqual([[], ['settings-canary-2'], []])
})

describe('until promotion', () => {
  const rbac = 'rbac.authorization.k8s.io/v1'
  const role = (...verbs: string[]): KubeObject =>
    object(rbac, 'Role', 'a', { rules: verbs.map((verb) => ({ verbs: [verb] })) })
  const binding = (name: string): KubeObject => object(rbac, 'RoleBinding', 'a', { subjects: [{ kind: 'User', name }] })
  const policy = (app: string, ...ports: number[]): KubeObject =>
    object('networking.k8s.io/v1', 'NetworkPolicy', 'a', {
      spec: { podSelector: { matchLabels: { app } }, ingress: ports.map((port) => ({ ports: [{ port }] })) }
    })

  test.each([
    ['a Role allows both', role('get', 'list'), role('get', 'patch'), role('get', 'patch', 'list')],
    ['a binding has both subjects', binding('a'), binding('b'), { subjects: [{ name: 'b' }, { name: 'a' }] }],
    ['a NetworkPolicy allows both', policy('web', 1), policy('web', 2), policy('web', 2, 1)],
    ['one that governs other pods waits', policy('web', 1), policy('db', 2), undefined],
    ['a new one waits', configMap('a'), policy('web', 1), undefined]
  ])('%s', (_name, before, after, written) => {
    const snapshot = snapshotOf([before, web('1'), service('web')], [after, web('2'), service('web')])
    const [change] = snapshot.changes
    expect(layOutRollout(snapshot, around()).early.has(change.resource.key)).toBe(written !== undefined)
    if (written) expect(widened(change)).toMatchObject(written)
  })
})

test('long names give different copies, each a valid label', () => {
  const names = ['a', 'b'].map((end) => copyName(`${'x'.repeat(43)}.${'y'.repeat(30)}${end}`, 123))
  expect(new Set(names).size).toBe(2)
  for (const name of names) expect(name).toMatch(/^(?=.{1,63}$)x+-[\da-f]{8}-canary-123$/)
})

describe('the order of a rollout', () => {
  const budget = object('policy/v1', 'PodDisruptionBudget', 'web', {
    spec: { selector: { matchLabels: { app: 'web' } } }
  })
  const app = (run: string): KubeObject[] => [
    ...[web(run), service('web'), route({ name: 'web', port: 80 }), budget],
    ...[deployment('worker', { run }), statefulSet('queue', { run })],
    ...['before', 'after'].map((phase) => job(phase, run, { notes: { phase } }))
  ]
  function planOf(steps: string) {
    const snapshot = snapshotOf(app('1'), app('2'), steps)
    const layout = layOutRollout(snapshot, around())
    const copyChanges = layout.copies.map((resource) => ({ resource, body: resource.object }))
    return planRollout(snapshot, { ...layout, copyChanges })
  }
  const { operations } = planOf('0% 1s\n10% 1m')
  const find = (pattern: RegExp): string => operations.find(({ id, type }) => type !== 'barrier' && pattern.test(id)).id

  test.each([
    [/^start: ready Deployment.*web/, /^start: steer PodDisruptionBudget/],
    [/^start: ready .*before/, /^start: apply Deployment.*web/],
    [/^start: ready Deployment.*web/, /^start: apply Service.*canary/],
    [/^step 1: wait/, /: apply Deployment.*worker/],
    [/^step 2: shift .*web/, /^step 2: steer PodDisruptionBudget/],
    [/^step 2: ready .*web/, /^step 2: weigh/],
    [/^step 2: wait/, /^promote: switch/],
    [/^promote: switch/, /^promote: end steering/],
    [/^promote: end steering/, /^apply Deployment.*web/],
    [/^promote: end steering/, /^apply StatefulSet/],
    [/^ready Deployment.*web/, /^apply .*after/],
    [/^commit/, /delete Service.*canary/]
  ])('%s comes before %s', (first, second) => {
    const earlier = new Set([find(second)])
    for (const id of earlier) for (const one of operations.find((other) => other.id === id).after) earlier.add(one)
    expect(earlier).toContain(find(first))
  })

  test.each([
    ['pause\n50%', ['before', 'web', 'web-canary-2']],
    ['10%\npause', ['before', 'web', 'web-canary-2', 'worker']]
  ])('%j writes only %j before the pause', (steps, names) => {
    const plan = planOf(steps)
    const writes = plan.operations.filter((one) => 'mayBecome' in one || one.type === 'exposeNewVersion')
    const written = plan.changes.filter(
      ({ resource, action }) => action !== 'none' && writes.some(({ key }) => key === resource.key)
    )
    expect(written.map(({ resource }) => resource.id.name).sort()).toEqual(names)
    expect(writes.map(({ type }) => type)).not.toContain('apply')
  })
})

describe("a rolling deploy's first pod", () => {
  const check = { test: { type: 'http' }, request: { service: { namespace: 'ns', name: 'web' }, path: '/' } }

  test.each([
    ['a check of its Service', check, web('2'), true],
    ['a check with gate: false', { ...check, gate: false }, web('2'), false],
    ['a check of a URL', { ...check, request: { url: 'https://shop.test' } }, web('2'), false],
    ['a query', { ...check, test: { type: 'prometheus' } }, web('2'), false],
    ['a check of another Service', overlay(check, { request: { service: { name: 'api' } } }), web('2'), false],
    ['maxSurge 0', check, web('2', surging(0)), false],
    ['wait: "false"', check, web('2', { notes: { wait: 'false' } }), false],
    ['no new template', check, web('1'), false]
  ])('with %s', (_name, given, after, isGated) => {
    const snapshot = snapshotOf([web('1'), service('web')], [after, service('web')])
    const desired = { ...snapshot.desired, rollout: undefined, checks: [given] }
    expect(findGates({ ...snapshot, desired }, around())).toHaveLength(Number(isGated))
    expect(findGates({ ...snapshot, desired: { ...desired, restores: {} } }, around())).toEqual([])
  })
})
