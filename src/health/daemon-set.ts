import type { V1DaemonSet } from '@kubernetes/client-node'
import type { Typed } from '../model/object.ts'
import { describeHoldBack, holdBackOf } from '../workloads/held-back-pods.ts'
import { isUpToDate } from '../workloads/up-to-date.ts'
import { assessPodSet } from './pod-set.ts'
import { isObserved } from './status.ts'
import { notObserved, passed, type HealthContext, type Verdict } from './verdict.ts'

export function assessDaemonSet(set: Typed<V1DaemonSet>, context: HealthContext): Verdict {
  if (!isObserved(set)) return notObserved()
  const { desiredNumberScheduled = 0, currentNumberScheduled = 0 } = set.status ?? {}
  const { updatedNumberScheduled = 0, numberAvailable = 0 } = set.status ?? {}
  if (desiredNumberScheduled === 0) return passed('No node matches it, so it runs no pod.')

  const holdBack = holdBackOf(set)
  const heldBack = holdBack ? currentNumberScheduled - updatedNumberScheduled : 0
  const wanted = desiredNumberScheduled - heldBack
  const isUpdated = updatedNumberScheduled >= wanted

  const verdict = assessPodSet(context, {
    workload: set,
    creator: set,
    wanted,
    available: Math.min(numberAvailable, updatedNumberScheduled),
    isComplete: isUpdated && numberAvailable >= wanted,
    pods: context.podsOf(set),
    isCurrent: (pod) => isUpToDate(pod, set)
  })
  if (verdict.state !== 'ready' || !holdBack || heldBack === 0) return verdict
  return { ...verdict, notice: describeHoldBack(holdBack, heldBack) }
}
