import { changeResult } from '../../src/changes/results.ts'
import { whyNotRestartable } from '../../src/plan/restart.ts'
import { autoscalingOf, isAutoscaler, scales } from '../../src/workloads/autoscalers.ts'
import { describeHoldBack, holdBackOf, holdsAllPods, ordinalOf } from '../../src/workloads/held-back-pods.ts'
import { isPodOf, podsByWorkload } from '../../src/workloads/pods.ts'
import { selectsLabels, selectsPodsOf } from '../../src/workloads/selectors.ts'
import { isUpToDate } from '../../src/workloads/up-to-date.ts'
import {
  annotated,
  changeOf,
  entryOf,
  liveOf,
  podOf,
  podOfDeployment,
  resourceOf,
  untagged,
  withMeta
} from '../support/decisions.ts'
import { pod, serving, verdictOf } from '../support/health.ts'
import { autoscaler, daemonSet, deployment, job, object, service, statefulSet } from '../support/objects.ts'
import { release } from '../support/resources.ts'

const [web, db, agent] = [deployment('web'), statefulSet('db'), daemonSet('agent')].map(untagged)
const cron = untagged(object('batch/v1', 'CronJob', 'backup'))
const rollout = untagged(object('argoproj.io/v1alpha1', 'Rollout', 'web'))
const bare = untagged(object('v1', 'Pod', 'debug'))
const podOfJob = (name) => podOf(untagged(job(name)))
const withOwners = (one, ...more) => withMeta(one, { ownerReferences: [...one.metadata.ownerReferences, ...more] })
const rolloutPod = podOfDeployment('web', { labels: { 'rollouts-pod-template-hash': '5d8f' } })

test.each([
  ["a Deployment's", podOfDeployment('web'), web, true],
  ["a Deployment's, by its manifest", podOfDeployment('web'), resourceOf(deployment('web')).object, true],
  ['that of a Deployment with a longer name', podOfDeployment('web-api'), web, false],
  ['that of a namesake in another namespace', podOfDeployment('web', { namespace: 'other' }), web, false],
  ['that of a StatefulSet with a longer name', podOf(untagged(statefulSet('web-db'))), web, false],
  ["a Deployment's, for a StatefulSet of that name", podOfDeployment('db'), db, false],
  ["a StatefulSet's", podOf(db), db, true],
  ["a StatefulSet's, by its manifest", podOf(db), resourceOf(statefulSet('db')).object, true],
  ["a Job's, for the manifest of a StatefulSet", podOfJob('db'), resourceOf(statefulSet('db')).object, false],
  ["an earlier StatefulSet's", podOf(withMeta(db, { uid: 'earlier' })), db, false],
  ["a DaemonSet's", podOf(agent), agent, true],
  ["a CronJob's", podOfJob('backup-29000000'), cron, true],
  ['that of a CronJob with a longer name', podOfJob('backup-all-29000000'), cron, false],
  ["a Deployment's, for a CronJob of that name", podOfDeployment('backup'), cron, false],
  ["a Rollout's", rolloutPod, rollout, true],
  ["a Deployment's, for a Rollout of that name", podOfDeployment('web'), rollout, false],
  ['one that it owns beside its controller', withOwners(podOf(agent), { name: 'db', uid: db.metadata.uid }), db, false],
  ["a cluster-wide resource's", podOf(rollout), withMeta(rollout, { namespace: undefined }), true],
  ['itself', bare, bare, true],
  ['another bare pod', withMeta(bare, { name: 'other', uid: 'other' }), bare, false],
  ["nobody's", withMeta(bare, { name: 'web' }), web, false]
])('whose pod: %s', (_name, one, workload, isIts) => {
  expect(isPodOf(one, workload)).toBe(isIts)
  expect(podsByWorkload([one])(workload)).toEqual(isIts ? [one] : [])
})

const revision = (live, number) => annotated(live, { 'deployment.kubernetes.io/revision': number })
function replicaSet(uid, number, run) {
  const { spec } = untagged(deployment('web', { run }))
  const template = withMeta(spec.template, { labels: { app: 'web', 'pod-template-hash': uid } })
  return revision(
    { apiVersion: 'apps/v1', kind: 'ReplicaSet', metadata: { name: uid, uid }, spec: { template } },
    number
  )
}
const [same, earlier, mutated] = [replicaSet('a', '1'), replicaSet('b', '1', 'old'), replicaSet('c', '2', 'injected')]
const paused = (number, updatedReplicas) => ({
  ...revision(web, number),
  spec: { ...web.spec, paused: true },
  status: { updatedReplicas }
})
const labelled = (labels) => ({ metadata: { labels } })
const set = { ...db, status: { updateRevision: 'new' } }
const daemons = (updatedNumberScheduled) => ({
  ...annotated(agent, { 'deprecated.daemonset.template.generation': '3' }),
  status: { updatedNumberScheduled, desiredNumberScheduled: 2 }
})

test.each([
  ['the ReplicaSet with the template', podOf(same), revision(web, '2'), [mutated, same], true],
  ['an earlier ReplicaSet', podOf(earlier), revision(web, '2'), [earlier, same], false],
  ['a ReplicaSet that a webhook changed', podOf(mutated), revision(web, '2'), [earlier, mutated], true],
  ['a Deployment whose new ReplicaSet is to come', podOf(earlier), revision(web, '2'), [earlier], false],
  ['a Deployment that was changed while paused', podOf(earlier), paused('1', undefined), [earlier], false],
  ['a paused Deployment, and a webhook', podOf(mutated), paused('2', 1), [earlier, mutated], true],
  ["a StatefulSet's new revision", labelled({ 'controller-revision-hash': 'new' }), set, [], true],
  ["a StatefulSet's old revision", labelled({ 'controller-revision-hash': 'old' }), set, [], false],
  ["a DaemonSet's generation", labelled({ 'pod-template-generation': '3' }), daemons(1), [], true],
  ["a DaemonSet's earlier generation", labelled({ 'pod-template-generation': '1' }), daemons(1), [], false],
  ['a generation that is current again', labelled({ 'pod-template-generation': '1' }), daemons(2), [], true]
])('up to date: a pod of %s', (_name, one, workload, sets, expected) => {
  expect(isUpToDate(one, workload, sets)).toBe(expected)
})

const partitioned = (partition, replicas) => ({ replicas, updateStrategy: { rollingUpdate: { partition } } })

test.each([
  ['a plain workload', {}, undefined, false],
  ['one that is no longer paused', { paused: false }, undefined, false],
  ['a paused one', { paused: true }, Infinity, true],
  ['OnDelete', { updateStrategy: { type: 'OnDelete' } }, Infinity, true],
  ['a partition of 0', partitioned(0, 3), undefined, false],
  ['a partition below the replicas', partitioned(2, 3), 2, false],
  ['a partition at the replicas', partitioned(3, 3), 3, true],
  ['a partition above the replicas', partitioned(9, 3), 9, true],
  ['a partition at the default of one replica', partitioned(1), 1, true],
  ["an operator's partition", { replicas: 3, updateStrategy: { partition: 1 } }, 1, false]
])('held-back pods: %s', (_name, spec, pods, isAll) => {
  expect([holdBackOf({ spec })?.pods, holdsAllPods({ spec })]).toEqual([pods, isAll])
})

test('held-back pods are described by their reason and number', () => {
  const text = describeHoldBack(holdBackOf({ spec: partitioned(2, 3) }), 1)
  expect(text).toBe('Its partition is 2, which leaves 1 pod at the old revision.')
})

test.each([
  ['db-0', undefined, 0],
  ['db-2-12', undefined, 12],
  ['db-7', 5, 2]
])('the index of %s, where ordinals start at %s, is %d', (name, start, index) => {
  expect(ordinalOf({ spec: { ordinals: { start } } }, { metadata: { name } })).toBe(index)
})

test.each([
  ['none', partitioned(0, 3), 0],
  ['some', partitioned(2, 3), 2],
  ['all', partitioned(3, 3), 3],
  ['all and more', partitioned(9, 3), 3],
  ['all, by OnDelete', { replicas: 3, updateStrategy: { type: 'OnDelete' } }, 3]
])('restart, the report and health agree on a StatefulSet that holds back %s', (_name, spec, held) => {
  const manifest = statefulSet('db', { spec, run: 'new' })
  const live = liveOf(statefulSet('db', { spec }))
  const restarts = held < 3
  expect(whyNotRestartable(live, release) === undefined).toBe(restarts)

  const report = (more) =>
    changeResult(changeOf(manifest, { live, action: 'apply', outcome: 'updated', ...more }), 'planned')
  expect(report({ result: liveOf(manifest) }).restarts).toBe(restarts)
  // Without a dry run's result, a partition that someone set by hand still counts.
  expect(report({ body: untagged(statefulSet('db')), restartedBy: ['ConfigMap/a'] }).restarts).toBe(restarts)

  expect(report({ action: 'replace', result: manifest, keepsPods: false }).restarts).toBe(true)

  const verdictWith = (old) => {
    const pods = [0, 1, 2].map((index) => pod(serving, { name: `db-${index}`, set: index < old ? 'old' : 'new' }))
    const counts = { replicas: 3, availableReplicas: 3, updatedReplicas: 3 - old }
    return verdictOf(manifest, { observedGeneration: 2, updateRevision: 'new', ...counts }, { pods })
  }
  expect(verdictWith(3).state).toBe(restarts ? 'pending' : 'ready')
  expect(verdictWith(held).state).toBe('ready')
  expect(verdictWith(held).notice).toEqual(held > 0 ? expect.stringContaining(`leaves ${held} pods`) : undefined)
})

test.each([
  ['is missing', undefined, /does not exist/],
  ["is another release's", liveOf(deployment('web'), { name: 'blog', namespace: 'ns' }), /this release/],
  ['is paused', liveOf(deployment('web', { spec: { paused: true } })), /paused/],
  ['has a full partition', liveOf(statefulSet('db', { spec: partitioned(3, 3) })), /partition is 3.*all of its pods/]
])('a workload that %s cannot be restarted', (_name, live, reason) => {
  expect(whyNotRestartable(live, release)).toMatch(reason)
})

const where = (key, operator, values = []) => ({ matchExpressions: [{ key, operator, values }] })

test.each([
  [undefined, false],
  [{}, true],
  [{ matchLabels: { app: 'web' } }, true],
  [{ matchLabels: { app: 'web', tier: 'back' } }, false],
  [where('app', 'In', ['api', 'web']), true],
  [where('app', 'In', ['api']), false],
  [where('app', 'NotIn', ['web']), false],
  [where('zone', 'NotIn', ['a']), true],
  [where('app', 'Exists'), true],
  [where('zone', 'Exists'), false],
  [where('app', 'DoesNotExist'), false],
  [where('zone', 'DoesNotExist'), true],
  [{ matchLabels: { app: 'web' }, ...where('zone', 'Exists') }, false]
])('the selector %j', (selector, selects) => {
  expect(selectsLabels(selector, { app: 'web', tier: 'front' })).toBe(selects)
})

test.each([
  ["a workload's template", service('web'), web, true],
  ['a pod', service('web'), podOfDeployment('web', { labels: { app: 'web', more: 'x' } }), true],
  ['other labels', service('api'), web, false],
  ['another namespace', service('web'), withMeta(web, { namespace: 'other' }), false],
  ['no selector', service('web', { selector: undefined }), web, false],
  ['an empty selector', service('web', { selector: {} }), web, false],
  ['an external name', service('web', { type: 'ExternalName' }), web, false]
])('a Service, and %s', (_name, manifest, source, selects) => {
  expect(selectsPodsOf(untagged(manifest), source)).toBe(selects)
})

const hpa = (least, name = 'web') => untagged(autoscaler(name, least))
const keda = untagged(object('keda.sh/v1alpha1', 'ScaledObject', 'web', { spec: { scaleTargetRef: { name: 'web' } } }))
const kedas = withMeta(hpa(2), { ownerReferences: [{ apiVersion: keda.apiVersion, kind: keda.kind }] })
const sized = (replicas) => untagged(deployment('web', { spec: { replicas } }))
const scaledBy = (manager) => withMeta(sized(3), { managedFields: [{ manager, subresource: 'scale' }] })

test('both kinds of autoscaler are known', () => {
  expect([hpa(1), keda, web].map(isAutoscaler)).toEqual([true, true, false])
})

test.each([
  ['its target', hpa(1), deployment('web'), true],
  ['a Deployment, where it names no kind', keda, deployment('web'), true],
  ['another name', hpa(1), deployment('api'), false],
  ['another kind', hpa(1), statefulSet('web'), false],
  ['another namespace', withMeta(hpa(1), { namespace: 'other' }), deployment('web'), false]
])('an autoscaler, and %s', (_name, scaler, manifest, expected) => {
  expect(scales(scaler, entryOf(manifest))).toBe(expected)
})

test.each([
  ['no autoscaler', web, sized(3), [], false, undefined],
  ["another workload's", web, sized(3), [hpa(2, 'api')], false, undefined],
  ['an autoscaler', web, sized(3), [hpa(2)], true, undefined],
  ['an autoscaler, before it exists', web, undefined, [hpa(2)], true, undefined],
  ['the trace of an autoscaler that is gone', web, scaledBy('kube-controller-manager'), [], false, undefined],
  ['the trace of one that cannot be seen', web, scaledBy('kube-controller-manager'), undefined, true, undefined],
  ["the trace of someone's scaling", web, scaledBy('kubectl'), undefined, false, undefined],
  ['zero pods and an autoscaler', web, sized(0), [hpa(2)], true, 2],
  ['zero pods and two autoscalers', web, sized(0), [hpa(4), hpa(3)], true, 3],
  ['zero pods and no stated minimum', web, sized(0), [hpa(undefined)], true, 1],
  ['zero pods and no autoscaler', web, sized(0), [], false, undefined],
  ['zero pods, as its manifest says', sized(0), sized(0), [hpa(2)], true, undefined],
  ['zero pods, which KEDA may want', web, sized(0), [keda], true, undefined],
  ["zero pods and KEDA's own autoscaler", web, sized(0), [kedas], true, undefined]
])('who owns the replicas of a workload with %s', (_name, declared, live, scalers, isAutoscaled, startsAt) => {
  expect(autoscalingOf(declared, live, scalers ?? [], scalers !== undefined)).toEqual({ isAutoscaled, startsAt })
})

test('a partition holds nothing back in a StatefulSet that is scaled to zero', () => {
  expect(whyNotRestartable(liveOf(statefulSet('db', { spec: partitioned(2, 0) })), release)).toBeUndefined()
})
