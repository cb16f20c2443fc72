import { withKeptNodePorts } from '../../src/changes/kept-node-ports.ts'
import { hasPredecessors, holdsReplicasAlone, withFieldsTakenOver } from '../../src/changes/managers.ts'
import { predictedApply } from '../../src/changes/predicted-apply.ts'
import { isMountedIn, rekeyedItems } from '../../src/changes/rekeyed-items.ts'
import { foreignItems } from '../../src/changes/strays.ts'
import { follow } from '../../src/changes/field-sets.ts'
import { object } from '../support/objects.ts'

const keysByList = { ports: ['port', 'protocol'], mounts: ['mountPath'] }

/** The fieldsV1 of whoever wrote this value. */
function claimsOf(value, field) {
  if (typeof value !== 'object') return {}
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [`f:${key}`, claimsOf(item, key)]))
  const keysOf = (item) => JSON.stringify({ protocol: 'TCP', ...item }, keysByList[field] ?? ['name'])
  return Object.fromEntries(value.map((item) => [`k:${keysOf(item)}`, { '.': {}, ...claimsOf(item) }]))
}

const entry = (manager, operation, spec) => ({ manager, operation, fieldsV1: claimsOf({ spec }) })
const ours = (spec) => entry('helm', 'Apply', spec)
const edit = (spec) => entry('kubectl-edit', 'Update', spec)
const withSpec = (spec, ...managedFields) => object('v1', 'Service', 'web', { spec, metadata: { managedFields } })

const mount = (name, mountPath, more) => ({ name, mountPath, ...more })
const [a, b, c] = ['A', 'B', 'C'].map((name) => ({ name, value: 'on' }))
const app = { name: 'app', image: 'app:1', args: 'x' }

// An item of the live list that is not one of the deployed ones was written by hand.
test.each([
  ['a moved mount', 'mounts', [mount('d', '/a')], [mount('d', '/b')], [0]],
  ['a moved mount with another edit', 'mounts', [mount('d', '/a', { readOnly: true })], [mount('d', '/b')], [0]],
  ['a second mount of a volume', 'mounts', [mount('d', '/a')], [mount('d', '/a'), mount('d', '/b')], []],
  ['a mount of another volume', 'mounts', [mount('d', '/a')], [mount('e', '/b')], []],
  [
    'the likelier of two mounts',
    'mounts',
    [mount('d', '/a', { subPath: 'a' })],
    [mount('d', '/b', { subPath: 'b' }), mount('d', '/c', { subPath: 'a' })],
    [1]
  ],
  ['a port without a name', 'ports', [{ port: 80 }], [{ port: 81 }], [0]],
  ['a protocol', 'ports', [{ port: 80 }], [{ port: 80, protocol: 'UDP' }], [0]],
  ['a named port in place of one without', 'ports', [{ port: 80 }], [{ port: 90, name: 'debug' }], []],
  ['a renamed variable', 'env', [a, b], [c, b], [0]],
  ['a variable of the same value elsewhere', 'env', [a, b], [b, c], []],
  ['a variable of another value', 'env', [a], [{ name: 'C', value: 'off' }], []],
  ['a renamed container with other arguments', 'containers', [app], [{ ...app, name: 'b', args: 'y' }], [0]],
  ['another container', 'containers', [app], [{ name: 'b', image: 'b:1' }], []]
])('edited keys: %s', (_name, list, deployed, found, expected) => {
  const byHand = found.filter((item) => !deployed.some((one) => JSON.stringify(one) === JSON.stringify(item)))
  const manifest = withSpec({ [list]: deployed })
  const live = withSpec({ [list]: found }, edit({ [list]: byHand }))
  const rekeyed = rekeyedItems(foreignItems(live, manifest), live, [manifest])
  expect(rekeyed.map(({ steps }) => found.indexOf(follow(live, steps)))).toEqual(expected)
})

test.each([
  ['the manifest has only now got the like of it', edit({ env: [c] }), [], [a]],
  ['the manifest now declares it', edit({ env: [c] }), [a], [c]],
  ['it was applied', entry('operator', 'Apply', { env: [c] }), [a], [a]],
  ['a webhook added it', ours({}), [a], [a]]
])('an item stays where %s', (_name, owner, deployed, declared) => {
  const live = withSpec({ env: [c] }, owner)
  expect(rekeyedItems(foreignItems(live, withSpec({ env: declared })), live, [withSpec({ env: deployed })])).toEqual([])
})

test('a volume is needed while a container mounts it', () => {
  const pod = object('v1', 'Pod', 'web', { spec: { containers: [{ name: 'app', volumeMounts: [mount('d', '/a')] }] } })
  const volume = (name) => ({ steps: ['f:spec', 'f:volumes', `k:{"name":"${name}"}`] })
  expect([isMountedIn(pod, volume('d')), isMountedIn(pod, volume('e'))]).toEqual([true, false])
})

test("a predicted apply drops our old fields and the strays, and keeps others' and the server's", () => {
  const [https, edited, metrics] = [{ port: 443 }, { port: 81 }, { port: 90 }]
  const live = withSpec(
    { defaults: { a: 1, b: 1 }, old: 1, theirs: 1, ports: [edited, { ...https, nodePort: 1 }, { port: 8 }, metrics] },
    ours({ old: 1, ports: [https, { port: 8 }] }),
    edit({ theirs: 1, ports: [edited, metrics] })
  )
  const body = withSpec({ defaults: { a: 2 }, ports: [{ port: 80 }, https] })
  expect(predictedApply(live, body, foreignItems(live, body).slice(0, 1)).spec).toEqual({
    $patch: 'replace',
    defaults: { a: 2, b: 1 },
    old: null,
    theirs: 1,
    ports: [{ port: 80 }, { ...https, nodePort: 1 }, metrics]
  })
})

test('a stray becomes ours alone', () => {
  const live = withSpec({ env: [a, b, c] }, ours({ env: [a] }), edit({ env: [b, c] }))
  const [{ steps }] = foreignItems(live, withSpec({ env: [a] }))
  expect(withFieldsTakenOver(live, [steps])).toEqual([ours({ env: [a, b] }), edit({ env: [c] })])
})

test('a kubectl apply before ours is taken over, and one after it keeps only what it added', () => {
  const kubectl = (spec) => entry('kubectl', 'Apply', spec)
  const applied = { replicas: 1, env: [a, b] }
  expect(withFieldsTakenOver(withSpec(applied, kubectl(applied)), [])).toEqual([ours(applied)])
  const live = withSpec(applied, ours({ replicas: 1, env: [a] }), kubectl(applied))
  const after = withFieldsTakenOver(live, [])
  expect(after).toEqual([ours({ replicas: 1, env: [a] }), kubectl({ env: [b] })])
  expect([hasPredecessors(live), holdsReplicasAlone(live), hasPredecessors(withSpec(applied, ...after))]).toEqual([
    true,
    true,
    false
  ])
})

const port = (name, number, nodePort, protocol) => ({
  name,
  port: number,
  ...(nodePort && { nodePort }),
  ...(protocol && { protocol })
})

test.each([
  ['the server finds by name', [port('a', 80)], [], [port('a', 81, 1)], [undefined]],
  ['was renamed too', [port('a', 80)], [], [port('b', 81, 1)], [1]],
  ['another port has the number of', [port('a', 80)], [], [port('a', 81, 1), port('b', 80, 2)], [1]],
  ['another port has the name of', [port('a', 80)], [port('b', 80, 1)], [port('a', 81, 2)], [undefined]],
  ['the manifest gives', [port('a', 80, 5)], [], [port('b', 81, 1)], [5]],
  [
    'TCP and UDP share',
    [port('a', 53), port('b', 53, undefined, 'UDP')],
    [port('a', 53, 1)],
    [port('b', 54, 1, 'UDP')],
    [undefined, 1]
  ]
])('the node port that is sent for one that %s', (_name, declared, intact, edited, expected) => {
  const applied = intact.map((one) => port(one.name, one.port))
  const live = withSpec({ ports: [...intact, ...edited] }, ours({ ports: applied }), edit({ ports: edited }))
  const body = withSpec({ type: 'NodePort', ports: declared })
  const { ports } = withKeptNodePorts(body, live, foreignItems(live, body)).spec
  expect(ports.map(({ nodePort }) => nodePort)).toEqual(expected)
})
