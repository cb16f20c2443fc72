import type { Import, Module, Span } from './module.ts'
import { isTypeOnly, isTypeScript, type Node } from './syntax.ts'

/** What an import turned out to mean. */
export interface Target {
  /** As Node in the pod needs it. */
  specifier: string
  /** `types` is a declaration file. `unknown` may be CommonJS, of whose exports Node sees only some. */
  format: 'esm' | 'json' | 'types' | 'unknown'
}

type Edit = [span: Span, text: string]

const json = JSON.stringify

function importDeclaration({ bindings = [], node }: Import, { specifier, format }: Target, module: Module): string {
  const from = json(specifier) + (format === 'json' ? ' with { type: "json" }' : '')
  const readsFromDefault = format === 'json' || (format === 'unknown' && isTypeScript(module.path))
  const whole = `kubeReleaseImport${node.start}`
  const statements = bindings.map(([local, imported]) => {
    if (imported === 'default') return `import ${local} from ${from}`
    if (!readsFromDefault)
      return imported === '*'
        ? `import * as ${local} from ${from}`
        : `import { ${json(imported)} as ${local} } from ${from}`
    if (imported === '*') return `const ${local} = { ...${whole}.default, ...${whole} }`
    return `const ${local} = ${whole}[${json(imported)}] ?? ${whole}.default?.[${json(imported)}]`
  })
  if (readsFromDefault) statements.unshift(`import * as ${whole} from ${from}`)
  return `${statements.join('; ') || `import ${from}`};`
}

function editFor(one: Import, target: Target, module: Module): Edit {
  const { node, argument, form } = one
  const specifier = json(target.specifier)
  if (target.format === 'types') return [node, ';']
  if (node.type === 'ImportDeclaration') return [node, importDeclaration(one, target, module)]
  if (node.type === 'TSImportEqualsDeclaration') return [node, `const ${node.id.name} = require(${specifier});`]
  if (target.format !== 'json' || form === 'require') return [argument, specifier]
  const rest = { start: argument.start, end: node.end }
  return [
    rest,
    form === 'dynamic' ? `${specifier}, { with: { type: "json" } })` : `${specifier} with { type: "json" };`
  ]
}

/** TypeScript that is written with `import` is often compiled to CommonJS, and then has these. */
const commonJsNames = {
  require: 'process.getBuiltinModule("node:module").createRequire(import.meta.url)',
  module: '{}',
  __dirname: 'import.meta.dirname',
  __filename: 'import.meta.filename'
}

function commonJsDeclarations({ isEsm, path, used, declared, imports }: Module): string {
  if (!isEsm || !isTypeScript(path)) return ''
  const isUsed = (name: string): boolean =>
    used.has(name) || (name === 'require' && imports.some(({ form }) => form === 'require'))
  return Object.entries(commonJsNames)
    .map(([name, value]) => (isUsed(name) && !declared.has(name) ? `const ${name} = ${value}; ` : ''))
    .join('')
}

/** `export { Row } from './types'` fails in Node once the type Row is gone, so a variable takes its name. */
function typePlaceholders({ statements, declared }: Module, linked: Set<string>): string {
  const lines = statements.flatMap((statement) => {
    if (statement.type === 'ImportDeclaration') {
      const types = statement.specifiers.filter((one) => isTypeOnly(statement) || isTypeOnly(one))
      return types.flatMap(({ local: { name } }) => (linked.has(name) && !declared.has(name) ? `\nvar ${name};` : []))
    }
    const isExported = statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration'
    const node = (isExported ? statement.declaration : statement) as Node | null | undefined
    if (node?.type !== 'TSInterfaceDeclaration' && node?.type !== 'TSTypeAliasDeclaration') return []
    const { name } = node.id
    if (statement.type === 'ExportDefaultDeclaration' && !declared.has(name)) return '\nexport default undefined;'
    return linked.has(name) && !declared.has(name) ? `\n${isExported ? 'export ' : ''}var ${name};` : []
  })
  return [...new Set(lines)].join('')
}

/** The module as Node can load it. Every line keeps its number, so that stack traces point at the source. */
export function rewriteModule(module: Module, targets: Map<Import, Target>, linked: Set<string>): string {
  const { text, statements, imports, unused } = module
  const first = statements[0]?.start ?? text.length
  const edits: Edit[] = [
    [{ start: first, end: first }, commonJsDeclarations(module)],
    ...unused.map((node): Edit => [node, ';']),
    ...imports.flatMap((one) => {
      const target = targets.get(one)
      return target ? [editFor(one, target, module)] : []
    })
  ]
  let [result, done] = ['', 0]
  for (const [span, replacement] of edits.sort(([a], [b]) => (a.start ?? 0) - (b.start ?? 0))) {
    const [start, end] = [span.start ?? done, span.end ?? done]
    result += text.slice(done, start) + replacement + text.slice(start, end).replace(/[^\n]/g, '')
    done = end
  }
  return result + text.slice(done) + typePlaceholders(module, linked)
}
