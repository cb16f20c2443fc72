// What stands in the way of a write, and what is done about it.
import { mustCreateNamespace } from '../../src/changes/namespace.ts'
import { nodePortHolder, withNodePortMoves } from '../../src/changes/node-ports.ts'
import { checkOwnership } from '../../src/changes/ownership.ts'
import { keptAsItIs, withLiveValues } from '../../src/changes/partial-restore.ts'
import { decideReplace } from '../../src/changes/replace.ts'
import { ApiError } from '../../src/kube/api-error.ts'
import { whyDryRunIsInconclusive } from '../../src/preflight/dry-run.ts'
import { annotated, changeOf, hook, liveOf, resourceOf, untagged, withMeta } from '../support/decisions.ts'
import {
  claim,
  configMap,
  deployment,
  envFrom,
  keep,
  object,
  secret,
  service,
  statefulSet
} from '../support/objects.ts'
import { release, resourcesOf } from '../support/resources.ts'

/** The result, or the message of the refusal. */
function attempt(decide) {
  try {
    return decide()
  } catch (error) {
    return error.message
  }
}
const orMatching = (expected) => (expected instanceof RegExp ? expect.stringMatching(expected) : expected)

const config = configMap('a')
const inMode = (mode) => configMap('a', {}, { mode })
const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'reader')
const home = (notes = {}) => object('v1', 'Namespace', 'ns', {}, notes)
const hookConfig = configMap('a', {}, hook('pre-install'))
const elsewhere = withMeta(config, { namespace: 'third' })
const blog = { name: 'blog', namespace: 'ns' }
const namesake = { name: 'shop', namespace: 'default' }
const adopt = { mayAdopt: true }
const ownedBy = (controller) =>
  withMeta(untagged(config), { ownerReferences: [{ kind: 'Widget', name: 'w', controller }] })

test.each([
  ['our own', config, liveOf(config), {}, undefined],
  ["nobody's", config, untagged(config), {}, /no release owns it/],
  ["nobody's, with adopt", config, untagged(config), adopt, undefined],
  ["a controller's, with adopt", config, ownedBy(true), adopt, /controlled by Widget\/w/],
  ['one with an owner that is no controller', config, ownedBy(false), adopt, undefined],
  ["another release's, with adopt", config, liveOf(config, blog), adopt, /belongs to release blog/],
  ["another release's, as external", inMode('external'), liveOf(config, blog), { isPreview: true }, undefined],
  ["another release's, as create-only", inMode('create-only'), liveOf(config, blog), { isPreview: true }, undefined],
  ["another release's, as a patch", inMode('patch'), liveOf(config, blog), {}, undefined],
  ["another release's, as a preview's patch", inMode('patch'), liveOf(config, blog), { isPreview: true }, /A preview/],
  ["nobody's, as a preview's patch", inMode('patch'), untagged(config), { isPreview: true }, undefined],
  ["a namesake's", config, liveOf(config, namesake), {}, /set adopt: true once/],
  ["a namesake's, with adopt", config, liveOf(config, namesake), adopt, undefined],
  ["a namesake's Namespace, which is ours", home(), liveOf(home(), namesake), adopt, undefined],
  ["a namesake's, for a preview", config, liveOf(config, namesake), { ...adopt, isPreview: true }, /into its name/],
  ["a namesake's, in a third namespace", elsewhere, liveOf(elsewhere, namesake), adopt, /Rename it/],
  ["a namesake's, of the whole cluster", role, liveOf(role, namesake), adopt, /Rename it/],
  ['the same, when the whole history moves', role, liveOf(role, namesake), { succeeds: namesake }, undefined],
  ["Helm's hook, which the history lists", hookConfig, untagged(hookConfig), { isInHistory: true }, undefined],
  ["Helm's hook, which it does not", hookConfig, untagged(hookConfig), {}, /no release owns it/],
  ["one that only has our hook's name", hookConfig, untagged(config), { isInHistory: true }, /no release owns it/]
])('writing an object: %s', (_name, manifest, live, { isInHistory = false, ...more }, refusal) => {
  const claimant = { release, mayAdopt: false, isPreview: false, ...more }
  expect(attempt(() => checkOwnership(resourceOf(manifest), live, isInHistory, claimant))).toEqual(orMatching(refusal))
})

const notes = { replace: 'true' }
const frozen = { ...configMap('a', {}, notes), immutable: true }
const userOf = (name) => untagged(deployment('web', { container: { env: [envFrom('configMap', name, 'a')] } }))
const onceAllowed = annotated(liveOf(service('web')), { 'kube-release/replace': 'true' })
const replace = (manifest, { live = liveOf(manifest), isAutoscaled = false, ...facts }) =>
  decideReplace(changeOf(manifest, { action: 'apply', isAutoscaled }), live, {
    fields: ['spec.x'],
    users: [],
    isRollback: false,
    ...facts
  })

test.each([
  ['without the annotation', service('web'), {}, /^spec.x cannot be changed in place.*kube-release\/replace/],
  ['with the annotation', service('web', {}, notes), {}, 'replace'],
  ['of a hook', service('web', {}, hook('pre-install')), {}, 'replace'],
  ['that only the live object allows', service('web'), { live: onceAllowed }, /set the annotation/],
  ['that the live object allows, in a rollback', service('web'), { live: onceAllowed, isRollback: true }, 'replace'],
  ['that nothing allows, in a rollback', service('web'), { isRollback: true }, /set the annotation/],
  ['that a guard is against', claim('data', {}, notes), { whyKept: 'it holds data' }, /because it holds data/],
  ['of an immutable ConfigMap in use', frozen, { users: [userOf('a')] }, /Deployment\/web uses it.*new name/],
  ['of an immutable ConfigMap that is not', frozen, { users: [userOf('b')] }, 'replace'],
  ['of a mutable ConfigMap in use', configMap('a', {}, notes), { users: [userOf('a')] }, 'replace']
])('a replace %s', (_name, manifest, facts, expected) => {
  expect(attempt(() => replace(manifest, facts).action)).toEqual(orMatching(expected))
})

const setWith = (volumes, spec = {}) =>
  statefulSet('db', { notes, spec: { volumeClaimTemplates: volumes.map((name) => ({ metadata: { name } })), ...spec } })
const live = liveOf(setWith(['data']))
const reselected = setWith(['data'], { selector: { matchLabels: { app: 'new' } } })

test.each([
  ['a Service', service('web', {}, notes), {}, false, []],
  ['a Deployment', deployment('web', { notes }), {}, false, ['all its pods are terminated at once']],
  ['a StatefulSet', setWith(['data']), { live }, true, ['its pods stay']],
  ['a StatefulSet that loses a volume', setWith([]), { live }, true, ['its pods stay']],
  [
    'a StatefulSet that gains a volume',
    setWith(['data', 'logs']),
    { live },
    false,
    ['all its pods are terminated at once']
  ],
  ['a StatefulSet with a new selector', reselected, { live }, false, ['all its pods are terminated at once']],
  [
    'a StatefulSet with a new Service',
    setWith(['data']),
    { live, fields: ['spec.serviceName'] },
    true,
    ['its pods stay, and keep their DNS names until they restart']
  ]
])('the pods in a replace of %s', (_name, manifest, facts, keepsPods, details) => {
  expect(replace(manifest, facts)).toMatchObject({ outcome: 'replaced', keepsPods, details })
})

test.each([
  [true, 7],
  [false, 2]
])('a replaced workload, autoscaled: %s, starts with %d pods', (isAutoscaled, replicas) => {
  const scaled = (count) => deployment('web', { notes, spec: { replicas: count } })
  expect(replace(scaled(2), { live: liveOf(scaled(7)), isAutoscaled }).body.spec.replicas).toBe(replicas)
})

test.each([
  ['present', [home()], true, false],
  ['unknown', [home()], true, false],
  ['missing', [], true, true],
  ['terminating', [], true, true],
  ['missing', [home()], false, true],
  ['missing', [home({ mode: 'create-only' })], false, true],
  ['missing', [home({ mode: 'create-or-patch' })], false, true],
  ['missing', [home({ mode: 'external' })], false, /does not exist/],
  ['missing', [home({ mode: 'patch' })], false, /does not exist/],
  ['missing', [object('v1', 'Namespace', 'other')], false, /does not exist/],
  ['terminating', [], false, /is being deleted/]
])('creating a namespace that is %s (%#)', (condition, manifests, isAsked, expected) => {
  expect(attempt(() => mustCreateNamespace('ns', condition, resourcesOf(manifests), isAsked))).toEqual(
    orMatching(expected)
  )
})

const exposed = (nodePort, more = {}) => service('old', { type: 'NodePort', ports: [{ port: 80, nodePort }] }, more)
const writtenBy = (fields) =>
  withMeta(liveOf(exposed(30080)), {
    managedFields: [{ fieldsV1: { 'f:spec': { 'f:ports': { 'k:{"port":80}': fields } } } }]
  })
const chosen = writtenBy({ 'f:port': {} })
const asked = writtenBy({ 'f:port': {}, 'f:nodePort': {} })

test.each([
  ['has another port', liveOf(exposed(30081)), [], undefined],
  ['leaves the manifests', chosen, [], 'old'],
  ['leaves, but is marked keep', liveOf(exposed(30080, keep)), [], undefined],
  ['still declares the port', asked, [exposed(30080)], undefined],
  ['is given another', chosen, [exposed(30081)], 'old'],
  ['becomes a ClusterIP', chosen, [service('old')], 'old'],
  ['no longer asks for it', asked, [exposed(undefined)], 'old'],
  ['got it from the server', chosen, [exposed(undefined)], /Service\/old has node port 30080/]
])('taking a node port from a Service that %s', (_name, holder, manifests, expected) => {
  expect(attempt(() => nodePortHolder(30080, [holder], resourcesOf(manifests))?.name)).toEqual(orMatching(expected))
})

test.each([
  ['none', 'apply'],
  ['replace', 'replace']
])('a Service that gives a node port up: %s becomes %s', (action, becomes) => {
  const [giver, bystander] = [changeOf(service('old'), { action }), changeOf(service('other'))]
  const taker = changeOf(service('new'), { takesNodePorts: [{ service: giver.resource.id, port: 30080 }] })
  expect(withNodePortMoves([giver, taker, bystander])).toEqual([
    { ...giver, action: becomes, outcome: 'updated', details: ['gives node port 30080 up to Service/new'] },
    taker,
    bystander
  ])
})

const sized = (storage, spec = {}) => claim('data', { resources: { requests: { storage } }, ...spec })
const size = 'spec.resources.requests.storage'

test.each([
  ['a size that has grown', sized('1Mi', { a: 1 }), sized('2Mi'), [size], sized('2Mi', { a: 1 })],
  ['two fields', sized('1Mi', { a: 1 }), sized('2Mi', { a: 2 }), [size, 'spec.a'], sized('2Mi', { a: 2 })],
  ['a field that is gone', sized('1Mi', { a: 1 }), sized('2Mi'), ['spec.a'], sized('1Mi')],
  ['a field whose parent the revision lacks', sized('1Mi'), sized('2Mi', { a: { b: 1 } }), ['spec.a.b'], sized('1Mi')],
  [
    "a Secret's data",
    secret('key', { a: 'old' }),
    { data: { a: btoa('new') } },
    ['data'],
    object('v1', 'Secret', 'key', { data: { a: btoa('new') } })
  ]
])('a rollback keeps %s', (_name, manifest, found, fields, expected) => {
  const before = structuredClone(manifest)
  expect(withLiveValues(manifest, found, fields)).toEqual(expected)
  expect(manifest).toEqual(before)
})

test('a rollback holds an object that cannot go back as it was written, and does not write it', () => {
  const found = withMeta(liveOf(configMap('a', { a: 'now', added: 'default' })), {
    managedFields: [{ fieldsV1: { 'f:data': { 'f:a': {} } } }]
  })
  const change = keptAsItIs(resourceOf(config), found)
  expect(change).toMatchObject({ action: 'none', isSkipped: true, result: found, details: ['not restored'] })
  expect(change.body).toEqual({ ...config, metadata: { name: 'a', namespace: 'ns' }, data: { a: 'now' } })
})

const answer = (status, message) => new ApiError(status, { message })
const denied = answer(403, 'User "ci" cannot create resource "widgets": role not found')
const noAccount = answer(403, 'serviceaccount "app" not found')
const invalid = answer(422, 'spec.size: not found')

test.each([
  ['a missing namespace that is to come', answer(404, 'not found'), 'isNamespaceComing', /namespace/],
  ['a denial in a namespace that is to come', denied, 'isNamespaceComing', /namespace/],
  ['an invalid object in such a namespace', invalid, 'isNamespaceComing', undefined],
  ['a missing namespace', answer(404, 'not found'), 'nothing', undefined],
  ['an invalid object whose CRD changes', invalid, 'isCrdChanging', /CRD/],
  ['a denial where the CRD changes', denied, 'isCrdChanging', undefined],
  ['a missing account that is to come', noAccount, 'usesSomethingNew', /something that it uses/],
  ['a missing class that is to come', answer(403, 'no PriorityClass was found'), 'usesSomethingNew', /something/],
  ['a missing account', noAccount, 'nothing', undefined],
  ['a denial beside something new', denied, 'usesSomethingNew', undefined],
  ['a quota beside something new', answer(403, 'exceeded quota'), 'usesSomethingNew', undefined],
  ['an invalid object beside something new', invalid, 'usesSomethingNew', undefined],
  ['a webhook that is down', answer(500, 'failed calling webhook "a"'), 'nothing', /does not answer/],
  ['a webhook with side effects', answer(400, 'webhook "a" does not support dry run'), 'nothing', /dry runs/],
  ['a webhook that refuses', answer(400, 'webhook "a" denied the request'), 'nothing', undefined],
  ['an error that is no answer', new Error('does not support dry run'), 'isCrdChanging', undefined]
])('a failed dry run: %s', (_name, error, pending, why) => {
  expect(whyDryRunIsInconclusive(error, { [pending]: true })).toEqual(orMatching(why))
})
