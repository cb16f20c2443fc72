import * as fc from 'fast-check'
import { replacements } from '../../src/inputs/values.ts'
import { TextReplacer } from '../../src/manifest/replace-text.ts'
import { readYaml } from '../../src/manifest/yaml.ts'

function replaced(text, pairs) {
  const replacer = new TextReplacer(pairs)
  const marked = replacer.mark({ file: 'k8s.yaml', text, kind: 'named' })
  const [value] = readYaml(marked.text, 'k8s.yaml').map((document) => replacer.replaceIn(document.value))
  return { value, unmatched: replacer.unmatched().map(({ message }) => message.split(' is in no string')[0]) }
}

test.each([
  ['inside a string', 'url: https://__HOST__/a/__HOST__', '__HOST__=x', { url: 'https://x/a/x' }],
  ['a shell variable in brackets', 'hosts: [${HOST}, b]', '${HOST}=x', { hosts: ['x', 'b'] }],
  ['what YAML takes for a comment', 'host: #{HOST}#', '#{HOST}#=x', { host: 'x' }],
  ['what YAML takes for a mapping', 'host: {{ HOST }}', '{{ HOST }}=x', { host: 'x' }],
  ['what YAML refuses', 'host: %HOST%', '%HOST%=x', { host: 'x' }],
  ['an escaped text', '{"image": "\\u003cIMAGE\\u003e"}', '<IMAGE>=x', { image: 'x' }],
  ['a key', '__APP__/team: a', '__APP__=x', { 'x/team': 'a' }],
  ['the longest text first', 'a: $HOSTNAME $HOST', '$HOST=x\n$HOSTNAME=y', { a: 'y x' }],
  ['no start of a longer variable', 'a: $HOSTNAME $HOST-1', '$HOST=x', { a: '$HOSTNAME x-1' }],
  ['no text inside a value', 'a: ONE TWO', 'ONE=TWO\nTWO=x', { a: 'TWO x' }],
  ['no text inside a reference', 'a: ${vars.HOST} HOST', 'HOST=x', { a: '${vars.HOST} x' }],
  ['a line of a file in a string', 'file: |\n  level: info\n', 'level: info=level: debug', { file: 'level: debug\n' }],
  ['a bare number', 'replicas: ${N}\nready: ${B}', '${N}=3\n${B}=true', { replicas: 3, ready: true }],
  ['a quoted number', `a: "\${N}"\nb: '\${N}'`, '${N}=3', { a: '3', b: '3' }],
  [
    'numbers that would change',
    'a: _A_\nb: _B_\nc: _C_',
    '_A_=1.10\n_B_=007\n_C_=1e5',
    { a: '1.10', b: '007', c: '1e5' }
  ],
  [
    'digits where only text may stand',
    'tag: _N_\nlabels: {a: _N_}\nargs: [_N_]\nenv: [{value: _N_}]\nvalue: _N_',
    '_N_=7',
    { tag: '7', labels: { a: '7' }, args: ['7'], env: [{ value: '7' }], value: 7 }
  ],
  ["a switch among a chart's values", 'data: {enabled: _B_}', '_B_=false', { data: { enabled: false } }],
  [
    'the data of an object',
    'kind: ConfigMap\ndata: {a: _B_}',
    '_B_=false',
    { kind: 'ConfigMap', data: { a: 'false' } }
  ],
  [
    'the value of a JSON patch, by its path',
    '- {path: /metadata/labels/a, value: _N_}\n- {path: /spec/replicas, value: _N_}',
    '_N_=7',
    [
      { path: '/metadata/labels/a', value: '7' },
      { path: '/spec/replicas', value: 7 }
    ]
  ],
  ['a list with comments', 'a: _A_', '# The host = its name\n#_A_\n#_OLD_=1\n- _A_ = x=y', { a: 'x=y' }]
])('it replaces %s', (_name, text, input, value) => {
  expect(replaced(text, replacements(input))).toEqual({ value, unmatched: [] })
})

test.each([
  ['only in a comment', 'a: b # __HOST__', '__HOST__=x', '__HOST__'],
  ['from a key to its value', 'replicas: 1', 'replicas: 1=replicas: 3', 'replicas: 1'],
  ['that may be the end of a secret', 'a: _A_', '_A_=first line\nc2VjcmV0==', 'item 2']
])('a text %s matches nothing', (_name, text, input, named) => {
  expect(replaced(text, replacements(input)).unmatched).toEqual([`Input replace-text: ${named}`])
})

test.each([
  ['_A_=1\nsecond line', 'item 2 is not TEXT=value'],
  ['_A_=1\n_A_=2', 'item 2 has the same text']
])('%j is refused', (input, message) => {
  expect(() => replacements(input)).toThrow(message)
})

test('no value adds YAML or is changed', () => {
  const values = fc.string({ unit: fc.constantFrom(...'a:#"\'\n-{[$& ', 'krtext0p', '$1') })
  fc.assert(
    fc.property(values, (value) => {
      expect(replaced('a: x{{V}}\nb: ["{{V}}"]', [['{{V}}', value]]).value).toEqual({ a: `x${value}`, b: [value] })
    }),
    { seed: 1 }
  )
})

test('a placeholder that looks like a listed one and is not listed is named once', () => {
  const replacer = new TextReplacer(replacements('${HOST}=x\n__APP_NAME__=y\nlatest=z'))
  const text = '# ${COMMENT}\na: ${HOST} ${vars.A} ${lower} $BARE __APP_NAME__\nb: ${KEY}\nc: __DB_URL__ ${KEY}'
  const found = replacer.forgottenIn([replacer.mark({ file: 'k8s.yaml', text, kind: 'named' })])
  expect(found.map(({ subject, place }) => [subject, place.line]).sort()).toEqual([
    ['${KEY}', 3],
    ['__DB_URL__', 4]
  ])
})
