// What the plan and its digest make of the changes.
import { checkGate, digestOf } from '../../src/history/plan-digest.ts'
import { inventoryFor } from '../../src/history/inventory.ts'
import { asUnchanged } from '../../src/history/unchanged.ts'
import { keyOf } from '../../src/model/identity.ts'
import { buildGraph } from '../../src/plan/graph.ts'
import { planAfterFailure, planNamespace, planRevision, planUnchanged, planUninstall } from '../../src/plan/planners.ts'
import { planRestart, restartChange } from '../../src/plan/restart.ts'
import { asApproved } from '../../src/plan/snapshot.ts'
import { noChange } from '../../src/changes/change.ts'
import { splitByAction } from '../../src/plan/hooks.ts'
import { deletionOf, hook, liveOf, resourceOf, revisionOf, snapshotOf } from '../support/decisions.ts'
import { claim, configMap, deployment, job, object, secret, service, statefulSet } from '../support/objects.ts'
import { release, resourcesOf, targetOf } from '../support/resources.ts'

const options = { wait: true, failFast: true }

function planning(manifests, action, more = {}) {
  const desired = { ...targetOf([]), ...splitByAction(resourcesOf(manifests), 'install', { hooks: true, test: true }) }
  const changes = desired.resources.map((resource) => ({ ...noChange(resource), action }))
  return snapshotOf(desired, { changes, graph: buildGraph(desired, true, []), ...more })
}

const ofType = ({ operations }, type) => operations.filter((one) => one.type === type)
const digest = (snapshot) => digestOf(snapshot, 'cluster', release)
const [web, db] = [deployment('web'), statefulSet('db')]

test.each([
  ['an update that is now a replace', web, 'apply', 'replace', false],
  ['a replace that is now an update', web, 'replace', 'apply', false],
  ['a creation that is now a replace', web, 'create', 'replace', false],
  ['a replace that still is one', web, 'replace', 'replace', true],
  ['an unchanged object that is now an update', web, 'none', 'apply', true],
  ['a Job that has to run again', job('migrate'), 'none', 'replace', true],
  ['a Secret, whose values the plan does not cover', secret('key', {}), 'apply', 'replace', true]
])('the gate, and %s', (_name, manifest, planned, now, opens) => {
  const passing = expect(() => checkGate(digest(planning([manifest], planned)), digest(planning([manifest], now))))
  if (opens) passing.not.toThrow()
  else passing.toThrow('is out of date: the objects to delete or replace differ.')
})

test.each([
  ['is to be deleted', 'delete', true, false],
  ['has gone meanwhile', 'forget', true, false],
  ['is kept', 'keep', true, true],
  ['is protected', 'protect', true, true],
  ['is not pruned', 'delete', false, true]
])('the digest, and an object that %s', (_name, action, removes, isAsWithout) => {
  const deletions = [deletionOf(configMap('old'), action)]
  expect(digest(planning([web], 'apply', { deletions, removes })) === digest(planning([web], 'apply'))).toBe(
    isAsWithout
  )
})

test('only an update that nobody approved may become a replace', () => {
  const mayReplace = (snapshot) => ofType(planRevision(snapshot, options), 'apply')[0].mayBecome.includes('replace')
  const snapshot = planning([web], 'apply')
  expect([mayReplace(snapshot), mayReplace(asApproved(snapshot))]).toEqual([true, false])
})

const dbWith = (notes) => statefulSet('db', { notes })
const deploy = (manifests, more = {}) => planRevision(planning(manifests, 'apply'), { ...options, ...more })
const unchanged = (manifests) => planUnchanged(planning(manifests, 'none'), options)
const restart = (manifest) =>
  planRestart([restartChange(resourceOf(manifest), liveOf(manifest), 0)], targetOf([]), options)

test.each([
  ['a deploy of a StatefulSet', deploy([db]), 1],
  ['a deploy that patches one', deploy([dbWith({ mode: 'patch' })]), 1],
  ['a deploy that only names one', deploy([dbWith({ mode: 'external' })]), 0],
  ['a deploy that does not wait for it', deploy([dbWith({ wait: 'false' })]), 0],
  ['a deploy that waits for nothing', deploy([db], { wait: false }), 0],
  ['a deploy of a Deployment', deploy([web]), 0],
  ['an unchanged run, which holds no lock', unchanged([db]), 0],
  ['an unchanged run that holds it for its tests', unchanged([db, job('smoke', 'true', { notes: hook('test') })]), 1],
  ['a restart', restart(db), 0]
])('stuck pods are deleted in %s', (_name, plan, count) => {
  expect(ofType(plan, 'deleteStuckPods')).toHaveLength(count)
})

test('the deletion of stuck pods starts together with its wait, and just after it', () => {
  const { operations } = deploy([db])
  const index = operations.findIndex(({ type }) => type === 'deleteStuckPods')
  const { key, after } = operations[index]
  expect(operations[index - 1]).toMatchObject({ type: 'awaitReady', key, after })
})

test.each([
  ['a Job with a generated name', job('migrate-'), 'create', 1],
  ['such a Job that does not run', job('migrate-'), 'none', 0],
  ['a new Job with a fixed name', job('migrate'), 'create', 0],
  ['a Job that is replaced', job('migrate'), 'replace', 0]
])('earlier Jobs are stopped for %s', (_name, manifest, action, count) => {
  expect(ofType(planRevision(planning([manifest], action), options), 'stopEarlierJobs')).toHaveLength(count)
})

test("earlier Jobs are stopped when the new Job's turn has come, and before it is written", () => {
  const manifests = [db, job('migrate-', 'true', { notes: { 'depends-on': 'StatefulSet/db' } })]
  const plan = planRevision(planning(manifests, 'create'), options)
  const [stop] = ofType(plan, 'stopEarlierJobs')
  expect(stop.after).toContain(ofType(plan, 'awaitReady').find(({ key }) => key === resourceOf(db).key).id)
  expect(ofType(plan, 'apply').find(({ key }) => key === stop.key).after).toContain(stop.id)
})

function deeplyFrozen(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value
  const isCollection = value instanceof Map || value instanceof Set
  // Freezing does not close a Map or a Set.
  for (const method of isCollection ? ['set', 'add', 'delete', 'clear'] : [])
    Object.defineProperty(value, method, { value: undefined })
  Object.freeze(value)
  for (const part of isCollection ? value.values() : Object.values(value)) deeplyFrozen(part)
  return value
}

const unsettled = { endedJobs: [], abandonedJobs: [], failed: new Set(), succeeded: new Set() }

test.each([
  ['a revision', (snapshot) => planRevision(snapshot, options)],
  ['an unchanged run', (snapshot) => planUnchanged(snapshot, options)],
  ['an uninstall', (snapshot) => planUninstall(snapshot, release, options)],
  ['a namespace', (snapshot) => planNamespace(snapshot, release)],
  ['what follows a failure', (snapshot) => planAfterFailure(planRevision(snapshot, options), unsettled)],
  ['an approval', asApproved],
  ['a comparison with the last revision', (snapshot) => asUnchanged(snapshot, true)],
  ['the inventory', (snapshot) => inventoryFor(snapshot, 2)],
  ['the digest', digest]
])('%s is worked out without changing the Snapshot', (_name, plan) => {
  const hooks = ['pre-install', 'test'].map((event) => job(event, 'true', { notes: hook(event, 'hook-succeeded') }))
  const manifests = [object('v1', 'Namespace', 'ns'), web, db, service('web'), job('migrate-'), ...hooks]
  const deletions = [service('old'), deployment('old'), configMap('old')].map((one) => deletionOf(one))
  deletions.push(deletionOf(claim('data'), 'protect'), deletionOf(configMap('gone'), 'forget'))
  const entries = deletions.map(({ entry }) => entry)
  const snapshot = planning(manifests, 'create', {
    deletions,
    history: [revisionOf(1, 'deployed', entries)],
    inventory: new Map(entries.map((entry) => [keyOf(entry), entry]))
  })
  expect(() => plan(deeplyFrozen(snapshot))).not.toThrow()
})
