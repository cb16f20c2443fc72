import {
  codeOf,
  dottedName,
  isTypeOnly,
  isTypeScript,
  nameOf,
  parseModule,
  textOf,
  type Code,
  type Node,
  type Statement
} from './syntax.ts'

export interface Span {
  start?: number | null
  end?: number | null
}

export interface Import {
  /** Missing where the code computes it. */
  specifier?: string
  /** The fixed parts of a computed one, such as `./locales/` and `.js`. */
  parts?: string[]
  line?: number
  form: 'static' | 'dynamic' | 'require'
  node: Node & Span
  argument: Span
  /** Of an import declaration: the local names that the code uses, each with its export, or `*`. */
  bindings?: [local: string, imported: string][]
}

export interface Module extends Code {
  path: string
  text: string
  statements: Statement[]
  imports: Import[]
  /** Import declarations that bring only types. */
  unused: Statement[]
  isEsm: boolean
}

function importOf(node: Node & Span, form: Import['form'], argument: Span & { loc?: Statement['loc'] }): Import {
  const known = argument as Node
  const parts = known.type === 'TemplateLiteral' ? known.quasis.map(({ value }) => value.cooked ?? '') : undefined
  return { specifier: textOf(argument), parts, line: argument.loc?.start.line, form, node, argument }
}

function importsIn(node: Node, isNeeded: (local: string) => boolean): Import | undefined {
  switch (node.type) {
    case 'ImportDeclaration': {
      const bindings = node.specifiers
        .filter((one) => !isTypeOnly(one) && isNeeded(one.local.name))
        .map((one): [string, string] => [
          one.local.name,
          one.type === 'ImportSpecifier'
            ? nameOf(one.imported)
            : one.type === 'ImportDefaultSpecifier'
              ? 'default'
              : '*'
        ])
      const isUnused = node.specifiers.length > 0 && bindings.length === 0
      return isUnused ? undefined : { ...importOf(node, 'static', node.source), bindings }
    }
    case 'ExportAllDeclaration':
      return importOf(node, 'static', node.source)
    case 'ExportNamedDeclaration':
      return node.source && !node.specifiers.every(isTypeOnly) ? importOf(node, 'static', node.source) : undefined
    case 'ImportExpression':
      return importOf(node, 'dynamic', node.source)
    case 'TSImportEqualsDeclaration':
      return node.moduleReference.type === 'TSExternalModuleReference' && isNeeded(node.id.name)
        ? importOf(node, 'require', node.moduleReference.expression)
        : undefined
    case 'CallExpression': {
      const [argument] = node.arguments
      const isRequire = ['require', 'require.resolve'].includes(dottedName(node.callee) ?? '')
      return isRequire && argument ? importOf(node, 'require', argument) : undefined
    }
  }
}

function namesModule(node: Statement): boolean {
  if (node.type === 'TSImportEqualsDeclaration') return node.moduleReference.type === 'TSExternalModuleReference'
  return 'source' in node && Boolean(node.source)
}

export function readModule(path: string, text: string): Module {
  const statements = parseModule(path, text)
  const code = codeOf(statements)
  // TypeScript drops an import that only types use, whether or not it says `type`. Node does not.
  const isNeeded = (local: string): boolean => !isTypeScript(path) || code.used.has(local)
  const imports = code.nodes.flatMap((node) => importsIn(node, isNeeded) ?? [])
  const unused = statements.filter((one) => namesModule(one) && !imports.some(({ node }) => node === one))
  const isEsm =
    /\.m[jt]s$/.test(path) ||
    statements.some((one) => /^(Import|Export)/.test(one.type) && !isTypeOnly(one) && !unused.includes(one))
  return { ...code, path, text, statements, imports, unused, isEsm }
}

const transformed =
  /^TS(EnumDeclaration|ModuleDeclaration|ParameterProperty|ImportEqualsDeclaration|ExportAssignment|TypeAssertion)$/

export const needsTransform = ({ nodes }: Module): boolean => nodes.some(({ type }) => transformed.test(type))

/** The default export's value, or the statement that exports it by name. */
function defaultExportOf({ statements, nodes, isEsm }: Module): (Node & Pick<Statement, 'loc'>) | undefined {
  for (const node of statements.filter((one) => !isTypeOnly(one))) {
    if (node.type === 'TSExportAssignment') return node.expression
    if (node.type === 'ExportDefaultDeclaration' && !isTypeOnly(node.declaration)) return node.declaration
    if (node.type !== 'ExportNamedDeclaration') continue
    if (node.specifiers.some((one) => !isTypeOnly(one) && nameOf(one.exported) === 'default')) return node
  }
  if (isEsm) return undefined
  const assignedTo = (target: RegExp): Extract<Node, { type: 'AssignmentExpression' }> | undefined =>
    nodes
      .filter((node) => node.type === 'AssignmentExpression')
      .findLast(({ left }) => target.test(dottedName(left) ?? ''))
  return (assignedTo(/^(module\.)?exports\.default$/) ?? assignedTo(/^module\.exports$/))?.right
}

/** Why the module cannot be a function's. What only running it would show is left to the pod. */
export function defaultExportMistake(module: Module): { text: string; line: number } | undefined {
  const value = defaultExportOf(module)
  if (!value) return { text: 'has no default export', line: 1 }
  const isData =
    value.type === 'ObjectExpression'
      ? module.isEsm || !value.properties.some((one) => 'key' in one && dottedName(one.key) === 'default')
      : /Literal$|^(Array|Class)/.test(value.type)
  return isData ? { text: 'has a default export that is not a function', line: value.loc?.start.line ?? 1 } : undefined
}

/** The names that a module imports or passes on. Node cannot tell which of them are types. */
export function linkedNames({ statements, imports }: Module): string[] {
  return [
    ...statements
      .flatMap((node) => (node.type === 'ExportNamedDeclaration' ? node.specifiers : []))
      .flatMap((one) => (one.type === 'ExportSpecifier' ? nameOf(one.local) : [])),
    ...imports.flatMap(({ bindings = [] }) => bindings.map(([, imported]) => imported))
  ]
}
