import { recordCheck, workloadsOf } from '../checks/check-operations.ts'
import type { CheckTargets } from '../checks/endpoints.ts'
import { NotReady, type ExecutionContext } from '../execute/context.ts'
import { resolveReferences } from '../execute/references.ts'
import type { Check } from '../model/check.ts'
import type { StepSummary } from '../model/run-report.ts'
import type { CanaryTargets, Operation } from '../plan/operation.ts'
import { withSignal } from '../session/session.ts'
import { scopeOf, type Interruption, type Scope } from '../system/signals.ts'
import { toPaused } from './rules/paused.ts'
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
  begin({ session, result }: ExecutionContext, index: number): void {
    this.#current = this.steps[index]
    this.watching = scopeOf()
    result.checks &&= []
    if (!this.#current) return
    this.#current.state = 'failed'
    session.tell({ type: 'phase', text: `Step ${this.#current.name}: the new version gets ${this.#current.share}` })
  }

  end(state: 'passed' | 'failed', { result }: ExecutionContext): void {
    if (this.#current) Object.assign(this.#current, { state, checks: result.checks ?? [] })
    this.#current = undefined
  }
}

export function canaryCheckTargets(context: ExecutionContext, { stable, aliases }: CanaryTargets): CheckTargets {
  const others = [...context.runs].filter(([key]) => !stable.includes(key)).map(([, run]) => run)
  return { workloads: workloadsOf(others), serviceAliases: new Map(aliases), watched: context.watches }
}

/** Watches the new pods and the checks until the step ends. */
export async function watchCanary(
  context: ExecutionContext,
  rollout: RolloutRun,
  canary: CanaryTargets,
  checks: Check[]
): Promise<void> {
  const { session, watches, runs, stopped } = context
  const { signal, abort } = scopeOf(stopped)
  const over = rollout.watching.signal
  let unfinished = checks.length
  const findTrouble = (): boolean | undefined => {
    for (const run of canary.canaries.flatMap((key) => runs.get(key) ?? [])) {
      const state = run.tracker?.look()
      const cause = rollout.pods.findTrouble(run.tracker?.pods ?? [], performance.now())
      if (!cause && state !== 'failed') continue
      run.tracker?.giveUp(cause)
      run.state = 'failed'
      return true
    }
    return over.aborted && unfinished === 0 ? false : undefined
  }
  const watchPods = async (): Promise<void> => {
    if (
      await watches
        .until(findTrouble, signal)
        .catch((error: unknown) => (signal.aborted ? false : Promise.reject(error as Error)))
    )
      throw new NotReady()
  }
  const watchOne = async (check: Check): Promise<void> => {
    const { watchCheck } = await import('../checks/run-check.ts')
    const ended = await watchCheck(
      withSignal(session, signal),
      resolveReferences(context, check),
      () => canaryCheckTargets(context, canary),
      over
    )
    unfinished--
    // Cut short, it has found nothing, unless it alone kept the step from ending in time.
    if (!signal.aborted || (over.aborted && (signal.reason as Interruption).kind === 'timeout'))
      recordCheck(context, ended)
  }
  await Promise.all([watchPods(), ...checks.map(watchOne)]).finally(abort)
  stopped.throwIfAborted()
}

export async function pauseRollout(
  { session, store, result }: ExecutionContext,
  rollout: RolloutRun,
  { index, desired, early, howToReach }: Extract<Operation, { type: 'pause' }>
): Promise<void> {
  const step = rollout.steps[index] as StepSummary
  const passed = [...rollout.steps.slice(0, index), { ...step, state: 'passed' as const }]
  const { prune, adopt } = session.settings
  const paused = toPaused(desired, early, passed, { prune, adopt })
  await store?.commit(() => store.draft.pause(paused, step.share), false)
  step.state = 'paused'
  result.remarks = [...howToReach, 'Go on with command: promote, or return to the stable version with command: abort.']
}
