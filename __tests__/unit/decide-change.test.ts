import { afterDryRun, decideChange, possibleActions } from '../../src/changes/decide-change.ts'
import { fingerprintOf } from '../../src/changes/diff.ts'
import { defer, knownLater } from '../../src/manifest/deferred.ts'
import { parseObjectName } from '../../src/model/identity.ts'
import { annotated, changeOf, entryOf, leaving, liveOf, resourceOf, untagged, withMeta } from '../support/decisions.ts'
import { configMap, deployment, job, secret } from '../support/objects.ts'
import { release } from '../support/resources.ts'

function decide(manifest, { isConfigOpen = false, mayAdopt = false, ...facts } = {}) {
  const inputs = { target: () => undefined, config: new Map(), isConfigOpen }
  const claimant = { release, mayAdopt, isPreview: false }
  return decideChange(resourceOf(manifest), {
    release,
    hashKey: 'key',
    isAutoscaled: false,
    inputs,
    claimant,
    ...facts
  })
}

/** The cluster and the history as a deploy of this manifest has left them. */
function deployed(manifest) {
  const { body, hash } = decide(manifest).change
  const found = withMeta(body, { uid: 'first' })
  return { found, entry: entryOf(manifest, { hash, fingerprint: fingerprintOf(found) }) }
}

const config = configMap('a')
const changed = configMap('a', { a: '2' })
const inMode = (mode) => configMap('a', { a: '2' }, { mode })
const theirs = { found: untagged(config) }
const ours = deployed(config)
const migrate = job('migrate')
const ran = deployed(migrate)
const ended = (found, type) => ({ ...found, status: { conditions: [{ type, status: 'True' }] } })
const remembered = (state) => ({ entry: { ...ran.entry, job: { hash: decide(migrate).change.jobHash, state } } })

test.each([
  ['a new object', config, {}, 'create', 'created', true],
  ['an unchanged one', config, ours, 'none', 'unchanged', false],
  ['a changed manifest', changed, ours, 'apply', 'updated', true],
  ['a manual edit', config, { ...ours, found: { ...ours.found, data: {} } }, 'apply', 'updated', true],
  ['one that the history lacks', config, { found: ours.found }, 'apply', 'updated', true],
  ['one that someone deleted', config, { entry: ours.entry }, 'create', 'created', true],
  ['one that is being deleted', config, { ...ours, found: leaving(ours.found) }, 'create', 'created', true],
  ["someone's, which is being deleted", config, { found: leaving(theirs.found) }, 'create', 'created', true],
  ['one that is adopted', config, { ...theirs, mayAdopt: true }, 'apply', 'updated', true],
  ['an external one', inMode('external'), theirs, 'none', 'unchanged', false],
  ['an external one being deleted', inMode('external'), { found: leaving(theirs.found) }, 'none', 'unchanged', false],
  ['a missing external one', inMode('external'), {}, 'await', 'unchanged', false],
  ['a create-only one that differs', inMode('create-only'), ours, 'none', 'unchanged', false],
  ['a missing create-only one', inMode('create-only'), {}, 'create', 'created', true],
  ['a patch', inMode('patch'), theirs, 'patch', 'updated', true],
  ['a patch of a missing object', inMode('patch'), {}, 'await', 'updated', false],
  ["create-or-patch, of someone's", inMode('create-or-patch'), theirs, 'patch', 'updated', true],
  ['create-or-patch, of our own', inMode('create-or-patch'), ours, 'apply', 'updated', true],
  ['create-or-patch, of none', inMode('create-or-patch'), {}, 'create', 'created', true],
  ['a new Job', migrate, {}, 'create', 'created', true],
  ['a complete Job', migrate, { ...ran, found: ended(ran.found, 'Complete') }, 'none', 'unchanged', false],
  ['a failed Job', migrate, { ...ran, found: ended(ran.found, 'Failed') }, 'replace', 'replaced', true],
  ['a changed Job', job('migrate', 'date'), ran, 'replace', 'replaced', true],
  ['a Job that always runs', job('migrate', 'true', { notes: { run: 'always' } }), ran, 'replace', 'replaced', true],
  ['a complete Job that has expired', migrate, remembered('complete'), 'none', 'unchanged', false],
  ['a failed Job that has expired', migrate, remembered('failed'), 'create', 'created', true],
  ['an adopted Job', migrate, { found: untagged(migrate), mayAdopt: true }, 'tag', 'updated', false]
])('%s', (_name, manifest, facts, action, outcome, needsDryRun) => {
  expect(decide(manifest, facts)).toMatchObject({ change: { action, outcome }, needsDryRun })
})

const web = deployment('web', { spec: { replicas: 2 } })
const waitsFor = (value) => configMap('a', { url: `http://${defer(value)}` })
const reference = { type: 'ref', target: parseObjectName('Service/db'), path: ['spec', 'clusterIP'] }

test.each([
  ['an object with all its values', changed, ours, { isProvisional: false, isAdopted: false }],
  ['an adopted object', config, { ...theirs, mayAdopt: true }, { isAdopted: true }],
  ['a patched object', inMode('patch'), theirs, { isAdopted: false }],
  ['a create-only object', inMode('create-only'), ours, { hash: '' }],
  ['an object that is awaited', inMode('patch'), {}, { isProvisional: true, unchecked: 'it does not exist yet' }],
  ['a reference', waitsFor(reference), {}, { isProvisional: true, unchecked: 'it holds a value that is known later' }],
  [
    'a secret that was not given',
    waitsFor({ type: 'missing-secret', name: 'HOST' }),
    {},
    { isProvisional: true, unchecked: 'the secret HOST is unknown in this run' }
  ],
  [
    'configuration that is known later',
    web,
    { ...deployed(web), isConfigOpen: true },
    { action: 'none', isProvisional: true }
  ],
  ['an autoscaled workload at zero', web, { ...deployed(web), startsAt: 2 }, { action: 'apply', startsAt: 2 }],
  ['an expired Job', migrate, remembered('complete'), { isResultStored: true, result: { kind: 'Job' } }]
])('what is noted of %s', (_name, manifest, facts, expected) => {
  expect(decide(manifest, facts).change).toMatchObject(expected)
})

test("someone else's object is refused", () => {
  expect(() => decide(config, theirs)).toThrow('no release owns it')
})

test('an autoscaled workload gets its replicas only when it is created', () => {
  const replicas = (facts) => decide(web, { ...facts, isAutoscaled: true }).change.body.spec.replicas
  expect([replicas({}), replicas(deployed(web))]).toEqual([2, undefined])
})

test("a Secret's key that partly waits for a value is unknown as a whole, and is not sent to the server", () => {
  const { change, needsDryRun } = decide(secret('login', { url: `db://${defer(reference)}`, user: 'shop' }))
  expect([change.body.data, needsDryRun]).toEqual([{ url: btoa(knownLater), user: btoa('shop') }, false])
})

const live = liveOf(config)
const overwrites = ['data.a, set by kubectl-edit']
const differing = { result: liveOf(changed), overwrites }
const same = { result: withMeta(live, { resourceVersion: '2' }), overwrites }

test.each([
  ['a difference', {}, differing, 'new', { action: 'apply', outcome: 'updated', result: differing.result, overwrites }],
  ['no difference', {}, same, 'new', { action: 'none', outcome: 'unchanged', result: live, overwrites: [] }],
  ['no difference, from a manifest that is new', {}, same, 'old', { action: 'apply', outcome: 'unchanged' }],
  ['an adoption, which undoes no edit', { isAdopted: true }, differing, 'new', { overwrites: [] }],
  ['a patch, which undoes no edit', { action: 'patch' }, differing, 'new', { action: 'patch', overwrites: [] }],
  ['fields to clear first', {}, { ...differing, clearing: config }, 'new', { clearing: config }],
  ['a start from zero', { startsAt: 2 }, same, 'new', { outcome: 'updated', result: { spec: { replicas: 2 } } }]
])('after a dry run that shows %s', (_name, more, dryRun, hash, expected) => {
  const change = changeOf(config, { action: 'apply', outcome: 'updated', hash: 'new', ...more })
  expect(afterDryRun(change, live, dryRun, entryOf(config, { hash }), [])).toMatchObject(expected)
})

test.each([
  ['kubectl set, and the manifest drops', 'kubectl-client-side-apply', {}, undefined],
  ['kubectl set, and an autoscaler now has', 'kubectl-client-side-apply', { isAutoscaled: true }, 2],
  ['kubectl set, in an object that is only patched', 'kubectl-client-side-apply', { action: 'patch' }, 2],
  ['a controller has taken over', 'operator', {}, 2]
])('after a dry run: replicas that %s', (_name, manager, more, replicas) => {
  const applied = annotated(liveOf(web), { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(web) })
  const found = withMeta(applied, { managedFields: [{ manager, operation: 'Update' }] })
  const change = changeOf(deployment('web'), { action: 'apply', ...more })
  expect(afterDryRun(change, found, { result: found, overwrites: [] }, undefined, []).result.spec.replicas).toBe(
    replicas
  )
})

test.each([
  ['an update', config, { action: 'apply' }, true],
  ['an approved update', config, { action: 'apply', isApproved: true }, false],
  ['an approved object that was unchanged', config, { isApproved: true }, false],
  ['an approved update of create-or-patch', inMode('create-or-patch'), { action: 'apply', isApproved: true }, false],
  ['an approved replace', config, { action: 'replace', isApproved: true }, true],
  ['an approved creation', config, { action: 'create', isApproved: true }, true],
  ['an approved Job that may have to run again', migrate, { isApproved: true }, true],
  ['a skipped Job', migrate, { isSkipped: true }, false],
  ['a create-only object', inMode('create-only'), { action: 'create' }, false],
  ['a patch', inMode('patch'), { action: 'patch' }, false],
  ['an external object', inMode('external'), { action: 'await' }, false]
])('whether %s may become a replace', (_name, manifest, more, mayReplace) => {
  const change = changeOf(manifest, more)
  expect(possibleActions(change).includes('replace')).toBe(mayReplace)
  expect(possibleActions(change)).toEqual(expect.arrayContaining(['none', change.action]))
})

test.each([
  ['external', ['none', 'await']],
  ['patch', ['none', 'await', 'patch']],
  ['create-only', ['none', 'create']]
])('an object in mode %s never becomes an apply', (mode, actions) => {
  expect(new Set(possibleActions(changeOf(inMode(mode))))).toEqual(new Set(actions))
})
