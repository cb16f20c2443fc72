import { join } from 'node:path'
import * as fc from 'fast-check'
import { readYaml } from '../../../src/manifest/yaml.ts'
import { kubectl, toYaml } from '../../support/cluster.ts'
import { objects, patchedByUs } from '../../support/patches.ts'
import { scratchFolder, writeFiles } from '../../support/processes.ts'
import { jsonPatchCase, partialPatchCase } from '../../support/random-patches.ts'

/** One run for all cases: each has a folder, and a suffix that tells its objects from the others'. */
async function patchedByKustomize(cases) {
  const folder = scratchFolder()
  for (const [index, { entry, manifests = objects }] of cases.entries()) {
    const kustomization = { resources: ['all.yaml'], patches: [entry], nameSuffix: `--${index}` }
    writeFiles(join(folder, `case-${index}`), { 'all.yaml': manifests, 'kustomization.yaml': toYaml(kustomization) })
  }
  const resources = cases.map((_case, index) => `case-${index}`)
  writeFiles(folder, { 'kustomization.yaml': toYaml({ resources, sortOptions: { order: 'fifo' } }) })
  const results = cases.map(() => [])
  for (const { value } of readYaml(await kubectl(['kustomize', folder]), 'out')) {
    const [name, index] = value.metadata.name.split('--')
    results[index].push({ ...value, metadata: { ...value.metadata, name } })
  }
  return results
}

const web = (fields) => ({ patch: `{apiVersion: apps/v1, kind: Deployment, ${fields}}` })
const spec = (fields) => web(`metadata: {name: web}, spec: {${fields}}`)
const pod = (fields) => spec(`template: {spec: {${fields}}}`)
const app = (fields) => pod(`containers: [{name: app, ${fields}}]`)
const operations = (list) => ({ target: { kind: 'Deployment' }, patch: `- ${list.join('\n- ')}` })
const marking = (target) => ({ target, patch: '{kind: Any, metadata: {name: any, annotations: {seen: "yes"}}}' })

const examples = [
  ['a value, and a null', spec('replicas: 3, paused: null, strategy: {rollingUpdate: null}')],
  ['a new container', pod('containers: [{name: log, image: log}]')],
  ['the second container', pod('containers: [{name: proxy, image: "proxy:2"}]')],
  ['variables', app('env: [{name: C, value: "3"}, {name: A, value: null, valueFrom: {fieldRef: {fieldPath: x}}}]')],
  ['lists without a key', pod('tolerations: [{key: b}], containers: [{name: app, args: [c]}]')],
  [
    'mounts and volumes',
    pod('volumes: [{name: b}], containers: [{name: app, volumeMounts: [{name: b, mountPath: /a}]}]')
  ],
  ['a port of one protocol', app('ports: [{containerPort: 53, protocol: TCP, name: dns}]')],
  ['finalizers', web('metadata: {name: web, finalizers: [x/three, x/two]}')],
  ['deleting an item', pod('containers: [{name: proxy, $patch: delete}]')],
  ['deleting the last item', pod('volumes: [{name: data, $patch: delete}]')],
  ['deleting an item that is not there', app('env: [{name: Z, $patch: delete}]')],
  ['deleting a mapping', spec('strategy: {$patch: delete}')],
  ['deleting a list', app('env: [{$patch: delete}]')],
  ['deleting an object', web('metadata: {name: web}, $patch: delete')],
  ['replacing a mapping', spec('strategy: {$patch: replace, type: Recreate}')],
  ['replacing a list', app('env: [{name: Z, value: z}, {$patch: replace}]')],
  [
    "a Service's ports",
    { patch: '{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80, nodePort: 1}]}}' }
  ],
  [
    "a custom resource's list",
    { target: { kind: 'Widget' }, patch: '{kind: W, metadata: {name: w}, spec: {containers: [{name: b, image: b}]}}' }
  ],
  [
    'a new name',
    { target: { kind: 'Service' }, options: { allowNameChange: true }, patch: '{kind: Service, metadata: {name: www}}' }
  ],
  [
    'every kind of operation',
    operations([
      '{op: test, path: /spec/replicas, value: 1}',
      '{op: replace, path: /spec/replicas, value: 2}',
      '{op: add, path: /spec/template/spec/containers/0/args/-, value: c}',
      '{op: add, path: /spec/template/spec/containers/0/args/0, value: z}',
      '{op: remove, path: /spec/template/spec/containers/1}',
      '{op: copy, from: /metadata/labels, path: /spec/selector}',
      '{op: move, from: /metadata/annotations/a~1b, path: /metadata/annotations/c}'
    ])
  ],
  ['replacing a key that is not there', operations(['{op: replace, path: /spec/paused, value: true}'])],
  [
    'a number that is copied to the first annotation',
    { target: { kind: 'Service' }, patch: '- {op: copy, from: /spec/ports/-1/port, path: /metadata/annotations/port}' }
  ],
  [
    'unquoted labels and annotations',
    {
      target: { kind: 'Service' },
      patch: '{kind: S, metadata: {name: s, labels: {a: 1.10}, annotations: {b: yes, c: 010}}}'
    }
  ],
  ['a whole name', marking({ name: 'web' })],
  ['a pattern', marking({ name: 'web.*', kind: 'Widget|Service' })],
  ['a group and version', marking({ group: 'apps', version: 'v1' })],
  ['a namespace', marking({ namespace: 'default' })],
  ['labels', marking({ labelSelector: 'tier in (front, back),tier!=back' })],
  ['a missing label', marking({ labelSelector: '!tier' })],
  ['annotations', marking({ annotationSelector: 'a/b=1' })]
]

describe('kubectl kustomize', () => {
  let theirs

  beforeAll(async () => {
    theirs = await patchedByKustomize(examples.map(([, entry]) => ({ entry })))
  })

  test.each(examples.map((row, index) => [...row, index]))('agrees on %s', (_name, entry, index) => {
    expect(patchedByUs(toYaml(entry))).toEqual({ result: theirs[index], problems: [] })
  })

  test.each([
    '{op: add, path: /spec/template/metadata/annotations/a, value: b}',
    '{op: add, path: /spec/template/spec/initContainers/-, value: {name: a}}',
    '{op: replace, path: /metadata/finalizers/-3, value: x/a}',
    '{op: replace, path: /metadata/finalizers/-, value: x/a}',
    '{op: remove, path: /spec/paused}'
  ])('refuses %s too', async (operation) => {
    const entry = operations([operation])
    await expect(patchedByKustomize([{ entry }])).rejects.toThrow(/operation does not apply|Unable to/)
    expect(patchedByUs(toYaml(entry)).problems).toEqual([expect.stringContaining('failed, because')])
  })
})

/** The order of these lists differs on purpose, and has its own tests. Empty annotations are dropped later. */
function withoutOrder(value, field) {
  if (typeof value !== 'object' || value === null) return value
  if (field === 'annotations' && Object.keys(value).length === 0) return undefined
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutOrder(item, key)]))
  const items = value.map((item) => withoutOrder(item))
  return ['env', 'initContainers'].includes(field) ? items.sort((a, b) => a.name.localeCompare(b.name)) : items
}

test.each([
  ['partial objects', partialPatchCase, withoutOrder],
  ['JSON patches', jsonPatchCase, (result) => result]
])('seeded %s give what kustomize gives', async (_name, arbitrary, comparable) => {
  const cases = await fc.sample(arbitrary, { seed: 1, numRuns: 150 })
  const theirs = await patchedByKustomize(cases)
  for (const [index, given] of cases.entries()) {
    // kustomize leaves it in a list that the object did not have, and no server takes that.
    if (JSON.stringify(theirs[index]).includes('$patch')) continue
    const { result, problems } = patchedByUs(toYaml(given.entry), given.manifests)
    expect({ given, problems, result: comparable(result) }).toEqual({
      given,
      problems: [],
      result: comparable(theirs[index])
    })
  }
})
