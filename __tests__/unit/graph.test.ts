import * as fc from 'fast-check'
import { deletionWaves } from '../../src/deletion/rules/order.ts'
import { reachableFrom } from '../../src/plan/explicit-edges.ts'
import { buildGraph, directDependencies } from '../../src/plan/graph.ts'
import { entryFor } from '../../src/history/inventory.ts'
import { configMap, definition, deployment, job, object, service, widget } from '../support/objects.ts'
import { targetOf } from '../support/resources.ts'

function planned(objects) {
  const desired = targetOf(objects)
  const problems = []
  const graph = buildGraph(desired, true, problems)
  const key = (name) => desired.resources.find(({ declaredName }) => declaredName === name).key
  return { desired, graph, problems, waits: (name, on) => reachableFrom(graph, [key(name)]).has(key(on)) }
}

const using = (name) => ({ container: { envFrom: [{ configMapRef: { name } }] } })

test('before waits for configuration, and holds every workload but those that it needs', () => {
  const { waits } = planned([
    deployment('web'),
    deployment('cache'),
    deployment('db', { notes: { 'depends-on': 'Deployment/cache' } }),
    configMap('settings'),
    job('migrate', '', { notes: { phase: 'before', 'depends-on': 'Deployment/db' } }),
    job('smoke', '', { notes: { phase: 'after' } })
  ])
  expect([
    waits('migrate', 'settings'),
    waits('web', 'migrate'),
    waits('db', 'migrate'),
    waits('cache', 'migrate'),
    waits('smoke', 'web')
  ]).toEqual([true, true, false, false, true])
})

test('an inferred edge yields to an explicit one, and an object that waits holds up nothing unrelated', () => {
  const { waits } = planned([
    deployment('web', using('late')),
    configMap('late', {}, { 'depends-on': 'Deployment/web' }),
    deployment('other')
  ])
  expect([waits('late', 'web'), waits('web', 'late'), waits('other', 'late')]).toEqual([true, false, false])
})

test('a webhook is written after its backend, and only a CRD is waited for until it is ready', () => {
  const hook = object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'hook', {
    webhooks: [{ clientConfig: { service: { name: 'web', namespace: 'ns' } } }]
  })
  const { waits, graph } = planned([
    hook,
    service('web'),
    { ...deployment('web'), metadata: { name: 'backend' } },
    widget('example.com', 'w'),
    definition('example.com')
  ])
  expect([waits('hook', 'backend'), waits('w', 'hook')]).toEqual([true, true])
  expect(
    [...graph.values()]
      .flat()
      .filter(({ until }) => until === 'ready')
      .map(({ on }) => on)
  ).toEqual([expect.stringMatching(/^CustomResourceDefinition/)])
})

test('a name that fits two objects must be spelt out', () => {
  const twins = [widget('a.example', 'w'), widget('b.example', 'w')]
  expect(planned([...twins, configMap('c', {}, { 'depends-on': 'Widget/w' })]).problems[0].message).toContain(
    'Write Widget.a.example/ns/w or Widget.b.example/ns/w'
  )
  expect(planned([...twins, configMap('c', {}, { 'depends-on': 'Widget.b.example/w' })]).problems).toEqual([])
})

test('a mistyped dependency or annotation gets a suggestion', () => {
  expect(planned([job('migrate'), configMap('a', {}, { 'depends-on': 'Job/migrat' })]).problems[0].message).toContain(
    'Job/migrat is not in this release. Did you mean Job/migrate?'
  )
  expect(() => planned([configMap('a', {}, { depends_on: 'Job/x' })])).toThrow('Did you mean kube-release/depends-on?')
})

test('whatever is declared, the graph is refused or has no cycle, and deletion reverses every explicit edge', async () => {
  const makers = [
    (name, notes) => configMap(name, {}, notes),
    (name, notes, uses) => deployment(name, { ...using(uses), notes }),
    (name, notes, uses) => job(name, '', { ...using(uses), notes }),
    (name, notes) => service(name, {}, notes),
    (name, notes) => widget('example.com', name, {}, notes)
  ]
  const item = fc.record({
    kind: fc.nat(4),
    on: fc.option(fc.nat(7), { freq: 2 }),
    uses: fc.nat(7),
    phase: fc.constantFrom('', 'before', 'after'),
    hook: fc.constantFrom('', '', '', 'pre-install', 'post-install')
  })
  let accepted = 0
  await fc.assert(
    fc.property(fc.array(item, { minLength: 8, maxLength: 8 }), (items) => {
      const objects = items.map(({ kind, on, uses, phase, hook }, index) => {
        const notes = {
          ...(on !== null && on !== index && { 'depends-on': `${makers[items[on].kind]('x', {}).kind}/n${on}` }),
          ...(kind === 2 && phase && { phase }),
          ...(hook && { 'helm.sh/hook': hook })
        }
        return makers[kind](`n${index}`, notes, `n${uses}`)
      })
      let plan
      try {
        plan = planned([...objects, definition('example.com')])
      } catch (error) {
        return void expect(error.message).toContain('These wait for each other')
      }
      accepted++
      const { graph, desired } = plan
      for (const [key, edges] of graph)
        expect(
          reachableFrom(
            graph,
            edges.map(({ on }) => on)
          )
        ).not.toContain(key)
      const deletions = desired.resources.map((resource) => ({
        key: resource.key,
        entry: { ...entryFor(resource), after: directDependencies(graph, resource.key) }
      }))
      const waves = deletionWaves(deletions)
      expect(waves.flat()).toHaveLength(deletions.length)
      const waveOf = (key) => waves.findIndex((wave) => wave.some((deletion) => deletion.key === key))
      for (const { key, entry } of deletions) for (const on of entry.after) expect(waveOf(key)).toBeLessThan(waveOf(on))
    }),
    { seed: 1, numRuns: 1500 }
  )
  expect(accepted).toBeGreaterThan(200)
})

test('Services are deleted together, at the end of their wave', () => {
  const { desired } = planned([service('a'), configMap('a'), deployment('a'), service('b'), configMap('b')])
  const waves = deletionWaves(desired.resources.map((resource) => ({ entry: entryFor(resource) })))
  expect(waves.map((wave) => wave.map(({ entry }) => `${entry.kind}/${entry.name}`))).toEqual([
    ['Deployment/a'],
    ['ConfigMap/a', 'ConfigMap/b', 'Service/a', 'Service/b']
  ])
})
