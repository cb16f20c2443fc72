import { NotReady, type ExecutionContext } from '../execute/context.ts'
import { hideSecretsOf } from '../execute/pod-secrets.ts'
import { resolveReferences } from '../execute/references.ts'
import type { ResourceRun } from '../execute/resource-run.ts'
import type { Check, CheckResult, UnprovenPort } from '../model/check.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import type { CanaryTargets } from '../plan/operation.ts'
import { withSignal } from '../session/session.ts'
import type { Interruption } from '../system/signals.ts'
import { refuseClosedPort } from './closed-port.ts'
import type { CheckTargets } from './endpoints.ts'
import { watchOldPods } from './old-pods.ts'
import { runCheck, tryCheck } from './run-check.ts'

/** The workloads whose new pods a check asks. One whose turn has not come is taken as it runs now. */
export function workloadsOf(runs: ResourceRun[]): KubeObject[] {
  const objects = runs.flatMap(({ latest, change }) =>
    change.resource.directives.hook ? [] : (latest ?? change.live ?? [])
  )
  return objects.filter((object) => isRolledOut(object) || isKind(object, Kind.pod))
}

/** Adds a check's end to the result. A later end of the same check replaces an earlier one. */
export function recordCheck({ result, rollout }: ExecutionContext, { failure, pod, ...ended }: CheckResult): void {
  result.checks = [...(result.checks ?? []).filter(({ name }) => name !== ended.name), ended]
  if (failure) result.failures = [...(result.failures ?? []), failure]
  if (failure && pod) rollout.failedPods.set(failure, pod)
  if (!ended.passed) throw new NotReady()
}

const releaseTargets = ({ runs, watches }: ExecutionContext): CheckTargets => ({
  workloads: workloadsOf([...runs.values()]),
  watched: watches
})

export async function tryPort(context: ExecutionContext, port: UnprovenPort): Promise<void> {
  await refuseClosedPort(withSignal(context.session, context.stopped), port, releaseTargets(context))
}

/** Either is for a check of pods that are held beside the old ones. */
interface HeldCheck {
  canary?: CanaryTargets
  isGraceRunning?: () => boolean
}

export async function check(
  context: ExecutionContext,
  planned: Check,
  { canary, isGraceRunning }: HeldCheck
): Promise<void> {
  const { session, stopped } = context
  const targets = canary ? canaryCheckTargets(context, canary) : releaseTargets(context)
  await hideSecretsOf(session.cluster, targets.workloads)
  const resolved = resolveReferences(context, planned)
  const run = (forMs: number): Promise<CheckResult> =>
    runCheck(withSignal(session, stopped), { ...resolved, forMs }, targets, isGraceRunning)
  const waitForOldPods = watchOldPods(context, resolved)
  let ended = await run(resolved.forMs)
  if (ended.passed && !canary && !isGraceRunning && (await waitForOldPods())) {
    const again = await run(0)
    if (!again.passed) ended = again
  }
  // Cut short by a cancel or by another failure, it has found nothing.
  if (!ended.passed && stopped.aborted && (stopped.reason as Interruption).kind !== 'timeout') stopped.throwIfAborted()
  session.tell({ type: 'settled', subject: `Check ${ended.name}`, isReady: ended.passed, text: ended.summary })
  recordCheck(context, ended)
}

export function canaryCheckTargets(context: ExecutionContext, { aliases }: CanaryTargets): CheckTargets {
  return { ...releaseTargets(context), serviceAliases: new Map(aliases) }
}

/** Whether the pods that serve now pass it. */
export function passesNow({ session, stopped, watches }: ExecutionContext, planned: Check): Promise<boolean> {
  return tryCheck(withSignal(session, stopped), planned, { workloads: [], watched: watches })
}
