import { isUtf8 } from 'node:buffer'
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { globSync, isDynamicPattern } from 'tinyglobby'
import type { Folder } from '../bundles/rules/bundle.ts'
import { didYouMean, UserError } from '../model/problem.ts'
import { decodeText } from '../model/text-file.ts'
import type { Budget } from './budget.ts'

export interface Found {
  path: string
  kind: 'named' | 'found' | 'kustomization'
}

const kustomizationNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization']

const isManifestName = (path: string): boolean => /\.(ya?ml|json)$/i.test(path)

const isInside = (path: string, folder: string): boolean => path === folder || path.startsWith(folder + sep)

/** Relative to the working directory where it lies inside, as file annotations need. */
export function shownPath(path: string): string {
  const inside = relative('.', path)
  return (inside.startsWith('..') || isAbsolute(inside) ? path : inside || '.').replaceAll(sep, '/')
}

function glob(pattern: string, cwd = '.'): string[] {
  const paths = globSync(pattern, { cwd, absolute: true, onlyFiles: false, expandDirectories: false })
  return paths.map((path) => resolve(path)).sort()
}

function inFolder(folder: string, isExcluded: (path: string) => boolean, trail: string[] = []): Found[] {
  const real = realpathSync(folder)
  if (isExcluded(folder) || trail.includes(real)) return []
  const kustomization = kustomizationNames.map((name) => join(folder, name)).find((path) => existsSync(path))
  if (kustomization && !isExcluded(kustomization)) return [{ path: kustomization, kind: 'kustomization' }]
  if (existsSync(join(folder, 'Chart.yaml'))) {
    throw new UserError(
      `${shownPath(folder)} is a Helm chart. Give it as the chart input, or leave it out with !${shownPath(folder)}.`
    )
  }
  return glob('*', folder).flatMap((path): Found[] => {
    if (statSync(path).isDirectory()) return inFolder(path, isExcluded, [...trail, real])
    return isManifestName(path) && !isExcluded(path) ? [{ path, kind: 'found' }] : []
  })
}

function missing(item: string): UserError {
  const parent = dirname(item)
  const siblings = existsSync(parent) ? glob('*', parent).map((path) => basename(path)) : []
  const hint = /[\s,]/.test(item)
    ? ' Write one path a line.'
    : didYouMean(basename(item), siblings) || ' Was the repository checked out?'
  return new UserError(`Input manifests: ${item} does not exist.${hint}`)
}

export function exclusionTest(patterns: string[]): (path: string) => boolean {
  const excluded = patterns.flatMap((pattern) => (existsSync(pattern) ? resolve(pattern) : glob(pattern)))
  return (path) => excluded.some((folder) => isInside(path, folder))
}

/** The files and kustomizations that one item of `manifests` stands for. An item that finds none is a mistake. */
export function findFiles(item: string, isExcluded: (path: string) => boolean): Found[] {
  const isPath = existsSync(item)
  if (!isPath && !isDynamicPattern(item)) throw missing(item)
  const all = (isPath ? [resolve(item)] : glob(item)).flatMap((path): Found[] => {
    if (statSync(path).isDirectory()) return inFolder(path, isExcluded)
    if (isExcluded(path)) return []
    if (kustomizationNames.includes(basename(path))) return [{ path, kind: 'kustomization' }]
    return isPath || isManifestName(path) ? [{ path, kind: isPath ? 'named' : 'found' }] : []
  })
  if (all.length === 0 && !(isPath && isExcluded(resolve(item)))) {
    throw new UserError(
      `Input manifests: ${item} matches no .yaml, .yml or .json file. Check the path and the exclusions.`
    )
  }
  // A glob that catches a kustomization also catches its parts, which only kustomize should read.
  const kustomized = all.filter(({ kind }) => kind === 'kustomization').map(({ path }) => dirname(path))
  return all.filter(
    ({ path, kind }) => kind === 'kustomization' || !kustomized.some((folder) => isInside(path, folder))
  )
}

function readBytes(path: string, budget: Budget): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isFile()) throw new UserError(`${shownPath(path)} does not exist, or is not a file. Check the path.`)
  budget.spend(stats.size, shownPath(path))
  return readFileSync(path)
}

export function readTextFile(path: string, budget: Budget): string {
  return decodeText(readBytes(path, budget))
}

/** For `filesFrom`. A manifest may come from a pull request, so it cannot reach the runner's other files. */
export function readWorkspaceFolder(folder: string, budget: Budget): Folder {
  const workspace = realpathSync('.')
  const check = (path: string): void => {
    const real = realpathSync(path)
    if (isInside(real, workspace) && !isInside(real, join(workspace, '.git'))) return
    throw new UserError(`filesFrom: ${shownPath(path)} is outside the workspace. Use a folder of the repository.`)
  }
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`filesFrom: the folder ${folder} does not exist. Give its path from the repository's root.`)
  }
  check(folder)
  const files: Folder = {}
  for (const name of globSync('**', { cwd: folder }).sort()) {
    check(join(folder, name))
    const bytes = readBytes(join(folder, name), budget)
    // A shell chokes on a byte order mark and on Windows line ends.
    files[name] = isUtf8(bytes) && !bytes.includes(0) ? decodeText(bytes).replaceAll('\r\n', '\n') : bytes
  }
  return files
}
