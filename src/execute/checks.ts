import type { CheckTargets } from '../checks/endpoints.ts'
import type { Check, CheckResult } from '../model/check.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { forClosing, withSignal } from '../session/session.ts'
import type { Interruption } from '../system/signals.ts'
import { NotReady, type ExecutionContext } from './context.ts'
import { hideSecretsOf } from './pod-secrets.ts'
import { resolveReferences } from './references.ts'

/** The workloads whose new pods a check asks. */
export function checkTargets({ runs }: ExecutionContext): CheckTargets {
  const objects = [...runs.values()].flatMap(({ latest, change }) =>
    change.resource.directives.hook ? [] : (latest ?? [])
  )
  return { workloads: objects.filter((object) => isRolledOut(object) || isKind(object, Kind.pod)) }
}

/** Adds a check's end to the result. A later end of the same check replaces an earlier one. */
export function recordCheck({ result }: ExecutionContext, { failure, ...ended }: CheckResult): void {
  result.checks = [...(result.checks ?? []).filter(({ name }) => name !== ended.name), ended]
  if (failure) result.failures = [...(result.failures ?? []), failure]
  if (!ended.passed) throw new NotReady()
}

export async function check(context: ExecutionContext, planned: Check, targets = checkTargets(context)): Promise<void> {
  const { session, stopped } = context
  const { runCheck } = await import('../checks/run-check.ts')
  await hideSecretsOf(session, targets.workloads)
  const ended = await runCheck(withSignal(session, stopped), resolveReferences(context, planned), targets)
  // Cut short by a cancel or by another failure, it has found nothing.
  if (!ended.passed && stopped.aborted && (stopped.reason as Interruption).kind !== 'timeout') stopped.throwIfAborted()
  if (!ended.passed) await hideSecretsOf(forClosing(session), targets.workloads)
  session.tell({ type: 'settled', subject: `Check ${ended.name}`, isReady: ended.passed, text: ended.summary })
  recordCheck(context, ended)
}
