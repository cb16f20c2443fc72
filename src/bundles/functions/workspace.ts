import { readFileSync, realpathSync, statSync, type Stats } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { MiB } from '../../model/limits.ts'
import { errorAt, messageOf, UserError } from '../../model/problem.ts'
import { decodeText } from '../../model/text-file.ts'
import type { Budget } from '../../sources/budget.ts'

/** The files that functions may use. A manifest may come from a pull request, so it cannot reach the runner's others. */
export class Workspace {
  readonly #root = realpathSync('.')
  readonly #budget: Budget

  constructor(budget: Budget) {
    this.#budget = budget
  }

  /** The path from the workspace's root, with links followed, or nothing where there is no such file or folder. */
  find(path: string, kind: 'file' | 'folder' = 'file'): string | undefined {
    const absolute = resolve(this.#root, path)
    this.#inside(absolute, path)
    let stats: Stats
    try {
      stats = statSync(absolute)
    } catch {
      // Missing, or below something that is not a folder.
      return undefined
    }
    const isRightKind = kind === 'file' ? stats.isFile() : stats.isDirectory()
    return isRightKind ? this.#inside(realpathSync(absolute), path) : undefined
  }

  bytes(path: string): Buffer {
    const { size } = statSync(path)
    if (size > MiB)
      throw new UserError(
        `${path} is larger than the 1 MiB that a ConfigMap holds. Move it into an image or a package.`
      )
    this.#budget.spend(size, path)
    return readFileSync(path)
  }

  text(path: string): string {
    return decodeText(this.bytes(path)).replaceAll('\r\n', '\n')
  }

  #inside(absolute: string, shown: string): string {
    const path = relative(this.#root, absolute)
    const steps = path.split(sep)
    if (steps[0] === '..' || isAbsolute(path) || steps.some((step) => step.toLowerCase() === '.git')) {
      throw new UserError(`${shown} is outside the workspace, or in .git. Use a file of the repository.`)
    }
    return steps.join('/') || '.'
  }
}

export function parseJsonFile(file: string, text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    const line = Number(/\(line (\d+)/.exec(messageOf(error))?.[1] ?? 1)
    // The parser's message quotes the file, which may not be meant for a log.
    throw errorAt({ file, line }, `${file} does not parse as JSON.`)
  }
}
