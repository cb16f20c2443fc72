import { limits, MiB } from '../model/limits.ts'
import { UserError } from '../model/problem.ts'

/** The bytes that one run may still read, over all its sources. */
export class Budget {
  #left: number = limits.bytes

  spend(bytes: number, source: string): void {
    this.#left -= bytes
    if (this.#left >= 0) return
    throw new UserError(
      `With ${source}, the manifests pass the limit of ${limits.bytes / MiB} MiB. Split them into several releases.`
    )
  }
}
