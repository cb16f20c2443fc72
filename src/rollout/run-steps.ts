import { canaryCheckTargets, recordCheck } from '../checks/check-operations.ts'
import type { CheckTargets } from '../checks/endpoints.ts'
import { watchCheck } from '../checks/run-check.ts'
import { NotReady, runOf, type ExecutionContext } from '../execute/context.ts'
import { resolveReferences } from '../execute/references.ts'
import type { ResourceRun } from '../execute/resource-run.ts'
import { isObserved } from '../health/status.ts'
import { GracePeriod, type Cause } from '../health/verdict.ts'
import type { Check } from '../model/check.ts'
import { remembered } from '../model/collections.ts'
import type { CanaryTargets } from '../plan/operation.ts'
import { note, withSignal } from '../session/session.ts'
import { scopeOf, type Interruption } from '../system/signals.ts'
import { newVersionOf, versionsNow } from './watch-versions.ts'

export function beginStep({ session, rollout, result }: ExecutionContext, index: number): void {
  const step = rollout.begin(index)
  result.checks &&= []
  if (step) session.tell({ type: 'phase', text: `Step ${step.name}: the new version gets ${step.share}` })
}

export function showShare({ session, rollout: { current } }: ExecutionContext, share: string): void {
  if (!current || current.share === share) return
  note(session, `The new version has ${share}.`)
  current.share = share
}

export function endStep({ rollout, result: { checks = [] } }: ExecutionContext): void {
  rollout.end(checks.length > 0 ? 'passed' : 'only crashes watched', checks)
}

/** What the stable pods do is no verdict on the new version. */
function findCause({ watches, rollout }: ExecutionContext, { latest, change }: ResourceRun): Cause | undefined {
  const fresh = latest && isObserved(latest) && newVersionOf(latest, versionsNow(watches, latest) ?? [])
  if (!fresh) return undefined
  if (remembered(rollout.newHashes, change.resource.key, () => fresh.hash) !== fresh.hash)
    return { key: 'edited', text: 'Someone changed its template during the rollout', graceMs: GracePeriod.none }
  return rollout.pods.findTrouble(fresh.pods, performance.now())
}

/** Watches the new pods and the checks until the step ends. */
export async function watchCanary(context: ExecutionContext, canary: CanaryTargets, checks: Check[]): Promise<void> {
  const { session, watches, rollout, stopped } = context
  const { signal, abort } = scopeOf(stopped)
  const over = rollout.watching.signal
  let unfinished = checks.length
  const findTrouble = (): boolean | undefined => {
    for (const run of canary.deployments.map((key) => runOf(context, key))) {
      const state = run.tracker?.look()
      const cause = run.tracker && findCause(context, run)
      if (!cause && state !== 'failed' && state !== 'hopeless') continue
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
