import { posix } from 'node:path'
import { escapePath, globSync } from 'tinyglobby'
import { didYouMean, UserError } from '../../model/problem.ts'
import { isModuleFile } from '../rules/functions/syntax.ts'
import type { Workspace } from './workspace.ts'

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier)

export const isDeclarationFile = (path: string): boolean => /\.d\.[cm]?ts$/.test(path)

const isLoadable = (path: string): boolean => isModuleFile(path) || path.endsWith('.json')

export function missingFile(path: string, workspace: Workspace, advice: string): UserError {
  const folder = workspace.find(posix.dirname(path), 'folder')
  const siblings = folder ? globSync('*', { cwd: folder }) : []
  return new UserError(`${path} does not exist.${didYouMean(posix.basename(path), siblings) || ` ${advice}`}`)
}

/** Tries what TypeScript, bundlers and `require` try, in the language of the importing file first. */
export function resolveLocal(specifier: string, importer: string, workspace: Workspace): string {
  const path = posix.join(posix.dirname(importer), specifier)
  // Asked first, so that a path outside the workspace is refused as it was written.
  const exact = workspace.find(path)
  const prefersSource = importer.endsWith('ts')
  const first = prefersSource ? ['.ts', '.js'] : ['.js', '.ts']
  const extensions = [...first, '.mts', '.mjs', '.cts', '.cjs', '.json', '.d.ts']
  const source = path.replace(/\.([cm]?)js$/, '.$1ts')
  const asFile = [
    ...(prefersSource ? [source, path] : [path, source]),
    path.replace(/\.([cm]?)js$/, '.d.$1ts'),
    ...extensions.map((extension) => path + extension)
  ]
  const candidates = [
    ...(/(^|\/)\.{0,2}$/.test(specifier) ? [] : asFile),
    ...extensions.map((extension) => posix.join(path, `index${extension}`))
  ]
  const found = candidates
    .filter(isLoadable)
    .values()
    .map((one) => workspace.find(one))
    .find(Boolean)
  if (found && isLoadable(found)) return found
  const other = found ?? exact ?? [`${path}.tsx`, `${path}.jsx`].find((one) => workspace.find(one))
  if (!other) throw missingFile(path, workspace, 'Check the import.')
  throw new UserError(
    `${other} is not JavaScript, TypeScript or JSON. Add it with filesFrom, and read it from /scripts.`
  )
}

/** The files that an import such as `./locales/${name}.js` may mean. */
export function matchLocal(parts: string[], importer: string, workspace: Workspace): string[] {
  const [prefix = '', ...rest] = parts
  const cut = prefix.lastIndexOf('/') + 1
  const folder = workspace.find(posix.join(posix.dirname(importer), prefix.slice(0, cut)), 'folder')
  const pattern = [prefix.slice(cut), ...rest].map((part) => escapePath(part)).join('*')
  const names = folder ? globSync(pattern, { cwd: folder, expandDirectories: false }).filter(isLoadable).sort() : []
  if (names.length === 0) throw new UserError(`No module matches ${parts.join('*')}. Write the files' own extension.`)
  return names.flatMap((name) => workspace.find(`${folder}/${name}`) ?? [])
}
