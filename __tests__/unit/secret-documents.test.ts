import { secretsIn } from '../../src/manifest/encrypted.ts'
import { inlineSources } from '../../src/manifest/inline.ts'
import { lostValues } from '../../src/manifest/lost-values.ts'

const sourceOf = (text) => inlineSources('values-yaml', '${secrets.A}', new Map([['A', text]]))[0]

test.each([
  ['a: 1\npassword: #hush', [2]],
  ['password: &hush\nb: 1', [1]],
  ['target: {kind: Secret}\npatch: |\n  - op: add\n    path: /a\n    value: #hush', [5]],
  ['a: 1\ndata: {password:hush}', [2]],
  ['password: "#hush"\nunset: null\nempty: # on purpose\nblock: &anchor\n  a: 1', []]
])('a secret document %j loses a value in the lines %j', (text, lines) => {
  const problems = lostValues(sourceOf(text))
  expect(problems.map(({ place }) => place.line)).toEqual(lines)
  expect(JSON.stringify(problems)).not.toContain('hush')
})

test.each([
  ['Secret', 1],
  ['ConfigMap', 0]
])('in a file, a %s with a placeholder that YAML takes for a comment gets %i warning', (kind, warnings) => {
  expect(lostValues({ file: 'a', kind: 'named', text: `kind: ${kind}\ndata:\n  key: #{KEY}#` })).toHaveLength(warnings)
})

test('a long number is also hidden as Helm prints it', () => {
  expect(secretsIn([{ pin: 48151623, short: 4815 }], [])).toEqual(['48151623', '4815', '4.8151623e+07'])
})

test.each([
  ['base64 in lines', 'YTog\r\nYg==\n', 'a: b'],
  ['base64 of UTF-16', Buffer.from('\ufeffa: b', 'utf16le').toString('base64'), 'a: b'],
  ['a file of variables', 'A=b\nC=d', 'A=b\nC=d']
])('a secret document may be %s', (_name, given, text) => {
  expect(sourceOf(given).text).toBe(text)
})
