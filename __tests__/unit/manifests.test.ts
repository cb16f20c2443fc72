import * as fc from 'fast-check'
import { mergeValues } from '../../src/charts/rules/values.ts'
import { resolveDeferred } from '../../src/manifest/deferred.ts'
import { readManifests } from '../../src/manifest/documents.ts'
import { replaceImages } from '../../src/images/rules/replace-images.ts'
import { normalize } from '../../src/manifest/normalize.ts'
import { substituteInManifest } from '../../src/manifest/object-references.ts'
import { newReading, readYaml, writeYaml } from '../../src/manifest/yaml.ts'
import { egressRules } from '../../src/bundles/rules/egress.ts'
import { parseImageRule } from '../../src/model/image.ts'
import { decodeText } from '../../src/model/text-file.ts'
import { configMap, object, secret } from '../support/objects.ts'
import { resourcesOf } from '../support/resources.ts'

const clean = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    é\n    two\n'
const expected = configMap('a', { text: 'é\ntwo\n' })

const read = (content, kind = 'named', reading = newReading()) =>
  readManifests({ file: 'f.yaml', text: decodeText(Buffer.from(content)), kind }, reading)

function refusalOf(work) {
  try {
    return work()
  } catch ({ problems }) {
    return problems.map(({ message, place }) => `${place?.line}: ${message}`).join('\n')
  }
}

test.each([
  ['comments and empty documents', `# one\n---\n# two\n---\n${clean}---\n`],
  ['an end marker', `--- # start\n${clean}...\n`],
  ['a directive', `%YAML 1.1\n---\n${clean}`],
  ['CRLF and a byte order mark', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['JSON', JSON.stringify(expected, null, '\t')],
  ['a List', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [expected] })],
  [
    'a typed list',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'ConfigMapList',
      items: [{ metadata: expected.metadata, data: expected.data }]
    })
  ]
])('%s reads as the clean file does', (_name, content) => {
  expect(read(content).map((manifest) => manifest.object)).toEqual([expected])
})

test('a stream of JSON objects, and files joined with their marks, are several documents', () => {
  expect(read(`${JSON.stringify(expected)}\n${JSON.stringify(expected, null, 2)}\n`)).toHaveLength(2)
  expect(read(`\ufeff${clean}---\n\ufeff${clean}`)).toHaveLength(2)
})

test('objects and fields keep their lines, in a List too; a repeated key is a warning', () => {
  const reading = newReading()
  const [first, item] = read(
    `# note\n\n${clean}  text: x\n---\nkind: List\napiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Secret\n  metadata:\n    name: s\n`,
    'named',
    reading
  )
  expect([first.origin.line, item.origin.line, item.origin.lineOf(['metadata', 'name'])]).toEqual([3, 16, 19])
  expect(reading.warnings).toEqual([
    { message: expect.stringContaining('text stands twice'), place: { file: 'f.yaml', line: 11 } }
  ])
})

test.each([
  ['two objects without a separator', clean + clean, /^10: A second object starts here/],
  ['a merge conflict', `${clean}<<<<<<< HEAD\na: 1\n=======\n`, /merge conflict/],
  ['a no-break space', clean.replace('  name', '\u00a0\u00a0name'), /no-break space/],
  ['a no-break space behind a key', clean.replace(': ', ':\u00a0'), /^1: This line holds a no-break space/],
  ['a Markdown fence', '```yaml\n' + clean + '```\n', /^1: This line is a Markdown fence/],
  ['a comment in JSON', '{\n  // why\n  "kind": "Secret",\n  "data": {}\n}\n', /^2: JSON has no comments/],
  ['Latin-1', Buffer.from(clean, 'latin1'), /^6: This value is not valid UTF-8/],
  ['no kind', clean.replace('kind', 'Kind'), /has no kind/],
  ['no name', clean.replace('name', 'nome'), /^3: This ConfigMap has no metadata.name/],
  ['a template block', `{{- if .Values.on }}\n${clean}{{- end }}\n`, /unrendered/],
  [
    'an alias bomb',
    `a0: &a0 x\n${Array.from({ length: 12 }, (_item, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]\n`).join('')}`,
    /Aliases expand to more than/
  ],
  ['two broken documents', 'a: [\n---\nb: "\n', /^2: .*\n4: /]
])('%s is refused', (_name, content, message) => {
  expect(refusalOf(() => read(content))).toMatch(message)
})

test('the objects of Lists count towards the limit', () => {
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: Array(5001).fill(configMap('a')) })
  expect(() => read(`${list}\n---\n${list}`)).toThrow('more than 10000 objects')
})

test('in a folder, other YAML is skipped but half a manifest is not', () => {
  expect([read('replicas: 1\n', 'found'), read('[1, 2]', 'found')]).toEqual([undefined, undefined])
  expect(refusalOf(() => read('kind: Secret\n', 'found'))).toMatch('has no apiVersion')
})

test('any JSON value survives being written and read', async () => {
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'grapheme' }), (value) => {
      const plain = JSON.parse(JSON.stringify({ value }))
      expect(
        JSON.parse(
          JSON.stringify(readYaml(writeYaml(plain), 'f')[0].value, (_key, item) =>
            typeof item === 'bigint' ? Number(item) : item
          )
        )
      ).toEqual(plain)
    }),
    { seed: 1, numRuns: 300 }
  )
})

test('an empty key means unset, or an empty string where text belongs', () => {
  const [manifest] = read(
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels:\n  creationTimestamp: null\ndata:\n  empty:\n'
  )
  expect(normalize(manifest).object).toEqual(configMap('a', { empty: '' }))
})

const variables = {
  vars: new Map([
    ['A', '12'],
    ['EMPTY', '']
  ]),
  secrets: new Map([['KEY', 'hunter22']]),
  release: { name: 'shop', namespace: 'ns' },
  allowsMissingSecrets: false
}
const substituted = (manifest, given = variables) =>
  substituteInManifest({ object: manifest, origin: { file: 'f' } }, given).object

test.each([
  ['v${vars.A}.${vars.A}', 'v12.12'],
  ['${vars.B:-a:b}', 'a:b'],
  ['${vars.EMPTY:-x}${vars.EMPTY}', 'x'],
  ['${int:vars.A}', 12],
  ['${bool:vars.B:-True}', true],
  ['$${vars.A} $${OTHER}', '${vars.A} $${OTHER}'],
  [
    '${HOME} ${ref:-main} ${ref:0:7} ${random:-4} ${{ vars.A }} $(A)',
    '${HOME} ${ref:-main} ${ref:0:7} ${random:-4} ${{ vars.A }} $(A)'
  ]
])('%s becomes %j', (text, value) => {
  expect(substituted(configMap('a', { text })).data.text).toBe(value)
})

test.each([
  [configMap('a', { a: 'x${int:vars.A}' }), 'must be the whole value'],
  [configMap('a', { a: '${bool:vars.A}' }), '"12" is not true or false'],
  [configMap('a', { a: '${release.pr}' }), 'has no pull request'],
  [configMap('a', { a: '${ref:Secret/s:data.key}' }), 'only go into a Secret'],
  [configMap('a', { a: '${ref:secret/s:metadata.annotations}' }), 'only go into a Secret'],
  [configMap('a', { a: '${dockerconfig:ghcr.io:me:KEY}' }), 'only go into a Secret'],
  [configMap('${ref:Job/j:metadata.uid}'), 'must be known before'],
  [secret('s', {}, { 'example.com/note': '${secrets.KEY}' }), 'only go into a Secret'],
  [secret('s', { a: '${random:8}' }), 'create-only'],
  [secret('s', { a: '${secrets.OTHER:-fallback}' }), /^(?!.*fallback).*takes no default/]
])('a misplaced reference is refused: %#', (manifest, message) => {
  expect(refusalOf(() => substituted(manifest))).toMatch(message)
})

test("a variable's value is never read again, as a reference or as YAML", async () => {
  const hostile = fc
    .array(fc.constantFrom('${secrets.KEY}', '${ref:Secret/s:data.key}', '${random:4}', '$&', '\n', ': ', '"', '$${'))
    .map((parts) => parts.join(''))
  await fc.assert(
    fc.property(hostile, (value) => {
      const manifest = substituted(configMap('a', { a: '${vars.A}' }), { ...variables, vars: new Map([['A', value]]) })
      expect(resolveDeferred(manifest, () => undefined).value).toEqual(configMap('a', { a: value }))
    }),
    { seed: 1 }
  )
})

test('a key of set that is none is refused', () => {
  expect(() => mergeValues({ files: [], set: [['a[x]', '1']], setString: [] }, variables)).toThrow(
    'Input set, a[x]: This is not a key.'
  )
})

const digest = `sha256:${'a'.repeat(64)}`

test.each([
  ['nginx:2', 'docker.io/library/nginx:1', 'nginx:2'],
  ['docker.io/acme/app:2', 'acme/app', 'docker.io/acme/app:2'],
  [`reg:5000/app@${digest}`, 'reg:5000/app:1', `reg:5000/app@${digest}`],
  ['app=ghcr.io/acme/app:2', `app:1@${digest}`, 'ghcr.io/acme/app:2'],
  ['app=informer.example/app', 'app:1', 'informer.example/app:1'],
  ['ghcr.io/Acme/Shop:RC1', 'ghcr.io/acme/shop:1', 'ghcr.io/acme/shop:RC1'],
  ['ghcr.io/acme/shop:2', 'ghcr.io/Acme/Shop', 'ghcr.io/acme/shop:2'],
  ['app:2', 'ghcr.io/app:1', /matches no container/],
  ['reg:5000/app:2', 'reg:5001/app:1', /matches no container/],
  ['app:', 'app', /tag or digest is empty/],
  ['reg:5000/app', 'reg:5000/app', /changes nothing/]
])('images: %s on %s, inside a custom resource', (rule, image, result) => {
  const container = { name: 'c', image }
  const custom = object('example.com/v1', 'Rollout', 'r', {
    spec: { steps: [{ template: { spec: { containers: [container] } } }] }
  })
  expect(refusalOf(() => replaceImages([{ object: custom }], [parseImageRule(rule)]) && container.image)).toMatch(
    result
  )
})

test.each([
  [{ mode: 'creat-only' }, 'Did you mean create-only?'],
  [{ phase: 'before' }, 'for Jobs only'],
  [{ 'ready-when': 'Ready' }, 'is not a test'],
  [{ 'depends-on': 'migrate' }, 'is not Kind/name'],
  [{ constructor: 'x' }, 'no such annotation']
])('the annotation %j is refused', (notes, message) => {
  expect(() => resourcesOf([configMap('a', {}, notes)])).toThrow(message)
})

test.each([
  ['10.1.2.3', { to: [{ ipBlock: { cidr: '10.1.2.3/32' } }] }],
  ['fd00::/8', { to: [{ ipBlock: { cidr: 'fd00::/8' } }] }],
  ['[fd00::1]:443', { to: [{ ipBlock: { cidr: 'fd00::1/128' } }], ports: [{ protocol: 'TCP', port: 443 }] }],
  ['example.com', expect.stringContaining('is not an endpoint')],
  ['10.0.0.300:80', expect.stringContaining('is not an endpoint')]
])('the endpoint %s', (endpoint, rule) => {
  expect(refusalOf(() => egressRules([endpoint], () => {})[1])).toEqual(rule)
})
