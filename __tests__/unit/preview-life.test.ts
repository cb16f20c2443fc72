import { whyNamespaceStays, whyNotOursAlone } from '../../src/deletion/rules/guards/namespace-contents.ts'
import { previewSecretGraceMs, pullSecretGraceMs } from '../../src/health/missing-secret.ts'
import { parseCopy } from '../../src/inputs/copy.ts'
import { copyOf, isSameCopy, markAltered, whyNotCopyable } from '../../src/manifest/copy.ts'
import { overlay } from '../../src/model/object.ts'
import { isPreviewOf, previewName } from '../../src/preview/rules/names.ts'
import { purposeOf } from '../../src/preview/rules/namespace.ts'
import { sweepReason } from '../../src/preview/rules/pull-request.ts'
import { sleepingPatch, withoutSleep } from '../../src/preview/rules/sleep.ts'
import { typed } from '../support/previews.ts'

test.each([
  [{ isClosed: true }, {}, /is closed/],
  [{ isClosed: false, labels: ['bug'] }, { previewLabel: 'preview' }, /does not have the label preview/],
  [{ isClosed: false, labels: ['PREVIEW'] }, { previewLabel: 'preview' }, undefined],
  [{ isClosed: false }, { previewLabel: 'preview' }, undefined],
  [undefined, { previewLabel: 'preview', previewTtl: 5000 }, undefined],
  [undefined, { previewTtl: 1000 }, /last deployed 2s ago/]
])('a sweep of a pull request that is %j, with %j', (state, settings, reason) => {
  expect(sweepReason(state, 2000, settings)).toEqual(reason && expect.stringMatching(reason))
})

test.each([
  ['shop', 'shop-pr-7', true],
  ['shop', 'shop-api-pr-7', false],
  ['shop', 'shop', false],
  ['shop.v2', previewName('shop.v2', 7), true]
])('%s has the preview %s: %s', (base, name, expected) => {
  expect(isPreviewOf(base, name)).toBe(expected)
})

const retention = (whenScaled) =>
  `persistentVolumeClaimRetentionPolicy: {whenScaled: ${whenScaled}, whenDeleted: Delete}`

test.each([
  ['Deployment.apps', '{replicas: 3}', '{replicas: 0}'],
  ['StatefulSet.apps', `{replicas: 2, ${retention('Delete')}}`, `{replicas: 0, ${retention('Retain')}}`],
  ['CronJob.batch', '{suspend: false}', '{suspend: true}'],
  ['Deployment.apps', '{replicas: 0}', undefined],
  ['CronJob.batch', '{suspend: true}', undefined],
  ['DaemonSet.apps', '{}', undefined],
  ['KafkaTopic.kafka.strimzi.io', '{replicas: 3}', undefined]
])('a %s with %s sleeps as %s, once', (kind, before, after) => {
  const live = typed(kind, `{metadata: {annotations: {a: b}}, spec: ${before}}`)
  const asleep = overlay(live, sleepingPatch(live) ?? {})
  expect([asleep.spec, sleepingPatch(asleep), withoutSleep(asleep)]).toEqual([
    typed(kind, `spec: ${after ?? before}`).spec,
    undefined,
    live
  ])
})

test('a workload that someone scales up in its sleep has that size, and keeps its policy through a second sleep', () => {
  const live = typed('StatefulSet.apps', `spec: {replicas: 2, ${retention('Delete')}}`)
  const scaled = overlay(overlay(live, sleepingPatch(live)), { spec: { replicas: 5 } })
  for (const one of [scaled, overlay(scaled, sleepingPatch(scaled))])
    expect(withoutSleep(one).spec).toEqual({ ...live.spec, replicas: 5 })
})

test.each([
  [{ release: 'web-pr-7' }, 'web-pr-7', 'web-pr-7', 'this preview'],
  [{ release: 'web-pr-7' }, 'api-pr-7', 'web-pr-7', 'a pull request'],
  [{ release: 'web-pr-7', isShared: true }, 'api-pr-7', 'pr-7', 'a pull request'],
  [{ release: 'web-pr-7', isShared: true }, 'web-pr-7', 'previews', 'anything'],
  [{ release: 'web-pr-7', isShared: true }, 'web-pr-7', 'pr-70', 'anything']
])('made by %j, as %s sees it, %s is for %s', (creator, name, namespace, purpose) => {
  expect(purposeOf({ ...creator, pullRequest: 7 }, { name, namespace })).toBe(purpose)
})

test.each([
  ['status: uninstalled, kube-release/preview-of: a', undefined],
  ['status: deployed, kube-release/preview-of: a', 'release api is still in it'],
  ['status: uninstalled', 'release api is still in it']
])('a neighbour whose record has %s', (labels, reason) => {
  const release = { name: 'web', namespace: 'pr-7' }
  const objects = [
    typed('Secret', `metadata: {labels: {owner: helm, name: api, ${labels}}}`),
    typed('Secret', 'metadata: {annotations: {meta.helm.sh/release-name: api, meta.helm.sh/release-namespace: pr-7}}'),
    typed('Lease.coordination.k8s.io')
  ]
  expect(whyNamespaceStays('pr-7', { objects }, release)).toBe(reason)
  expect(whyNotOursAlone({ objects }, [], release) === undefined).toBe(reason === undefined)
})

test.each(['Secret/regcred', 'Service/infra/db', 'infra/regcred'])('%s is no source for copy', (text) => {
  expect(() => parseCopy(text, {})).toThrow('neither Secret/namespace/name')
})

test.each([
  ['type: kubernetes.io/tls', 'infra', undefined],
  ['type: Opaque', 'shop', /own namespace/],
  ['type: helm.sh/release.v1', 'infra', /record/],
  ['type: kubernetes.io/service-account-token', 'infra', /token/]
])('a Secret with %s in %s', (yaml, namespace, why) => {
  expect(whyNotCopyable(typed('Secret', yaml), { namespace }, 'shop')).toEqual(why && expect.stringMatching(why))
})

test('a copy that has been altered is shared with no other', () => {
  const copy = copyOf(typed('ConfigMap', '{metadata: {namespace: infra}, immutable: true, data: {a: b}}'))
  const [plain, altered] = markAltered([copy, { ...copy, object: { ...copy.object, data: { a: 'c' } } }], [copy]).map(
    ({ object }) => object
  )
  expect([isSameCopy(plain, plain), isSameCopy(plain, altered), isSameCopy(altered, altered), plain.immutable]).toEqual(
    [true, false, false, undefined]
  )
})

test.each([
  ['ExternalSecret.external-secrets.io', 'spec: {target: {name: regcred}}', true, Infinity],
  ['Secret', 'metadata: {name: regcred}', true, Infinity],
  ['Job.batch', 'spec: {template: {spec: {imagePullSecrets: [{name: regcred}]}}}', true, 5000],
  ['Secret', '{}', false, 60_000]
])('beside a %s with %s, in a new namespace: %s, a missing pull secret has %d ms', (kind, yaml, isNew, ms) => {
  expect(pullSecretGraceMs('regcred', [typed(kind, yaml)], isNew)).toBe(ms)
})

test.each([
  ['ConfigMap', '{}', 30_000],
  ['HTTPRoute.gateway.networking.k8s.io', '{}', 30_000],
  ['ExternalSecret.external-secrets.io', 'spec: {target: {name: db}}', undefined],
  ['Ingress.networking.k8s.io', 'spec: {tls: [{secretName: db}]}', undefined],
  ['Cluster.postgresql.cnpg.io', '{}', Infinity],
  ['RoleBinding.rbac.authorization.k8s.io', '{}', Infinity]
])('beside a %s with %s, a missing Secret that a preview reads has %s ms', (kind, yaml, ms) => {
  expect(previewSecretGraceMs('db', [typed(kind, yaml)])).toBe(ms)
})
