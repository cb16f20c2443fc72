import { isBuiltin } from 'node:module'
import { posix } from 'node:path'
import { collect, refuseIfAny, restating, UserError, type Place, type Problem } from '../../model/problem.ts'
import type { Budget } from '../../sources/budget.ts'
import { packageName, type Bundle, type Folder, type Functions } from '../rules/bundle.ts'
import { mountPath } from '../rules/entry-point.ts'
import {
  defaultExportMistake,
  linkedNames,
  needsTransform,
  readModule,
  type Import,
  type Module
} from '../rules/functions/module.ts'
import { rewriteModule, type Target } from '../rules/functions/rewrite.ts'
import { packProgram } from '../rules/functions/runtime.ts'
import { isModuleFile } from '../rules/functions/syntax.ts'
import { Dependencies } from './dependencies.ts'
import { isDeclarationFile, isRelative, matchLocal, missingFile, resolveLocal } from './local-imports.ts'
import { parseJsonFile, Workspace } from './workspace.ts'

interface Reading {
  workspace: Workspace
  dependencies: Dependencies
  /** Undefined for one that was refused. */
  modules: Map<string, Module | undefined>
  jsonFiles: Map<string, string>
  targets: Map<Import, Target>
  problems: Problem[]
  warnings: Problem[]
}

/** A package.json under its own name would decide how Node loads the modules beside it. */
function shippedPath(path: string, { modules }: Reading): string {
  if (posix.basename(path) === 'package.json') return `${path}.json`
  return path.endsWith('.cts') && modules.get(path)?.isEsm ? `${path}.mts` : path
}

function load(path: string, { workspace, modules, jsonFiles }: Reading): void {
  if (modules.has(path) || jsonFiles.has(path) || isDeclarationFile(path)) return
  if (isModuleFile(path)) {
    modules.set(path, undefined)
    modules.set(path, readModule(path, workspace.text(path)))
  } else {
    const text = workspace.text(path)
    jsonFiles.set(path, text)
    parseJsonFile(path, text)
  }
}

function localTarget(specifier: string, { form }: Import, importer: string, reading: Reading): Target {
  const path = resolveLocal(specifier, importer, reading.workspace)
  load(path, reading)
  if (isDeclarationFile(path)) {
    if (form === 'static') return { specifier, format: 'types' }
    throw new UserError(`${path} holds only types, so it cannot be loaded. Use import type.`)
  }
  const exact = `./${posix.relative(`/${posix.dirname(importer)}`, `/${shippedPath(path, reading)}`)}`
  return {
    // To `import`, a specifier is a URL.
    specifier: form === 'require' ? exact : exact.replace(/[%#?]/g, encodeURIComponent),
    format: reading.jsonFiles.has(path) ? 'json' : reading.modules.get(path)?.isEsm ? 'esm' : 'unknown'
  }
}

function packageTarget(specifier: string, importer: string, { dependencies }: Reading): Target {
  if (specifier.startsWith('node:') || isBuiltin(specifier)) return { specifier, format: 'esm' }
  if (!specifier.startsWith(`${mountPath}/`)) {
    const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')
    if (!packageName.test(name)) {
      throw new UserError(
        `${specifier} is neither a package nor a relative path. Aliases, URLs and absolute paths are not followed.`
      )
    }
    dependencies.addImported(name, importer)
  }
  return { specifier, format: /\/.*\.json$/.test(specifier) ? 'json' : 'unknown' }
}

function follow(one: Import, importer: string, reading: Reading): void {
  const { specifier, parts = [] } = one
  if (specifier !== undefined) {
    reading.targets.set(
      one,
      isRelative(specifier)
        ? localTarget(specifier, one, importer, reading)
        : packageTarget(specifier, importer, reading)
    )
  } else if (/^\.\.?\//.test(parts[0] ?? '')) {
    for (const path of matchLocal(parts, importer, reading.workspace)) load(path, reading)
  } else {
    reading.warnings.push({
      message:
        "This import is computed, so what it loads is not included. List a package in the bundle's dependencies.",
      place: { file: importer, line: one.line }
    })
  }
}

function loadFunction(given: string, reading: Reading): string {
  const path = reading.workspace.find(given)
  if (!path) throw missingFile(given, reading.workspace, "Give its path from the repository's root.")
  if (!isModuleFile(path) || isDeclarationFile(path)) {
    throw new UserError(`${given} is not a JavaScript or TypeScript module. Add other scripts with files or filesFrom.`)
  }
  load(path, reading)
  const module = reading.modules.get(path)
  const mistake = module && defaultExportMistake(module)
  if (mistake) {
    const message = `${path} ${mistake.text}. Write export default function, or assign a function to module.exports.`
    reading.problems.push({ message, place: { file: path, line: mistake.line } })
  }
  return shippedPath(path, reading)
}

/** Reads a bundle's modules and all that they import, without running any of it. */
export function readFunctions(
  { functions = {}, dependencies: given = {} }: Bundle,
  budget: Budget,
  warnings: Problem[]
): Functions {
  const workspace = new Workspace(budget)
  const dependencies = new Dependencies(workspace, given)
  const problems: Problem[] = []
  const reading: Reading = {
    workspace,
    dependencies,
    modules: new Map(),
    jsonFiles: new Map(),
    targets: new Map(),
    problems,
    warnings
  }
  const entries: Record<string, string> = {}
  const attempt = (place: Place, work: () => unknown): unknown =>
    collect(problems, () => restating((problem) => ({ place, ...problem }), work))
  for (const [name, { value, place }] of Object.entries(given)) attempt(place, () => dependencies.addGiven(name, value))
  for (const [name, { value, place }] of Object.entries(functions))
    attempt(place, () => (entries[name] = loadFunction(value, reading)))
  // The loop also reaches the modules that it adds.
  for (const [file, module] of reading.modules) {
    for (const one of module?.imports ?? []) attempt({ file, line: one.line }, () => follow(one, file, reading))
  }
  refuseIfAny(problems)

  const modules = [...reading.modules.values()].filter((module) => module !== undefined)
  const linked = new Set(modules.flatMap(linkedNames))
  const files: Folder = { ...dependencies.files }
  for (const [path, text] of reading.jsonFiles) files[shippedPath(path, reading)] = text
  for (const module of modules) {
    const text = rewriteModule(module, reading.targets, linked)
    // In a manifest's text, NUL marks a reference.
    files[shippedPath(module.path, reading)] = text.includes('\0') ? Buffer.from(text) : text
  }
  return packProgram({
    modules: entries,
    files,
    dependencies: dependencies.versions,
    needsTransform: modules.some(needsTransform)
  })
}
