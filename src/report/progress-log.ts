import type { Problem } from '../model/problem.ts'
import type { Progress, Tell } from '../model/progress.ts'
import { mergeRepeats } from './repeats.ts'

/** Passes events on, and each warning once. One about an object waits for the end of its phase, as more may follow. */
export class ProgressLog {
  readonly #show: Tell
  readonly #warnings = new Map<string, Problem>()
  readonly #waiting: Problem[] = []

  constructor(show: Tell) {
    this.#show = show
  }

  get warnings(): Problem[] {
    return [...this.#warnings.values()]
  }

  add(progress: Progress): void {
    if (progress.type === 'phase') this.flush()
    if (progress.type === 'warning') {
      const key = JSON.stringify(progress.problem)
      if (this.#warnings.has(key)) return
      this.#warnings.set(key, progress.problem)
      if (progress.problem.subject) return void this.#waiting.push(progress.problem)
    }
    this.#show(progress)
  }

  flush(): void {
    for (const problem of mergeRepeats(this.#waiting.splice(0))) this.#show({ type: 'warning', problem })
  }
}
