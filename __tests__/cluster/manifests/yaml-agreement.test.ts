import * as fc from 'fast-check'
import { readYaml, writeYaml } from '../../../src/manifest/yaml.ts'
import { fromJson, toJson } from '../../../src/model/json.ts'
import { kubectl } from '../../support/cluster.ts'

const head = 'apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: sample}\n'

async function asKubectlReads(text) {
  const json = await kubectl(['label', '--local', '-f', '-', 'read=yes', '-o', 'json'], head + text)
  return toJson(fromJson(json.replace(/": /g, '":').replace(/\n */g, '')).spec)
}

const asWeRead = (text) => toJson(readYaml(head + text, 'sample.yaml')[0].value.spec)

const known = [
  '0644',
  '0o644',
  '0400',
  '089',
  '0x1F',
  '0b11',
  '1e3',
  '1_000',
  '-0',
  '+1',
  '.5',
  '1.',
  '1.10',
  'yes',
  'No',
  'ON',
  'y',
  'n',
  'yEs',
  '~',
  'null',
  'Null',
  '2024-01-01',
  '2024-01-01T10:00:00Z',
  '22:22',
  '=',
  '9007199254740993',
  '-9223372036854775808',
  '1.2.3',
  '!!str 1',
  '!!binary aGk=',
  '"0644"'
]

test('seeded scalars are read as kubectl reads them', async () => {
  const piece = fc.constantFrom(...'0011789', '.', '_', 'e', 'E', 'x', 'o', 'b', '+', '-', 'f', ':5', 'y', 'on')
  const typed = await fc.sample(
    fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join('')),
    { seed: 1, numRuns: 4000 }
  )
  // A lone dash starts a list, and kubectl cannot print numbers past 64 bits without rounding them.
  const scalars = [...new Set([...known, ...typed])].filter(
    (text) => text !== '-' && !(Math.abs(Number(text.replaceAll('_', ''))) > 1e19)
  )
  const text = `spec:\n${scalars.map((scalar) => `- v: ${scalar}\n`).join('')}`
  const [ours, theirs] = [asWeRead(text), await asKubectlReads(text)].map((json) => json.slice(2, -2).split('},{'))
  expect(
    scalars.flatMap((scalar, index) =>
      ours[index] === theirs[index] ? [] : `${scalar}: ${ours[index]} but kubectl ${theirs[index]}`
    )
  ).toEqual([])
})

test.each([
  [
    'merges',
    'spec:\n  a: &a {x: 1, z: 1}\n  b: &b {x: 2}\n  c: {<<: *a, z: 2}\n  d: {<<: [*b, *a]}\n  e: {x: 3, <<: *a}\n'
  ],
  ['a repeated key', 'spec:\n  a: 1\n  a: 2\n'],
  ['keys that are not text', 'spec:\n  "8": a\n  80: b\n  yes: c\n'],
  ['a bracket in line with its key', 'spec:\n  args: [\n    "a",\n  "b"\n  ]\n  text: "one\n  two"\n'],
  ['block scalars', 'spec:\n  a: |\n    x\n     y\n\n  b: >-\n    x\n    y\n  c: |+\n    x\n\n']
])('%s', async (_name, text) => {
  expect(JSON.parse(asWeRead(text))).toEqual(JSON.parse(await asKubectlReads(text)))
})

test('what we store for Helm reads back the same', async () => {
  const spec = [
    ...known,
    ...(await fc.sample(fc.string({ unit: fc.constantFrom(...' \n\t#:-"\'a0é\u0085\u2028') }), {
      seed: 2,
      numRuns: 1000
    })),
    1e21,
    0.1,
    true
  ]
  const json = await kubectl(['label', '--local', '-f', '-', 'read=yes', '-o', 'json'], head + writeYaml({ spec }))
  expect(JSON.parse(json).spec).toEqual(spec)
})
