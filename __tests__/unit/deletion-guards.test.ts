// The guards that look at one object alone. Undefined means that a guard has nothing against the deletion.
import { decideDeletion } from '../../src/deletion/rules/object-guards.ts'
import { holdsData } from '../../src/deletion/rules/guards/data-loss.ts'
import { lastingHook } from '../../src/deletion/rules/guards/hook.ts'
import { markedKeep } from '../../src/deletion/rules/guards/marked-keep.ts'
import { notOurs } from '../../src/deletion/rules/guards/not-ours.ts'
import { sharedWithOthers } from '../../src/deletion/rules/guards/shared.ts'
import { isClaimOfDeclared, pvcsOf, takesClaimsAlong } from '../../src/deletion/rules/guards/stateful-set-claims.ts'
import {
  allowing,
  annotated,
  entryOf,
  hook,
  leaving,
  liveOf,
  policyOf,
  untagged,
  withMeta
} from '../support/decisions.ts'
import {
  claim,
  configMap,
  definition,
  deployment,
  job,
  keep,
  object,
  secret,
  statefulSet,
  widget
} from '../support/objects.ts'

const config = configMap('a')
const crd = definition('example.com')
const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'reader')
const other = { name: 'other', namespace: 'ns' }
const namesake = { name: 'shop', namespace: 'staging' }
const uninstall = { isUninstall: true }
const inPreview = { preview: { pullRequest: 1 } }
const teardown = { ...uninstall, ...inPreview }
const patchedBy = (manager, live) => withMeta(live, { managedFields: [{ manager }] })
const patched = (live) => patchedBy('kube-release/ns/shop', live)
const sharedWith = (namespace, live) => annotated(live, { [`shared.kube-release/${namespace}`]: 'shop' })

const ask = (guard, live, { entry, claims = [], ...policy } = {}) =>
  guard({ entry: entryOf(live, entry), live, claims }, policyOf(policy))

test.each([
  ['has our tags', liveOf(config), {}, undefined],
  ['has lost its tags', untagged(config), {}, 'keep'],
  ['another release has', liveOf(config, other), {}, 'keep'],
  ['a namesake in another namespace has', liveOf(config, namesake), {}, 'keep'],
  ['was ours, whatever its field managers say', patched(untagged(config)), {}, 'keep'],
  ['is the claim that a StatefulSet made', untagged(claim('a')), { claimUid: 'PersistentVolumeClaim-a' }, undefined],
  ['is a later claim of that name', untagged(claim('a')), { claimUid: 'earlier' }, 'keep'],
  ['is that claim, now adopted', liveOf(claim('a'), other), { claimUid: 'PersistentVolumeClaim-a' }, 'keep'],
  ['is a hook that Helm made', untagged(job('a', 'true', { notes: hook('pre-install') })), {}, undefined],
  ['is a hook of another release', liveOf(job('a', 'true', { notes: hook('pre-install') }), other), {}, 'keep'],
  ['only has the name of a hook', untagged(config), { isHook: true }, 'keep'],
  ['has become a hook since', untagged(configMap('a', {}, hook('pre-install'))), { isHook: undefined }, 'keep'],
  ['we patched', patched(untagged(config)), { mode: 'patch' }, 'unpatch'],
  ['we patched, though it has our tags', patched(liveOf(config)), { mode: 'patch' }, 'unpatch'],
  ['has lost our patch', untagged(config), { mode: 'patch' }, 'forget'],
  ['only another release patched', patchedBy('kube-release/ns/other', untagged(config)), { mode: 'patch' }, 'forget'],
  ['we created as create-or-patch', liveOf(config), { mode: 'create-or-patch' }, undefined],
  ['we found as create-or-patch', patched(untagged(config)), { mode: 'create-or-patch' }, 'unpatch'],
  ['we found as create-only', untagged(config), { mode: 'create-only' }, 'forget'],
  ['is a CRD that would lose its schema', patched(untagged(crd)), { mode: 'create-or-patch' }, 'forget'],
  ['is a CRD that we only patched', patched(untagged(crd)), { mode: 'patch' }, 'unpatch'],
  ['another environment owns, and we share', sharedWith('ns', liveOf(role, namesake)), {}, 'unpatch']
])('not ours: an object that %s', (_name, live, entry, action) => {
  expect(ask(notOurs, live, { entry, allowDataLoss: true })?.action).toBe(action)
})

test.each([
  [liveOf(config, other), 'it now belongs to release other in ns'],
  [untagged(config), 'it is no longer tagged as part of this release']
])('not ours: the reason says who has the object (%#)', (live, reason) => {
  expect(ask(notOurs, live).reason).toBe(reason)
})

test.each([
  ['keep', {}, 'keep'],
  [' Keep ', {}, 'keep'],
  ['keep', { allowDataLoss: true }, 'keep'],
  ['keep', teardown, 'keep'],
  ['delete', {}, undefined],
  [undefined, {}, undefined]
])('marked keep: the resource policy %j, with %j', (value, policy, action) => {
  const live = annotated(liveOf(config), value && { 'helm.sh/resource-policy': value })
  expect(ask(markedKeep, live, policy)?.action).toBe(action)
})

test.each([
  ['nobody else', liveOf(role), {}, undefined],
  ['only this environment', sharedWith('ns', liveOf(role)), {}, undefined],
  ['another environment', sharedWith('staging', liveOf(role)), {}, 'protect'],
  ['another, in an uninstall', sharedWith('staging', liveOf(role)), { ...uninstall, allowDataLoss: true }, 'protect']
])('shared: an object that is declared by %s', (_name, live, policy, action) => {
  expect(ask(sharedWithOthers, live, policy)?.action).toBe(action)
})

const password = secret('password', {}, hook('pre-install'))

test.each([
  ['an object that is no hook', secret('password', {}), {}, undefined],
  ['a Job', job('migrate', 'true', { notes: hook('pre-install') }), {}, undefined],
  ['a Pod', object('v1', 'Pod', 'probe', {}, hook('test')), {}, undefined],
  ['a Secret', password, {}, 'protect'],
  ['a Secret, whatever is allowed', password, { allowDataLoss: true }, 'protect'],
  ['a Secret in an uninstall', password, uninstall, 'keep'],
  ["a Secret in a preview's prune", password, inPreview, 'protect'],
  ["a Secret in a preview's teardown", password, teardown, undefined]
])('hooks: %s', (_name, manifest, policy, action) => {
  expect(ask(lastingHook, liveOf(manifest), policy)?.action).toBe(action)
})

const finalized = (manifest) => withMeta(manifest, { finalizers: ['example.com/clean-up'] })

test.each([
  ['a ConfigMap', config, {}, undefined],
  ['a Namespace', object('v1', 'Namespace', 'extra'), {}, 'protect'],
  ['a CRD', crd, {}, 'protect'],
  ['a volume', object('v1', 'PersistentVolume', 'disk'), {}, 'protect'],
  ['a claim', claim('data'), {}, 'protect'],
  ['a claim in an uninstall', claim('data'), uninstall, 'protect'],
  ["a claim in a preview's prune", claim('data'), inPreview, 'protect'],
  ["a claim in a preview's teardown", claim('data'), teardown, undefined],
  ['a claim when all is allowed', claim('data'), { allowDataLoss: true }, undefined],
  ['a claim that is named', claim('data'), allowing('PersistentVolumeClaim/data'), undefined],
  ['a claim that is named with its namespace', claim('data'), allowing('persistentvolumeclaim/ns/data'), undefined],
  ['a claim when another is named', claim('data'), allowing('PersistentVolumeClaim/logs'), 'protect'],
  ['a claim when another kind is named', claim('data'), allowing('Secret/data'), 'protect'],
  ['a claim when its namesake is named', claim('data'), allowing('PersistentVolumeClaim/other/data'), 'protect'],
  ['a create-only Secret', secret('key', {}, { mode: 'create-only' }), uninstall, 'protect'],
  ['a custom resource', widget('example.com', 'w'), {}, undefined],
  ['a custom resource with a finalizer', finalized(widget('example.com', 'w')), {}, 'protect'],
  ['the same in an uninstall', finalized(widget('example.com', 'w')), uninstall, undefined],
  ['a built-in object with a finalizer', finalized(config), {}, undefined]
])('data loss: %s', (_name, manifest, policy, action) => {
  expect(ask(holdsData, liveOf(manifest), policy)?.action).toBe(action)
})

test('data loss: the reason says how to allow it, and what is already going is not protected', () => {
  const live = liveOf(claim('data'))
  expect(ask(holdsData, live).reason).toContain('set allow-data-loss: PersistentVolumeClaim/data')
  expect(ask(holdsData, leaving(live))).toBeUndefined()
})

const setWith = (whenDeleted) =>
  liveOf(
    statefulSet('db', {
      spec: {
        volumeClaimTemplates: [{ metadata: { name: 'data' } }],
        ...(whenDeleted && { persistentVolumeClaimRetentionPolicy: { whenDeleted } })
      }
    })
  )
const claims = [entryOf(claim('data-db-0')), entryOf(claim('data-db-1'))]
const [first, second] = claims.map(({ kind, name }) => `${kind}/${name}`)

test.each([
  ['has no retention policy', setWith(), {}, undefined],
  ['retains its claims', setWith('Retain'), {}, undefined],
  ['deletes its claims', setWith('Delete'), {}, 'protect'],
  ['deletes its claims in an uninstall', setWith('Delete'), uninstall, 'protect'],
  ['has made no claim', setWith('Delete'), { claims: [] }, undefined],
  ['is named', setWith('Delete'), allowing('StatefulSet/db'), undefined],
  ['has one claim named', setWith('Delete'), allowing(first), 'protect'],
  ['has every claim named', setWith('Delete'), allowing(first, second), undefined],
  ['is already going', leaving(setWith('Delete')), {}, undefined],
  ['goes with its preview', setWith('Delete'), teardown, undefined]
])('claims: a StatefulSet that %s', (_name, live, more, action) => {
  expect(ask(takesClaimsAlong, live, { claims, ...more })?.action).toBe(action)
})

test.each([
  ['its own', 'data-db-12', {}, false, true],
  ['that of a set with a longer name', 'data-db-2-0', {}, false, false],
  ['one of another template', 'logs-db-0', {}, false, false],
  ['one without an index', 'data-db-backup', {}, false, false],
  ['one that its selector misses', 'data-db-0', { labels: { app: 'other' } }, false, false],
  ['one from an earlier life', 'data-db-0', { creationTimestamp: '2029' }, false, true],
  ['one from an earlier life, in a cleanup', 'data-db-0', { creationTimestamp: '2029' }, true, false],
  ['one of the same second, in a cleanup', 'data-db-0', { creationTimestamp: '2030' }, true, true]
])("claims: a StatefulSet's claims, and %s", (_name, name, metadata, isCleanup, isIts) => {
  const live = withMeta(untagged(claim(name)), { labels: { app: 'db' }, ...metadata })
  const found = pvcsOf(withMeta(setWith(), { creationTimestamp: '2030' }), [live], isCleanup)
  expect(found).toMatchObject(isIts ? [{ name, namespace: 'ns', claimUid: live.metadata.uid, declared: false }] : [])
})

test.each([
  ['its StatefulSet', entryOf(statefulSet('db')), 'uid', true],
  ['another StatefulSet', entryOf(statefulSet('cache')), 'uid', false],
  ['a namesake in another namespace', entryOf(statefulSet('db'), { namespace: 'other' }), 'uid', false],
  ['a Deployment of that name', entryOf(deployment('db')), 'uid', false],
  ['its StatefulSet, where the manifests made the claim', entryOf(statefulSet('db')), undefined, false]
])('claims: a leftover claim while the manifests declare %s', (_name, declared, claimUid, stays) => {
  expect(isClaimOfDeclared({ ...claims[0], claimUid }, [declared])).toBe(stays)
})

const hookClaim = claim('data', {}, hook('pre-install'))

test.each([
  ['whose it is, before a keep mark', liveOf(configMap('a', {}, keep), other), {}, 'keep', /belongs to release/],
  ['a keep mark, before sharing', sharedWith('staging', annotated(liveOf(role), keep)), {}, 'keep', /marked/],
  ['sharing, before being a hook', sharedWith('staging', liveOf(hookClaim)), {}, 'protect', /staging uses it too/],
  ['being a hook, before data', liveOf(hookClaim), {}, 'protect', /is a hook/],
  ['data, before a retention policy', setWith('Delete'), { mode: 'create-only' }, 'protect', /create-only/],
  ['a retention policy, last', setWith('Delete'), {}, 'protect', /retention policy/]
])('the order of the guards: %s', (_name, live, entry, action, reason) => {
  expect(decideDeletion(entryOf(live, entry), live, policyOf(), claims)).toEqual({
    action,
    reason: expect.stringMatching(reason)
  })
})

test.each([
  ['is gone', {}, undefined, 'forget'],
  ['is external, even with our tags', { mode: 'external' }, liveOf(config), 'forget'],
  ['no guard speaks for', {}, liveOf(config), 'delete']
])('an object that %s', (_name, entry, live, action) => {
  expect(decideDeletion(entryOf(config, entry), live, policyOf())).toEqual({ action })
})
