import { parse, type Expression, type File, type ParseError } from '@babel/parser'
import { errorAt } from '../../../model/problem.ts'

export type Statement = File['program']['body'][number]

export type Node = Statement | Expression | { type: 'TSParameterProperty' | 'TSExternalModuleReference' }

export const isTypeScript = (path: string): boolean => /\.[cm]?ts$/.test(path)

export const isModuleFile = (path: string): boolean => /\.[cm]?[jt]s$/.test(path)

export function parseModule(file: string, text: string): Statement[] {
  try {
    return parse(text, {
      sourceType: file.endsWith('.cjs') ? 'script' : /\.m[jt]s$/.test(file) ? 'module' : 'unambiguous',
      allowReturnOutsideFunction: /\.c?js$/.test(file),
      attachComment: false,
      createImportExpressions: true,
      plugins: isTypeScript(file) ? ['typescript'] : []
    }).program.body
  } catch (error) {
    const { loc, message, missingPlugin } = error as ParseError & { missingPlugin?: string[] }
    const reason = missingPlugin
      ? `Node cannot run this syntax (${String([missingPlugin].flat()[0])})`
      : message.replace(/\.? \(\d+:\d+\)$/, '')
    throw errorAt({ file, line: loc?.line }, `${file} does not parse: ${reason}.`)
  }
}

const typeFields = [
  'typeAnnotation',
  'returnType',
  'typeParameters',
  'typeArguments',
  'superTypeArguments',
  'implements'
]
const typeNodes = ['TSInterfaceDeclaration', 'TSTypeAliasDeclaration', 'TSDeclareFunction', 'TSDeclareMethod']

export function isTypeOnly(node: object): boolean {
  const { type, declare, importKind, exportKind } = node as Record<string, unknown>
  return typeNodes.includes(type as string) || declare === true || importKind === 'type' || exportKind === 'type'
}

/** What is left of a module when its types are gone. */
export interface Code {
  nodes: Node[]
  /** Names that are read somewhere. Scopes are ignored, which errs towards keeping an import. */
  used: Set<string>
  declared: Set<string>
}

export function codeOf(statements: Statement[]): Code {
  const code: Code = { nodes: [], used: new Set(), declared: new Set() }
  const visit = (value: unknown, names: Set<string> | undefined): void => {
    if (Array.isArray(value)) return value.forEach((item) => visit(item, names))
    if (typeof value !== 'object' || value === null || !('type' in value) || isTypeOnly(value)) return
    const node = value as Node
    code.nodes.push(node)
    if (node.type === 'Identifier') names?.add(node.name)
    if (node.type === 'ExportNamedDeclaration' && node.source) return
    for (const [field, child] of Object.entries(node)) {
      if (typeFields.includes(field)) continue
      if (field === 'key' || field === 'property')
        visit(child, 'computed' in node && node.computed ? code.used : undefined)
      else if (field === 'id' || node.type === 'ImportDeclaration') visit(child, code.declared)
      else if (field === 'imported' || field === 'exported') visit(child, undefined)
      else visit(child, field === 'right' ? code.used : names)
    }
  }
  visit(statements, code.used)
  return code
}

/** The text of a string with no placeholder. */
export function textOf(node: object | undefined): string | undefined {
  const known = node as Node | undefined
  if (known?.type === 'StringLiteral') return known.value
  if (known?.type !== 'TemplateLiteral' || known.expressions.length > 0) return undefined
  return known.quasis[0]?.value.cooked ?? undefined
}

export const nameOf = (node: { name: string } | { value: string }): string => ('name' in node ? node.name : node.value)

/** `module.exports` and the like. */
export function dottedName(node: object): string | undefined {
  const known = node as Node
  if (known.type === 'Identifier') return known.name
  if (known.type !== 'MemberExpression') return undefined
  return `${dottedName(known.object)}.${known.computed ? textOf(known.property) : dottedName(known.property)}`
}
