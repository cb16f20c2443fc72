// The guards that compare a run with the revisions before it.
import { leftByRollback } from '../../src/deletion/rules/guards/left-by-rollback.ts'
import { distantHistory, movedWorkloads, replacedRelease } from '../../src/deletion/rules/guards/wrong-release.ts'
import { keyOf } from '../../src/model/identity.ts'
import {
  allowing,
  changeOf,
  deletionOf,
  entryOf,
  hook,
  resourceOf,
  revisionOf,
  snapshotOf,
  withMeta
} from '../support/decisions.ts'
import { configMap, definition, deployment, job, object } from '../support/objects.ts'
import { release, targetOf } from '../support/resources.ts'

const config = configMap('config')

test.each([
  ['a later deploy created', entryOf(config, { createdIn: 3 }), {}, false],
  ['the revision declares', entryOf(config, { createdIn: 1 }), { isInTarget: true }, true],
  ['the revision had left over', entryOf(config, { createdIn: 1, declared: false }), { isInTarget: true }, false],
  ['the revision holds in a form that cannot be read', entryOf(config, { createdIn: 1 }), { isUnreadable: true }, true],
  ['is a Job', entryOf(job('migrate'), { createdIn: 3 }), {}, true],
  ['is a CRD', entryOf(definition('example.com'), { createdIn: 3 }), {}, true],
  ['is a Namespace', entryOf(object('v1', 'Namespace', 'extra'), { createdIn: 3 }), {}, true],
  ['is a hook', entryOf(config, { createdIn: 3, isHook: true }), {}, true],
  ['is create-only', entryOf(config, { createdIn: 3, mode: 'create-only' }), {}, true],
  ["is a canary's copy", entryOf(config, { createdIn: 3, isCopy: true }), {}, false],
  ['a good deploy adopted', entryOf(config), {}, false],
  ['only a failed deploy adopted', entryOf(config), { status: 'failed' }, true],
  ['is older than the revision', entryOf(config, { createdIn: 1 }), {}, false],
  ['is as old as the revision, in an undo', entryOf(config, { createdIn: 2 }), { onlyNewer: true }, true],
  ['is newer than the revision, in an undo', entryOf(config, { createdIn: 3 }), { onlyNewer: true }, false],
  ['was adopted, in an undo', entryOf(config), { onlyNewer: true }, true]
])('a rollback, and an object that %s', (_name, entry, given, stays) => {
  const { isInTarget, isUnreadable = false, onlyNewer = false, status = 'deployed' } = given
  const target = revisionOf(2, 'superseded', isInTarget ? [entry] : [])
  const history = [target, revisionOf(3, status, [entry])]
  const left = leftByRollback(history, target, release, { onlyNewer, isUnreadable: () => isUnreadable })
  expect(left).toEqual(stays ? [entry] : [])
})

const [web, api] = [deployment('web'), deployment('api')]
const moved = (manifest) => withMeta(manifest, { namespace: 'prod' })

/** A deploy of `after` on a good revision of `before`. */
function deploying(before, after, { action = 'create', deletion = 'delete', status = 'deployed', dormant = [] } = {}) {
  const entries = before.map((one) => entryOf(one))
  const changes = after.map((one) => changeOf(one, { action }))
  const declared = [...after, ...dormant].map((one) => keyOf(entryOf(one)))
  return snapshotOf(
    { ...targetOf(after), dormant: dormant.map(resourceOf) },
    {
      history: [revisionOf(1, status, entries)],
      inventory: new Map(entries.map((entry) => [keyOf(entry), entry])),
      changes,
      deletions: before.map((one) => deletionOf(one, deletion)).filter(({ entry }) => !declared.includes(keyOf(entry)))
    }
  )
}

const named = (...names) => allowing(...names).allowDataLoss
const external = deployment('db', { notes: { mode: 'external' } })

test.each([
  ['moves its workload', deploying([web], [moved(web)]), false, true],
  ['runs another workload elsewhere', deploying([web], [moved(api)]), false, true],
  ['moves it, with all data loss allowed', deploying([web], [moved(web)]), true, true],
  ['moves it, and names it', deploying([web], [moved(web)]), named('Deployment/web'), false],
  ['moves two, and names one', deploying([web, api], [moved(web)]), named('Deployment/web'), true],
  ['moves one of two', deploying([web, api], [api, moved(web)]), false, false],
  ['moves it, and leaves only an external one', deploying([web], [external, moved(web)]), false, true],
  ['only drops a namespace', deploying([web, moved(api)], [moved(api)], { action: 'none' }), false, false],
  ['finds its namesake made already', deploying([web, moved(web)], [moved(web)], { action: 'none' }), false, true],
  ['renames it in place', deploying([web], [api]), false, false],
  ['moves only a Job', deploying([job('migrate')], [moved(web)]), false, false],
  ['runs only a Job elsewhere', deploying([web], [moved(job('migrate'))]), false, false],
  ['keeps the old workload', deploying([web], [moved(web)], { deletion: 'keep' }), false, false]
])('another namespace: a deploy that %s', (_name, snapshot, allowed, isRefused) => {
  expect(movedWorkloads(snapshot, release, allowed)).toHaveLength(Number(isRefused))
})

const deleteHook = job('backup', 'true', { notes: hook('pre-delete') })

test.each([
  ['share an object', deploying([web, config], [api, config]), false, false],
  ['share none', deploying([web, config], [api]), false, true],
  ['share only a name in another namespace', deploying([web], [moved(web)]), false, true],
  ['share a generated name', deploying([web, job('migrate-')], [job('migrate-')]), false, false],
  ['share a hook that does not fire', deploying([web, deleteHook], [api], { dormant: [deleteHook] }), false, false],
  ['share none with a failed install', deploying([web], [api], { status: 'failed' }), false, false],
  ['share none, with all allowed', deploying([web], [api]), true, false],
  ['share none, with the workloads named', deploying([web, config], [api]), named('Deployment/web'), false],
  ['share none, with something else named', deploying([web, config], [api]), named('ConfigMap/config'), true],
  ['replace a release without workloads', deploying([config], [api]), false, true],
  ['replace it, with its objects named', deploying([config], [api]), named('ConfigMap/config'), false],
  ['share none, but delete nothing', deploying([web], [api], { deletion: 'keep' }), false, false]
])('a wrong path: manifests that %s', (_name, snapshot, allowed, isRefused) => {
  expect(replacedRelease(snapshot, allowed)).toHaveLength(Number(isRefused))
})

const install = (objects) => deploying([], objects, { status: 'failed' })

test.each([
  ['a first install elsewhere', install([moved(web)]), true],
  ['a first install beside its history', install([web, moved(api)]), false],
  ['a first install for the whole cluster', install([definition('example.com')]), false],
  ['a later deploy elsewhere', deploying([moved(web)], [moved(web)]), false]
])('a distant history: %s', (_name, snapshot, warns) => {
  expect(distantHistory(snapshot, release)).toHaveLength(Number(warns))
})
