import type { CheckSummary } from '../model/check.ts'
import type { StepSummary } from '../model/rollout.ts'
import { scopeOf, type Scope } from '../system/signals.ts'
import { ServingPods } from './rules/serving-pods.ts'

/** How far a canary or blue-green rollout has come. */
export class RolloutRun {
  readonly steps: StepSummary[]
  readonly pods = new ServingPods()
  /** Ends the watch of the current step. */
  watching: Scope = scopeOf()
  #current?: StepSummary

  constructor(steps: StepSummary[]) {
    this.steps = steps.map((step) => ({ ...step, state: step.state === 'planned' ? 'not reached' : step.state }))
  }

  /** A step counts as failed until its end has been reached. */
  begin(index: number): StepSummary | undefined {
    this.#current = this.steps[index]
    this.watching = scopeOf()
    if (this.#current) this.#current.state = 'failed'
    return this.#current
  }

  end(state: 'passed' | 'failed', checks: CheckSummary[] = []): void {
    if (this.#current) Object.assign(this.#current, { state, checks })
    this.#current = undefined
  }
}
