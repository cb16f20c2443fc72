import { posix } from 'node:path'
import { globSync } from 'tinyglobby'
import { listAt, textAt } from '../../model/field-path.ts'
import { UserError } from '../../model/problem.ts'
import type { Folder, Written } from '../rules/bundle.ts'
import { installedPath } from '../rules/functions/runtime.ts'
import { parseJsonFile, type Workspace } from './workspace.ts'

const sections = ['dependencies', 'optionalDependencies', 'devDependencies', 'peerDependencies']

/** The packages that one bundle installs. */
export class Dependencies {
  readonly versions: Record<string, string> = {}
  /** Those of `file:` versions. */
  readonly files: Folder = {}
  readonly #workspace: Workspace
  readonly #given: Record<string, Written>
  readonly #listedIn = new Map<string, string>()
  readonly #packageFiles = new Map<string, unknown>()

  constructor(workspace: Workspace, given: Record<string, Written>) {
    this.#workspace = workspace
    this.#given = given
  }

  addGiven(name: string, version: string): void {
    this.versions[name] = this.#installable(name, version, '.')
  }

  /** The bundle's own version wins over that of the nearest package.json that lists the package. */
  addImported(name: string, importer: string): void {
    if (Object.hasOwn(this.#given, name)) return
    const folders = importer.split('/').map((_step, index, steps) => steps.slice(0, -index - 1).join('/') || '.')
    const listed = folders
      .values()
      .map((folder) => ({ folder, version: this.#versionIn(folder, name) }))
      .find(({ version }) => version !== undefined)
    if (listed?.version === undefined) {
      throw new UserError(
        `The package ${name} has no version. Add it to the bundle's dependencies, or to package.json.`
      )
    }
    const file = posix.join(listed.folder, 'package.json')
    const earlier = this.#listedIn.get(name)
    if (earlier === file) return
    // The registry may hold a stranger's package of that name.
    const own = folders
      .flatMap((folder) => this.#workspacesOf(folder))
      .find((folder) => textAt(this.#packageFile(folder), 'name') === name)
    if (own && !listed.version.includes(':')) throw unpublished(name, `the workspace ${own}`)
    const version = this.#installable(name, listed.version, listed.folder)
    if (earlier && version !== this.versions[name]) {
      throw new UserError(
        `${name} is ${this.versions[name]} in ${earlier} and ${version} in ${file}. Pick one in the bundle's dependencies.`
      )
    }
    this.versions[name] = version
    this.#listedIn.set(name, file)
  }

  #packageFile(folder: string): unknown {
    if (!this.#packageFiles.has(folder)) {
      const file = this.#workspace.find(posix.join(folder, 'package.json'))
      this.#packageFiles.set(folder, file && parseJsonFile(file, this.#workspace.text(file)))
    }
    return this.#packageFiles.get(folder)
  }

  #versionIn(folder: string, name: string): string | undefined {
    return sections.map((section) => textAt(this.#packageFile(folder), section, name)).find((one) => one !== undefined)
  }

  #workspacesOf(folder: string): string[] {
    const file = this.#packageFile(folder)
    const patterns = [...listAt(file, 'workspaces'), ...listAt(file, 'workspaces', 'packages')].map(String)
    const options = { cwd: folder, onlyDirectories: true, expandDirectories: false, ignore: '**/node_modules' }
    return globSync(
      patterns.filter((one) => !/^\/|\.\./.test(one)),
      options
    ).map((one) => posix.join(folder, one, '.'))
  }

  #installable(name: string, version: string, folder: string): string {
    if (/^(workspace|link|portal|catalog|patch):/.test(version)) throw unpublished(name, version)
    const local = /^(?:file:|(?=\.{0,2}\/))(.+)/.exec(version)?.[1]
    // An absolute path is one of the container.
    if (local === undefined || local.startsWith('/')) return version
    const path = posix.join(folder, local)
    const found = this.#workspace.find(path) ?? this.#workspace.find(path, 'folder')
    if (!found) throw new UserError(`${name} is ${version}, but ${path} does not exist. Check the path.`)
    const names = this.#workspace.find(found) ? ['.'] : globSync('**', { cwd: found, ignore: '**/node_modules' }).sort()
    for (const file of names.map((one) => posix.join(found, one))) {
      const real = this.#workspace.find(file)
      if (real) this.files[file] = this.#workspace.bytes(real)
    }
    return `file:${installedPath(found)}`
  }
}

function unpublished(name: string, what: string): UserError {
  return new UserError(
    `${name} is ${what}, which npm cannot install in a pod. Import it by a relative path, or give it a version or a file: path in the bundle's dependencies.`
  )
}
