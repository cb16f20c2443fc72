import { knownImmutableFields } from '../../src/changes/immutable-fields.ts'
import { applyLocally, patchLocally } from '../../src/changes/local-apply.ts'
import { configMap, object } from '../support/objects.ts'

const withSpec = (spec) => object('apps/v1', 'Deployment', 'web', { spec })

function stored(spec, ours, theirs = {}) {
  const entry = (manager, operation, fields) => ({ manager, operation, fieldsV1: { 'f:spec': { '.': {}, ...fields } } })
  const managedFields = [entry('helm', 'Apply', ours), entry('kubectl-edit', 'Update', theirs)]
  return object('apps/v1', 'Deployment', 'web', { spec, metadata: { managedFields } })
}

const named = (...names) => ({
  'f:env': Object.fromEntries(names.map((name) => [`k:{"name":"${name}"}`, { '.': {} }]))
})

const env = (...names) => ({ env: names.map((name) => ({ name })) })

const peers = (peer) => ({ from: [{ podSelector: { a: 'b' }, ...peer }] })

test.each([
  ['a default stays', stored({ a: 1, b: 2 }, { 'f:a': {} }), { a: 1 }, { a: 3 }, { a: 3, b: 2 }],
  [
    'a quantity keeps its spelling',
    stored({ limits: { cpu: '500m' } }, {}),
    {},
    { limits: { cpu: 0.5 } },
    { limits: { cpu: '500m' } }
  ],
  [
    'an empty value that was left out before stays out',
    stored({}, { 'f:a': {} }),
    { a: false, env: [] },
    { a: false, env: [] },
    {}
  ],
  ['a new empty value is a change', stored({}, {}), {}, { automount: false }, { automount: false }],
  ['so is one inside a list', stored(peers(), { 'f:from': {} }), peers(), peers({ all: {} }), peers({ all: {} })],
  [
    'and one that someone has removed',
    stored({}, {}),
    { automount: false },
    { automount: false },
    { automount: false }
  ],
  ['a default inside a list stays', stored(peers({ port: 1 }), { 'f:from': {} }), peers(), peers(), peers({ port: 1 })],
  ['an edit inside a list goes', stored(peers({ port: 1 }), {}, { 'f:from': {} }), peers(), peers(), peers()],
  [
    "others' items keep their place, and ours go",
    stored(env('x', 'a', 'b'), named('a', 'b'), named('x')),
    env('a', 'b'),
    env('a', 'c'),
    env('x', 'a', 'c')
  ],
  ['a new order is a change', stored(env('a', 'b'), named('a', 'b')), env('a', 'b'), env('b', 'a'), env('b', 'a')]
])('%s', (_name, live, sent, body, result) => {
  expect(applyLocally(live, withSpec(body), withSpec(sent)).spec).toEqual(result)
})

test('a patch leaves the items that it does not name', () => {
  expect(patchLocally(stored(env('a', 'b'), named('a', 'b')), withSpec(env('b', 'c'))).spec).toEqual(env('a', 'b', 'c'))
})

test('a custom resource has no quantities, and null is a change to it', () => {
  const widget = (spec) => object('example.com/v1', 'Widget', 'w', { spec })
  const [before, after] = [
    widget({ target: { version: '1.1' }, a: 'x' }),
    widget({ target: { version: '1.10' }, a: null })
  ]
  expect(applyLocally(before, after, before)).toEqual(after)
})

const set = (spec) => object('apps/v1', 'StatefulSet', 'db', { spec })

const template = (spec) => ({ metadata: { name: 'data' }, spec })

const service = (spec) => object('v1', 'Service', 'web', { spec })

test.each([
  [withSpec({ selector: { a: 1 } }), withSpec({ selector: { a: 2 } }), ['spec.selector']],
  [withSpec({ replicas: 1 }), withSpec({ replicas: 2 }), []],
  [service({ clusterIP: '10.0.0.1' }), service({ clusterIP: 'None' }), ['spec.clusterIP']],
  [service({ clusterIP: 'None' }), service({}), []],
  [set({}), set({ volumeClaimTemplates: [template({})] }), ['spec.volumeClaimTemplates']],
  [set({ podManagementPolicy: 'Parallel' }), set({}), ['spec.podManagementPolicy']],
  [set({ podManagementPolicy: 'OrderedReady', serviceName: '' }), set({}), []],
  [
    set({ volumeClaimTemplates: [{ ...template({ volumeMode: 'Filesystem' }), kind: 'Claim' }] }),
    set({ volumeClaimTemplates: [template({})] }),
    []
  ],
  [configMap('a'), configMap('a', { a: '2' }), []],
  [{ ...configMap('a'), immutable: true }, configMap('a', { a: '2' }), ['data', 'immutable']]
])('immutable fields, case %#', (live, result, fields) => {
  expect(knownImmutableFields(live, result)).toEqual(fields)
})
