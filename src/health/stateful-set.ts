import type { V1StatefulSet } from '@kubernetes/client-node'
import { findStuckPod } from '../deletion/rules/stuck-pod.ts'
import type { Typed } from '../model/object.ts'
import type { Pod } from '../model/pod-spec.ts'
import { describeHoldBack, holdBackOf, ordinalOf } from '../workloads/held-back-pods.ts'
import { isUpToDate } from '../workloads/up-to-date.ts'
import { assessPodSet } from './pod-set.ts'
import { isPodReady } from './pods.ts'
import { isObserved } from './status.ts'
import { notObserved, ready, type HealthContext, type Verdict } from './verdict.ts'

type StatefulSet = Typed<V1StatefulSet>

export function assessStatefulSet(set: StatefulSet, context: HealthContext): Verdict {
  if (!isObserved(set)) return notObserved()
  const total = set.spec?.replicas ?? 1
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = set.status ?? {}
  if (total === 0 && replicas === 0) return ready('scaled to 0')

  const holdBack = holdBackOf(set)
  const partition = Math.min(holdBack?.pods ?? 0, total)
  const isCurrent = (pod: Pod): boolean => isUpToDate(pod, set)
  const isHeldBack = (pod: Pod): boolean => !isCurrent(pod) && ordinalOf(set, pod) < partition
  const pods = context.podsOf(set)
  const heldBack = pods?.filter(isHeldBack).length ?? Math.min(partition, replicas - updatedReplicas)
  const wanted = Math.max(0, total - heldBack)
  const unready = pods?.filter((pod) => isHeldBack(pod) && !isPodReady(pod)).length ?? 0
  const isComplete = replicas === total && updatedReplicas >= wanted && availableReplicas >= total - unready

  const available = Math.min(availableReplicas, updatedReplicas)
  const verdict = assessPodSet(context, { workload: set, creator: set, wanted, available, isComplete, pods, isCurrent })
  if (verdict.state !== 'ready') {
    return { ...verdict, blocker: findStuckPod(set, pods ?? [], (pod) => !isCurrent(pod) && !isHeldBack(pod), context) }
  }
  return holdBack && heldBack > 0 ? { ...verdict, notice: describeHoldBack(holdBack, heldBack) } : verdict
}
