import * as fc from 'fast-check'
import { execute } from '../../src/execute/executor.ts'
import { keyOf } from '../../src/model/identity.ts'
import { buildGraph } from '../../src/plan/graph.ts'
import { knownInventory } from '../../src/history/inventory.ts'
import { planDeletionsOnly, planRecovery, planRevision, planUninstall, planUnchanged } from '../../src/plan/planners.ts'
import { RevisionDraft } from '../../src/history/revision-draft.ts'
import { scopeOf } from '../../src/system/signals.ts'
import { configMap, idle, job, object, service, widget } from '../support/objects.ts'
import { release, targetOf } from '../support/resources.ts'

const options = { wait: true, failFast: true }

/** The snapshot that a cluster with these objects would give. */
function snapshotOf(desired, history = [], live = new Set()) {
  const inventory = knownInventory(history, release)
  const declared = new Set(desired.resources.map(({ id }) => keyOf(id)))
  const changes = desired.resources.map((resource) => ({
    resource,
    body: resource.object,
    ...(live.has(keyOf(resource.id))
      ? { action: 'apply', outcome: 'updated' }
      : { action: 'create', outcome: 'created' })
  }))
  const deletions = [...inventory]
    .filter(([key]) => !declared.has(key))
    .map(([key, entry]) => ({ entry, action: live.has(key) ? 'delete' : 'forget' }))
  const graph = buildGraph(desired, true, [])
  return {
    desired,
    history,
    inventory,
    graph,
    changes,
    deletions,
    earlierCopies: [],
    held: [],
    unrestored: [],
    removes: true,
    takenAt: 0
  }
}

/** The ids in the order in which they start, where `failing` fail. */
async function started({ operations, stopsOnFailure }, ...failing) {
  const ids = []
  const perform = ({ id, type }) => {
    if (type !== 'barrier') ids.push(id.replace(/(\.[\w.]+)?\/ns\//, '/'))
    if (failing.includes(ids.at(-1)) && type !== 'barrier') throw new Error('refused')
  }
  await execute(operations, { perform, stop: scopeOf(), stopsOthers: () => stopsOnFailure })
  return ids
}

const historyOf = (objects) => {
  const draft = RevisionDraft.begin(snapshotOf(targetOf(objects)), { release, run: {}, intent: {} })
  return [draft.revision]
}
const keysOf = (objects) => new Set(targetOf(objects).resources.map(({ key }) => key))

test('a revision is committed after all is ready, and before the prune', async () => {
  const before = [idle('web'), configMap('old')]
  const plan = planRevision(snapshotOf(targetOf([idle('web')], 'upgrade'), historyOf(before), keysOf(before)), options)
  expect(await started(plan)).toEqual([
    'apply Deployment/web',
    'ready Deployment/web',
    'verify',
    'conclude',
    'commit',
    'prune',
    'delete ConfigMap/old',
    'gone ConfigMap/old'
  ])
  expect(await started(plan, 'ready Deployment/web')).toEqual(['apply Deployment/web', 'ready Deployment/web'])
})

test('an unchanged run verifies, and commits nothing', async () => {
  expect(await started(planUnchanged(snapshotOf(targetOf([configMap('a')])), options))).toEqual([
    'apply ConfigMap/a',
    'ready ConfigMap/a',
    'verify',
    'conclude'
  ])
})

test('a hook for two events runs at both', async () => {
  const hook = job('hook', 'true', { notes: { 'helm.sh/hook': 'pre-install,post-install' } })
  const ids = await started(planRevision(snapshotOf(targetOf([hook, configMap('a')])), options))
  expect(ids.filter((id) => id.startsWith('apply'))).toEqual([
    'apply Job/hook',
    'apply ConfigMap/a',
    'apply Job/hook@post'
  ])
})

test('an uninstall keeps the operator and the history while its resources have not gone', async () => {
  const before = [widget('example.com', 'db'), idle('operator')]
  const plan = planUninstall(snapshotOf(targetOf([], 'delete'), historyOf(before), keysOf(before)), release, options)
  expect((await started(plan)).slice(-3)).toEqual(['delete Deployment/operator', 'gone Deployment/operator', 'commit'])
  expect(await started(plan, 'gone Widget/db')).toEqual(['uninstall', 'delete Widget/db', 'gone Widget/db'])
})

test('a chain of 5,000 is planned, run and deleted', async () => {
  const chain = Array.from({ length: 5000 }, (_item, index) =>
    configMap(`c${index}`, {}, index < 4999 ? { 'depends-on': `ConfigMap/c${index + 1}` } : {})
  )
  const snapshot = snapshotOf(targetOf(chain))
  expect((await started(planRevision(snapshot, options)))[0]).toBe('apply ConfigMap/c4999')
  const deletions = [...RevisionDraft.begin(snapshot, { release, run: {} }).inventory.values()].map((entry) => ({
    entry,
    action: 'delete'
  }))
  expect((await started(planDeletionsOnly(deletions, false))).at(-1)).toBe('delete ConfigMap/c4999')
})

test.each([
  ['nothing', [{ status: 'deployed' }], 'none'],
  ['cleanup', [{ status: 'deployed' }], 'cleanup'],
  ['rollback', [{ status: 'deployed' }], 'rollback'],
  ['rollback', [{ status: 'failed' }], 'cleanup'],
  ['rollback', [{ status: 'superseded' }, { status: 'uninstalled' }], 'cleanup']
])('a record that says %s on failure, after %j, is recovered by: %s', (onFailure, earlier, type) => {
  expect(planRecovery({ data: { intent: { onFailure } } }, earlier).type).toBe(type)
})

test('a plan that names an operation which it lacks is not run', () => {
  expect(() => execute([{ id: 'a', after: ['b'] }], { stop: scopeOf() })).toThrow('a follows b')
})

const pool = [
  configMap('a'),
  configMap('b', {}, { 'depends-on': 'ConfigMap/a' }),
  service('web'),
  idle('web'),
  job('migrate', 'true', { notes: { phase: 'before' } }),
  job('smoke', 'true', { notes: { phase: 'after' } }),
  job('hook', 'true', {
    notes: { 'helm.sh/hook': 'pre-upgrade,post-upgrade', 'helm.sh/hook-delete-policy': 'hook-succeeded' }
  }),
  object('v1', 'ServiceAccount', 'robot'),
  widget('example.com', 'db')
]

/** Runs a real plan on a set of names. `history` gets only what was stored before a kill. */
async function play(state, { objects, isUninstall, failAt, killAt, failFast }, scheduler) {
  const { history, live } = state
  const snapshot = snapshotOf(isUninstall ? targetOf([], 'delete') : targetOf(objects, 'upgrade'), history, live)
  const plan = isUninstall
    ? planUninstall(snapshot, release, options)
    : planRevision(snapshot, { wait: true, failFast })
  const draft = RevisionDraft.begin(snapshot, {
    release,
    run: {},
    intent: { command: isUninstall ? 'uninstall' : 'deploy' }
  })
  const stop = scopeOf()
  const succeeded = new Set()
  const early = []
  let [count, isKilled] = [0, false]
  const store = () => isKilled || (state.history = [...history, draft.revision])
  store()
  const perform = async (operation) => {
    const { id, type, key, after } = operation
    early.push(...after.filter((before) => !succeeded.has(before)).map((before) => `${id} before ${before}`))
    const turn = type === 'barrier' ? -1 : count++
    await scheduler.schedule(Promise.resolve())
    // A write that fails, or whose run is killed, may have arrived all the same.
    if (type === 'apply') live.add(key.replace(/@.*/, ''))
    if (turn === killAt) stop.abort((isKilled = true))
    if (turn === failAt) throw new Error('refused')
    if (type === 'delete' && live.delete(key)) draft.forget(draft.inventory.get(key), 0)
    if (type === 'commit') store(draft.succeed(snapshot.desired, [], ''))
    succeeded.add(id)
  }
  const journal = await scheduler.waitFor(
    execute(plan.operations, { perform, stop, stopsOthers: () => plan.stopsOnFailure })
  )
  if (!succeeded.has('commit')) draft.fail('failed')
  store()
  const done = [...journal].filter(([, { state: end }]) => end === 'done').map(([id]) => id)
  return { early, isJournalTrue: done.length === succeeded.size, isWhole: done.length === plan.operations.length }
}

test('for any plan, failure point and kill point, nothing runs after a failed dependency, and no object is lost track of', async () => {
  const point = fc.option(fc.nat(25), { freq: 2 })
  const run = fc.record({
    objects: fc.shuffledSubarray(pool.slice(1)).map((some) => [pool[0], ...some]),
    isUninstall: fc.constantFrom(false, false, true),
    failAt: point,
    killAt: point,
    failFast: fc.boolean()
  })
  await fc.assert(
    fc.asyncProperty(fc.array(run, { minLength: 1, maxLength: 5 }), fc.scheduler(), async (runs, scheduler) => {
      const state = { history: [], live: new Set() }
      for (const one of runs) {
        expect(await play(state, one, scheduler)).toMatchObject({ early: [], isJournalTrue: true })
        expect([...knownInventory(state.history, release).keys()]).toEqual(expect.arrayContaining([...state.live]))
      }
      const { isWhole } = await play(state, { isUninstall: true }, scheduler)
      expect([isWhole, [...state.live]]).toEqual([true, []])
    }),
    { seed: 1, numRuns: 150 }
  )
})
