import { isSameCommit, type Comparison } from '../model/comparison.ts'
import type { RunReport } from '../model/run-report.ts'
import { count } from '../model/wording.ts'
import { Interruption, scopeOf, type Scope } from '../system/signals.ts'

/** Never fails. Once `signal` is aborted, it gives what it has found so far. */
export type CompareCommits = (previous: string, next: string, signal: AbortSignal) => Promise<Comparison>

/** How long a command that has ended still waits for GitHub. A plan is made to be read, so it waits longer. */
const patienceMs = { deploy: 3000, plan: 10_000 }

/** Runs beside the command, from the moment that both commits are known. */
export class CommitComparison {
  readonly #compare?: CompareCommits
  readonly #cancel: AbortSignal
  #current?: { ends: string; scope: Scope; answer: Promise<Comparison> }

  constructor(compare: CompareCommits | undefined, cancel: AbortSignal) {
    this.#compare = compare
    this.#cancel = cancel
  }

  /** Called again when another run came first, and the plan was made anew. */
  start(previous: string | undefined, next: string | undefined): void {
    const ends = `${previous} ${next}`
    if (ends === this.#current?.ends) return
    this.#current?.scope.abort()
    this.#current = undefined
    if (!this.#compare || !previous || !next || isSameCommit(previous, next)) return
    const scope = scopeOf(this.#cancel)
    this.#current = { ends, scope, answer: this.#compare(previous, next, scope.signal) }
  }

  async end(isPlan: boolean): Promise<Comparison | undefined> {
    const current = this.#current
    const giveUp = (): void => current?.scope.abort(new Interruption('timeout', 'GitHub did not answer in time'))
    const timer = setTimeout(giveUp, isPlan ? patienceMs.plan : patienceMs.deploy)
    try {
      return await current?.answer
    } finally {
      clearTimeout(timer)
    }
  }
}

/** A rollback is meant to. */
export function whyBackwards({ command, comparison }: Pick<RunReport, 'command' | 'comparison'>): string | undefined {
  const { removed } = comparison ?? {}
  if (!removed || (command !== 'deploy' && command !== 'promote')) return undefined
  const how = comparison?.added ? 'backwards in part, as after a force-push or from another branch' : 'backwards'
  return `This deploy goes ${how}: it lacks ${count(removed.commits, 'commit')} that users had.`
}
