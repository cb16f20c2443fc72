import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Linter } from 'eslint'
import typescript from 'typescript-eslint'
import { noImportCircle, pureImports } from '../../scripts/import-rules.mjs'

const scratch = mkdtempSync(join(tmpdir(), 'import-rules-'))
afterAll(() => rmSync(scratch, { recursive: true }))

function lint(rule, cwd, file, code) {
  const config = {
    files: ['**/*.ts'],
    languageOptions: { parser: typescript.parser },
    plugins: { local: { rules: { rule } } },
    rules: { 'local/rule': 'error' }
  }
  return new Linter({ cwd }).verify(code, config, join(cwd, file)).map(({ message }) => message)
}

const using = (name) => `import { x } from './${name}.ts'`

test.each([
  ['a chain', { a: using('b'), b: using('c'), c: '' }, false],
  ['two ways to one file', { a: `${using('b')}\nimport './c.ts'`, b: using('c'), c: '' }, false],
  ['a circle of others', { a: using('b'), b: using('c'), c: using('b') }, false],
  ['a package with the name of the file', { a: using('b'), b: "import 'a.ts'" }, false],
  ['a missing file', { a: using('b') }, false],
  ['a circle of two', { a: using('b'), b: using('a') }, true],
  ['a circle of three', { a: using('b'), b: using('c'), c: using('a') }, true],
  ['a circle of types', { a: "import type { B } from './b.ts'", b: "import type { A } from './a.ts'" }, true],
  ['a circle of exports', { a: "export { x } from './b.ts'", b: "export * from './a.ts'" }, true],
  ['a circle of late imports', { a: "await import('./b.ts')", b: "await import('./a.ts')" }, true]
])('import circles: %s', (_name, files, isRefused) => {
  // The rule remembers each path's imports, so every case has a folder of its own.
  const folder = mkdtempSync(join(scratch, 'case-'))
  for (const [name, code] of Object.entries(files)) writeFileSync(join(folder, `${name}.ts`), code)
  const circle = expect.stringMatching(/in a circle: .*a\.ts → .*b\.ts → .*a\.ts$/)
  expect(lint(noImportCircle, folder, 'a.ts', files.a)).toEqual(isRefused ? [circle] : [])
})

// This rule goes by the path under src/ alone, so none of these files has to exist.
const src = fileURLToPath(new URL('../../src', import.meta.url))

test.each([
  ['plan/a.ts', "import './b.ts'", false],
  ['plan/a.ts', "import '../model/b.ts'", false],
  ['plan/a.ts', "import '../deletion/rules/guards/b.ts'", false],
  ['plan/a.ts', "import 'yaml'", false],
  ['plan/a.ts', "import '../kube/b.ts'", true],
  ['plan/a.ts', "import type { B } from '../kube/b.ts'", true],
  ['plan/a.ts', "export * from '../kube/b.ts'", true],
  ['plan/a.ts', "await import('../kube/b.ts')", true],
  ['deletion/rules/a.ts', "import './guards/b.ts'", false],
  ['deletion/rules/a.ts', "import '../b.ts'", true]
])('the pure file %s, with %s', (file, code, isRefused) => {
  const refusal = expect.stringContaining('b.ts may do I/O')
  expect(lint(pureImports(['model', 'plan']), src, file, code)).toEqual(isRefused ? [refusal] : [])
})
