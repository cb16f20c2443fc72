import type { Check, CheckSummary } from '../model/check.ts'
import type { Failure } from '../model/problem.ts'
import type { StepSummary } from '../model/rollout.ts'
import { scopeOf, type Scope } from '../system/signals.ts'
import { ServingPods } from './rules/serving-pods.ts'

/** How far a rollout has come. Deployments are known by their keys. */
export class RolloutRun {
  readonly steps: StepSummary[]
  readonly pods = new ServingPods()
  /** The checks that a Deployment's first new pod has still to pass. */
  readonly gateChecks = new Map<string, Check[]>()
  /** The hash of the version that is being judged. */
  readonly newHashes = new Map<string, string>()
  /** When the stable pods lost their traffic. */
  readonly switchedAt = new Map<string, number>()
  /** The Deployments that have gone back to their stable pods. */
  readonly restored = new Set<string>()
  /** The pod at which each check failed. */
  readonly failedPods = new Map<Failure, string>()
  /** Whether the latest return of the traffic has left the new version none. */
  isAllReturned = false
  /** Ends the watch of the current step. */
  watching: Scope = scopeOf()
  current?: StepSummary

  constructor(steps: StepSummary[]) {
    this.steps = steps.map((step) => ({ ...step, state: step.state === 'planned' ? 'not reached' : step.state }))
  }

  /** A step counts as failed until its end has been reached. */
  begin(index: number): StepSummary | undefined {
    this.current = this.steps[index]
    this.watching = scopeOf()
    if (this.current) this.current.state = 'failed'
    return this.current
  }

  end(state: StepSummary['state'], checks: CheckSummary[] = []): void {
    if (this.current) Object.assign(this.current, { state, checks })
    this.current = undefined
  }
}
