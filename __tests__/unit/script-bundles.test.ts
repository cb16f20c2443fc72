import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadAll } from 'js-yaml'
import { readAndExpandBundles } from '../../src/bundles/read-bundles.ts'
import { expandBundles } from '../../src/bundles/rules/expand.ts'
import { defaultExportMistake, needsTransform, readModule } from '../../src/bundles/rules/functions/module.ts'
import { packProgram } from '../../src/bundles/rules/functions/runtime.ts'
import { Budget } from '../../src/sources/budget.ts'
import { job, object } from '../support/objects.ts'
import { root } from '../support/processes.ts'

const bundle = (name, spec) => object('kube-release/v1', 'ScriptBundle', name, { spec })

function expand(objects, { folder = {}, functions } = {}) {
  const manifests = objects.map((one) => ({ object: one, origin: { file: 'k8s.yaml' } }))
  const folders = new Map([['scripts', folder]])
  return expandBundles(manifests, { namespace: 'shop', folders, functionsOf: () => functions, warnings: [] }).map(
    (one) => one.object
  )
}

const task = () => job('task', 'true', { container: { image: undefined }, notes: { scripts: 'tools' } })

const imageOf = (objects) => objects.at(-1).spec.template.spec.containers[0].image

// One changed byte would rename the ConfigMap, and so run every such Job again. Never regenerate the stored file.
test('bundles expand byte for byte as version 1.0.0 expanded them', () => {
  const read = (name) => readFileSync(join(root, '__tests__/fixtures/bundles', name), 'utf8')
  const folder = { 'main.sh': 'replaced', 'lib/a b.sh': 'echo a', 'logo.png': Buffer.from([0, 255]) }
  const expanded = expand(loadAll(read('manifests.yaml')), { folder })
  expect(`${JSON.stringify(expanded, null, 2)}\n`).toBe(read('expanded-by-1.0.0.json'))
})

test.each([
  [undefined, undefined, 'alpine'],
  [undefined, 'ubuntu', 'ubuntu'],
  ['ubuntu', undefined, 'ubuntu'],
  ['ubuntu', 'alpine', 'alpine']
])('with %s included in %s, only the blocks for %s count', (inner, outer, chosen) => {
  const block = (name, port) => ({
    image: name,
    preInstallPackages: [`${name}-first`],
    preInstallScripts: { 'repo.sh': name },
    packages: [name],
    allowedEndpoints: [`10.0.0.1:${port}`]
  })
  const ports = { alpine: 1, ubuntu: 2 }
  const blocks = { alpine: block('alpine', ports.alpine), ubuntu: block('ubuntu', ports.ubuntu) }
  const base = { distribution: inner ?? null, image: 'common', packages: ['common'], ...blocks }
  const own = {
    distribution: outer ?? null,
    include: ['base'],
    alpine: { packages: ['own'] },
    ubuntu: { packages: ['own'] }
  }
  expect(expand([bundle('base', base), bundle('tools', own), task()])).toEqual(
    expand([bundle('tools', { ...blocks[chosen], distribution: chosen, packages: ['common', chosen, 'own'] }), task()])
  )
})

test("a bundle's own image wins over an included block's", () => {
  const base = bundle('base', { alpine: { image: 'included' } })
  expect(imageOf(expand([base, bundle('tools', { include: ['base'], image: 'own' }), task()]))).toBe('own')
})

test.each([
  [{}, 'node:24-alpine'],
  [{ distribution: 'ubuntu' }, 'node:24-slim'],
  [{ alpine: { image: 'own' } }, 'own']
])('the functions of %j run in %s', (spec, image) => {
  const functions = packProgram({ modules: { a: 'a.js' }, files: {}, dependencies: {}, needsTransform: false })
  expect(imageOf(expand([bundle('tools', spec), task()], { functions }))).toBe(image)
})

test.each([
  [{ pakages: [] }, 'spec.pakages is not a field of ScriptBundle. Did you mean packages?'],
  [{ include: ['tools'] }, 'include each other: tools → tools'],
  [{ packages: ['--allow-untrusted'] }, 'must be a list of package names'],
  [{ ubuntu: { pakages: [] } }, 'spec.ubuntu.pakages is not a field of ScriptBundle. Did you mean packages?'],
  [{ ubuntu: { packages: ['--force'] } }, 'spec.ubuntu.packages must be a list of package names.'],
  [{ alpine: { env: [] } }, 'spec.alpine.env cannot differ by distribution.'],
  [{ alpine: ['jq'] }, 'spec.alpine must be a mapping.'],
  [{ functions: { 'a; b': 'a.js' } }, 'spec.functions must be a mapping of plain file names'],
  [{ dependencies: ['pg'] }, 'spec.dependencies must be a mapping'],
  [{ dependencies: { pg: 8.1 } }, "such as pg: '8.10'"],
  [
    { files: { a: 'é'.repeat(400_000), b: 'b'.repeat(300_000) } },
    /holds at most 1 MiB.*: a \(782 KiB\), b \(293 KiB\)/
  ],
  [{ filesFrom: 'scripts', files: { lib: '' } }, '/scripts/lib would be both a file and a folder.']
])('bundle %# is refused', (spec, message) => {
  expect(() => expand([bundle('tools', spec), task()], { folder: { 'lib/a': '' } })).toThrow(message)
})

test('filesFrom cannot leave the workspace', async () => {
  const manifests = [{ object: bundle('tools', { filesFrom: '..' }), origin: { file: 'k8s.yaml' } }]
  await expect(readAndExpandBundles(manifests, 'shop', new Budget(), [])).rejects.toThrow('is outside the workspace')
})

test.each([
  ['a.ts', "import { A, b } from 'x'; b as A", ['x']],
  ['a.ts', "import { A } from 'x'; import B from 'y'; class C implements A { a: typeof B = o.A({ B: 1 }) }", []],
  [
    'a.ts',
    "import A from 'x'; import B from 'y'; import C from 'z'; class D extends A<1> { [B] = { C } }",
    ['x', 'y', 'z']
  ],
  ['a.ts', "import A from 'x'; import B from 'y'; const { a = A } = o; export { B }", ['x', 'y']],
  ['a.ts', "import type A from 'x'; export type * from 'y'; export { type B } from 'z'; let c: import('w').C", []],
  ['a.ts', "import 'x'; import y = require('y'); import z = require('z'); y()", ['x', 'y']],
  ['a.js', "import a from 'x'; export * as b from 'y'; await import(`z`)", ['x', 'y', 'z']],
  ['a.js', "// require('x')\nconst a = \"import 'y'\"; require.resolve('z'); return", ['z']]
])('%s with %s needs %j', (path, text, specifiers) => {
  expect(readModule(path, text).imports.map(({ specifier }) => specifier)).toEqual(specifiers)
})

test.each([
  ['a.ts', 'export default async () => {}', undefined],
  ['a.ts', 'function a(): void\nfunction a() {}\nexport { a as default }', undefined],
  ['a.js', "export { default } from './b'", undefined],
  ['a.ts', 'export = wrap(a)', undefined],
  ['a.cjs', "exports['default'] = a", undefined],
  ['a.js', 'module.exports = { default: a }', undefined],
  ['a.js', '', 'has no default export'],
  ['a.js', 'export function a() {}', 'has no default export'],
  ['a.ts', 'export default interface A {}', 'has no default export'],
  ['a.mjs', 'module.exports = a', 'has no default export'],
  ['a.js', 'module.exports = { a }', 'has a default export that is not a function'],
  ['a.js', 'export default 3', 'has a default export that is not a function']
])('%s with %j: %s', (path, text, mistake) => {
  expect(defaultExportMistake(readModule(path, text))?.text).toBe(mistake)
})

test.each([
  ['let a: number = b satisfies C; declare enum D {}', false],
  ['enum A {}', true],
  ['namespace A { export const b = 1 }', true],
  ['class A { constructor(private b) {} }', true],
  ['<A>b', true]
])('%s needs more than its types removed: %s', (text, expected) => {
  expect(needsTransform(readModule('a.ts', text))).toBe(expected)
})
