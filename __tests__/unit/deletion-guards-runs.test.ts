// What goes although it has not left the manifests: hooks whose run is over, and a pod that blocks a rollout.
import {
  hookDeletions,
  hookDeletionsAfterFailure,
  isDeletedAfter,
  oneOffJobDeletion,
  uninstallHookDeletions
} from '../../src/deletion/rules/finished-runs.ts'
import { findStuckPod } from '../../src/deletion/rules/stuck-pod.ts'
import { keyOf } from '../../src/model/identity.ts'
import { changeOf, entryOf, hook, leaving, liveOf, resourceOf } from '../support/decisions.ts'
import { crashed, pod, serving, waiting } from '../support/health.ts'
import { configMap, job, statefulSet } from '../support/objects.ts'

const hookJob = (policy) => job('migrate', 'true', { notes: hook('pre-install', policy) })
const both = 'hook-succeeded,hook-failed'

/** A hook that fires twice is two changes of one object. */
function runOf(key, manifest) {
  const change = changeOf(manifest)
  return { ...change, resource: { ...change.resource, key } }
}

test.each([
  ['no hook', job('migrate'), false, false],
  ['a hook without a policy', hookJob(), false, false],
  ['before-hook-creation', hookJob('before-hook-creation'), false, false],
  ['hook-succeeded', hookJob('hook-succeeded'), true, false],
  ['hook-failed', hookJob('hook-failed'), false, true],
  ['both', hookJob(both), true, true]
])('the delete policy: %s', (_name, manifest, afterSuccess, afterFailure) => {
  const ends = ['succeeded', 'failed'].map((end) => isDeletedAfter(resourceOf(manifest), end))
  expect(ends).toEqual([afterSuccess, afterFailure])
})

test.each([
  ['a hook that is to go', [hookJob()], true, 1],
  ['a hook that is not', [hookJob()], false, 0],
  ['a hook that fires twice', [hookJob(), hookJob()], true, 1],
  ['an ordinary object', [job('migrate')], true, 0],
  ['a hook with the name of an ordinary object', [hookJob(), job('migrate')], true, 0]
])('after a run: %s', (_name, manifests, isToGo, count) => {
  const changes = manifests.map((one) => changeOf(one))
  const deletion = { entry: entryOf(hookJob()), action: 'delete', isHookPolicy: true }
  expect(hookDeletions(changes, () => isToGo)).toEqual(Array(count).fill(deletion))
})

test.each([
  ['failed, with hook-failed', 'hook-failed', ['pre'], [], true],
  ['failed, with hook-succeeded', 'hook-succeeded', ['pre'], [], false],
  ['succeeded, with hook-succeeded', 'hook-succeeded', [], ['pre'], true],
  ['succeeded, with hook-failed', 'hook-failed', [], ['pre'], false],
  ['has not ended', both, [], [], false],
  ['succeeded and then failed, with hook-succeeded', 'hook-succeeded', ['post'], ['pre'], false],
  ['succeeded and then failed, with hook-failed', 'hook-failed', ['post'], ['pre'], true]
])('after a failed deploy: a hook that %s', (_name, policy, failed, succeeded, goes) => {
  const changes = ['pre', 'post'].map((key) => runOf(key, hookJob(policy)))
  expect(hookDeletionsAfterFailure(changes, new Set(failed), new Set(succeeded))).toHaveLength(Number(goes))
})

test.each([
  ['a Job', job('backup', 'true', { notes: hook('pre-delete') }), true],
  ['a ConfigMap with hook-succeeded', configMap('a', {}, hook('pre-delete', 'hook-succeeded')), true],
  ['a ConfigMap without a policy, which the guards judge', configMap('a', {}, hook('pre-delete')), undefined]
])("an uninstall's hook: %s", (_name, manifest, isHookPolicy) => {
  expect(uninstallHookDeletions([changeOf(manifest)], new Map())).toEqual([
    { entry: entryOf(manifest), action: 'delete', isHookPolicy }
  ])
})

test("an uninstall's hook without a policy is judged as what the history knows", () => {
  const known = entryOf(configMap('a', {}, { mode: 'create-only' }))
  const changes = [changeOf(configMap('a', {}, hook('pre-delete')))]
  expect(uninstallHookDeletions(changes, new Map([[keyOf(known), known]]))).toEqual([
    { entry: known, action: 'delete' }
  ])
})

test('the Job of a run goes as the very object that was read', () => {
  const { type } = resourceOf(job('once'))
  const live = liveOf(job('once'))
  expect(oneOffJobDeletion(type, live)).toMatchObject({
    entry: { kind: 'Job', name: 'once' },
    type,
    live,
    action: 'delete'
  })
})

const old = (index, container, more = {}) => pod(container, { name: `db-${index}`, set: 'old', ...more })
const fresh = (index, container) => pod(container, { name: `db-${index}` })
const unready = { state: { running: {} } }
const gated = { spec: { readinessGates: [{ conditionType: 'example.com/balanced' }] }, status: { conditions: [] } }

test.each([
  ['an old pod that crashes', {}, [old(0, crashed(3))], ['db-0', 0]],
  ['an old pod without its image', {}, [old(0, waiting('ImagePullBackOff'))], ['db-0', 0]],
  ['an old pod that runs, and may yet be ready', {}, [old(0, unready)], ['db-0', 20_000]],
  ['an old pod that waits for a gate', {}, [old(0, serving, gated)], ['db-0', 20_000]],
  ['an old pod that is ready', {}, [old(0, serving)], undefined],
  ['a new pod that crashes', {}, [fresh(0, crashed(3))], undefined],
  ['a broken old pod behind a ready one', {}, [old(0, serving), old(1, crashed(3))], ['db-1', 0]],
  ['a broken old pod behind an unready new one', {}, [old(1, crashed(3)), fresh(0, unready)], undefined],
  ['two broken old pods', {}, [old(10, crashed(3)), old(2, crashed(3))], ['db-2', 0]],
  ['a pod that is already going', {}, [old(0, crashed(3)), leaving(old(1, serving))], undefined],
  ['parallel pods', { podManagementPolicy: 'Parallel' }, [old(0, crashed(3))], undefined],
  ['no pods', {}, [], undefined]
])('a stuck pod: a StatefulSet with %s', (_name, spec, pods, expected) => {
  const isOutdated = ({ metadata }) => metadata.labels['controller-revision-hash'] === 'old'
  const stuck = findStuckPod(statefulSet('db', { spec }), pods, isOutdated, { warningsOf: () => [], startedAt: 0 })
  expect(stuck && [stuck.pod.metadata.name, stuck.ms]).toEqual(expected)
})
