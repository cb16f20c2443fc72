import { readYaml } from '../../src/manifest/yaml.ts'
import { patchedByUs } from '../support/patches.ts'

test.each([
  [
    'kind: Deployment\nmetadata: {name: wob}',
    'p.yaml:1 The patch for Deployment/wob matches no object. The release has apps/v1 Deployment/web.'
  ],
  ['- {op: remove, path: /spec}', 'p.yaml:1 A JSON patch names no target.'],
  ['target: {kinds: Service}\npatch: "[]"', 'p.yaml:1 A target has no kinds. Did you mean kind?'],
  ['target: {name: "*"}\npatch: "[]"', 'p.yaml:1 target.name must be a regular expression'],
  ['target: {}\npach: x', 'p.yaml:2 A patch has no pach. Did you mean patch?'],
  [
    'target: {kind: Service}\npatch: |\n  - {op: remove, path: /spec}\n  - {op: remove, path: /spec}',
    'p.yaml:4 Service/web: remove /spec failed'
  ],
  ['target: {kind: Service}\npatch:\n- {op: add, path: /kind/a, value: 1}', 'p.yaml:3 Service/web: add /kind/a failed'],
  ['target: {kind: Service}\npatch:\n- {op: add, path: spec, value: 1}', 'p.yaml:3 path must start with /'],
  ['target: {kind: Service}\npatch: [{op: remove, path: /metadata}]', 'Service/web: The patch leaves it without'],
  ['kind: Service\nmetadata: {name: web}\nspec: {ports: [{name: http}]}', 'An item of spec.ports has no port'],
  ['kind: Service\nmetadata: {name: web}\nspec: {$patch: drop}', '$patch must be merge, replace or delete.'],
  [
    'kind: Widget\nmetadata: {name: web-2, namespace: other}\nspec: {containers: [{name: a, $patch: delete}]}',
    'p.yaml:1 Widget/web-2: spec.containers is replaced whole'
  ],
  ...[
    ['replace, path: /spec/ports/-3, value: 1', 'the list /spec/ports has no position -3. Give a position from 0 to 1'],
    ['replace, path: /spec/ports/-, value: 1', 'the list /spec/ports has no position -.'],
    ['replace, path: /spec/ports/http, value: 1', 'the list /spec/ports has no position http.'],
    ['remove, path: /spec/ports/length', 'the list /spec/ports has no position length.'],
    ['remove, path: /spec/constructor', 'the object has no /spec/constructor.'],
    [
      'add, path: /spec/selector/app, value: a',
      'the object has no /spec/selector. Correct the path, or add that first.'
    ],
    ['copy, from: /spec/type, path: /spec/a', 'the object has no /spec/type.'],
    ['test, path: /spec/ports/-1/port, value: 80', 'the value differs.']
  ].map(([operation, why]) => [`target: {kind: Service}\npatch: [{op: ${operation}}]`, `failed, because ${why}`])
])('refuses %j', (text, message) => {
  expect(patchedByUs(text).problems).toEqual([expect.stringContaining(message)])
})

const yaml = (text) => readYaml(text, 'expected')[0].value

function merged(kind, base, patch) {
  const object = (fields) => `{apiVersion: v1, kind: ${kind}, metadata: {name: web}, spec: {${fields}}}`
  const { result, problems } = patchedByUs(object(patch), object(base))
  expect(problems).toEqual([])
  return result[0].spec
}

const [https, quic] = ['{port: 443, name: https}', '{port: 443, name: quic, protocol: UDP}']

test.each([
  ['UDP is added beside a port without a protocol', https, quic, `${quic}, ${https}`],
  ['a port without a protocol is added beside UDP', quic, https, `${https}, ${quic}`],
  [
    'TCP is the port without a protocol',
    https,
    '{port: 443, protocol: TCP}',
    '{port: 443, name: https, protocol: TCP}'
  ],
  ['no protocol means TCP', `${https}, ${quic}`, '{port: 443, name: a}', `{port: 443, name: a}, ${quic}`],
  ['deleting TCP leaves UDP', `${https}, ${quic}`, '{port: 443, $patch: delete}', quic],
  ['deleting UDP leaves TCP', https, '{port: 443, protocol: UDP, $patch: delete}', https],
  [
    'the only port of a number needs no protocol',
    quic,
    '{port: 443, nodePort: 1}',
    quic.replace('}', ', nodePort: 1}')
  ],
  ['one patch adds both', '', `${quic}, {port: 443, nodePort: 1}`, `${quic}, {port: 443, nodePort: 1}`]
])('ports: %s', (_name, base, patch, expected) => {
  expect(merged('Service', `ports: [${base}]`, `ports: [${patch}]`).ports).toEqual(yaml(`[${expected}]`))
})

test.each([
  ['c', 'a b c'],
  ['c a', 'a b c'],
  ['new', 'new a b c'],
  ['b new other', 'a b new other c'],
  ['new c', 'new a b c']
])('a patch of the init containers %s starts them as %s', (patch, expected) => {
  const list = (names) => `initContainers: [${names.split(' ').map((name) => `{name: ${name}}`)}]`
  expect(merged('Pod', list('a b c'), list(patch))).toEqual(yaml(list(expected)))
})

test.each([
  ['a changed one stays', 'HOST=a URL=$(HOST)', 'URL=$(HOST)/b', 'HOST=a URL=$(HOST)/b'],
  ['a new one comes first', 'A=a', 'B=b', 'B=b A=a'],
  ['a new one follows those it reads', 'A=a HOST=a Z=z', 'URL=$(HOST)', 'A=a HOST=a URL=$(HOST) Z=z'],
  ['a new one precedes its reader', 'URL=$(HOST) Z=z', 'Z=x HOST=a', 'HOST=a URL=$(HOST) Z=x'],
  ['one that is now read moves up with those it reads', 'A=a B=b C=$(B)', 'A=$(C)', 'B=b C=$(B) A=$(C)'],
  ['an escaped name is not read', 'A=a B=b', 'A=$$(B)', 'A=$$(B) B=b'],
  ['those that the patch leaves alone never move', 'A=$(B) B=b C=c', 'C=x', 'A=$(B) B=b C=x'],
  ['a circle ends', 'A=a B=$(A)', 'A=$(B)', 'B=$(A) A=$(B)'],
  ['a repeated one changes everywhere', 'A=a B=$(A) A=b', 'A=c', 'A=c B=$(A) A=c']
])('variables: %s', (_name, base, patch, expected) => {
  const variable = (pair) => pair.replace(/(\w+)=(.*)/, '{name: $1, value: "$2"}')
  const list = (pairs) => `containers: [{name: app, env: [${pairs.split(' ').map(variable)}]}]`
  expect(merged('Pod', list(base), list(patch))).toEqual(yaml(list(expected)))
})

test.each([
  ['[{op: add, path: /metadata/annotations/a, value: 1.10}]', { annotations: { a: '1.10' } }],
  ['"[{op: add, path: /metadata/annotations, value: {a: yes, b: 010}}]"', { annotations: { a: 'yes', b: '010' } }],
  ['[{op: add, path: /metadata/labels/tier, value: 2}]', { labels: { tier: '2' } }],
  ['{metadata: {annotations: {a: true}, labels: {tier: null}}}', { annotations: { a: 'true' }, labels: {} }],
  ['[{op: remove, path: /metadata/annotations}]', {}],
  ['[{op: test, path: /spec/type, value: null}]', {}]
])('the metadata after %s', (patch, expected) => {
  const { result, problems } = patchedByUs(`target: {kind: Service}\npatch: ${patch}`)
  expect([problems, result[1].metadata]).toEqual([[], { name: 'web', labels: { tier: 'back' }, ...expected }])
})

test('an unquoted annotation of a pod template is text, and other numbers stay', () => {
  const spec = { replicas: 2, template: { metadata: { annotations: { port: 9090 } } } }
  const { result } = patchedByUs(JSON.stringify({ kind: 'Deployment', metadata: { name: 'web' }, spec }))
  expect(result[0].spec).toMatchObject({ replicas: 2, template: { metadata: { annotations: { port: '9090' } } } })
})
