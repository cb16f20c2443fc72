import { canaryCheckTargets, recordCheck } from '../checks/check-operations.ts'
import type { CheckTargets } from '../checks/endpoints.ts'
import { watchCheck } from '../checks/run-check.ts'
import { NotReady, type ExecutionContext } from '../execute/context.ts'
import { resolveReferences } from '../execute/references.ts'
import type { Check } from '../model/check.ts'
import type { StepSummary } from '../model/rollout.ts'
import type { CanaryTargets, Operation } from '../plan/operation.ts'
import { withSignal } from '../session/session.ts'
import { scopeOf, type Interruption } from '../system/signals.ts'
import type { RolloutRun } from './rollout-run.ts'
import { toPaused } from './rules/paused.ts'

export function beginStep({ session, rollout, result }: ExecutionContext, index: number): void {
  const step = rollout.begin(index)
  result.checks &&= []
  if (step) session.tell({ type: 'phase', text: `Step ${step.name}: the new version gets ${step.share}` })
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
    const unlessEnded = (error: Error): Promise<boolean> | false => !signal.aborted && Promise.reject(error)
    if (await watches.until(findTrouble, signal).catch(unlessEnded)) throw new NotReady()
  }
  const watchOne = async (check: Check): Promise<void> => {
    const targets = (): CheckTargets => canaryCheckTargets(context, canary)
    const ended = await watchCheck(withSignal(session, signal), resolveReferences(context, check), targets, over)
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
  result.remarks = [
    ...howToReach,
    'Continue with command: promote, or return to the stable version with command: abort.'
  ]
}
