import type { V1StatefulSet } from '@kubernetes/client-node'
import type { Typed } from '../model/object.ts'
import { describeHoldBack, holdBackOf } from '../workloads/held-back-pods.ts'
import { isUpToDate } from '../workloads/up-to-date.ts'
import { assessPodSet } from './pod-set.ts'
import { isLeaving, isPodReady, podCauses } from './pods.ts'
import { GracePeriod, isObserved, notObserved, ready, type HealthContext, type Pod, type Verdict } from './verdict.ts'

type StatefulSet = Typed<V1StatefulSet>

const indexOf = (set: StatefulSet, pod: Pod): number =>
  Number(/\d+$/.exec(pod.metadata.name)?.[0]) - (set.spec?.ordinals?.start ?? 0)

/** An ordered StatefulSet waits for its first unready pod even if that is of a revision which can never be ready. */
function findBlocker(
  set: StatefulSet,
  pods: Pod[],
  isDue: (pod: Pod) => boolean,
  context: HealthContext
): Verdict['blocker'] {
  if (set.spec?.podManagementPolicy === 'Parallel' || pods.some(isLeaving)) return undefined
  const pod = pods.toSorted((a, b) => indexOf(set, a) - indexOf(set, b)).find((one) => !isPodReady(one))
  if (!pod || !isDue(pod)) return undefined
  const isBroken = podCauses(pod, context).some(({ key }) => !/^(running|gate)\//.test(key))
  return { pod, key: pod.metadata.uid ?? '', ms: isBroken ? 0 : GracePeriod.persistent }
}

export function assessStatefulSet(set: StatefulSet, context: HealthContext): Verdict {
  if (!isObserved(set)) return notObserved()
  const total = set.spec?.replicas ?? 1
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = set.status ?? {}
  if (total === 0 && replicas === 0) return ready('scaled to 0')

  const holdBack = holdBackOf(set)
  const partition = Math.min(holdBack?.pods ?? 0, total)
  const isCurrent = (pod: Pod): boolean => isUpToDate(pod, set)
  const isHeldBack = (pod: Pod): boolean => !isCurrent(pod) && indexOf(set, pod) < partition
  const pods = context.podsOf(set)
  const heldBack = pods?.filter(isHeldBack).length ?? Math.min(partition, replicas - updatedReplicas)
  const wanted = Math.max(0, total - heldBack)
  const unready = pods?.filter((pod) => isHeldBack(pod) && !isPodReady(pod)).length ?? 0
  const isComplete = replicas === total && updatedReplicas >= wanted && availableReplicas >= total - unready

  const available = Math.min(availableReplicas, updatedReplicas)
  const verdict = assessPodSet({ workload: set, creator: set, wanted, available, isComplete, pods, isCurrent }, context)
  if (verdict.state !== 'ready') {
    return { ...verdict, blocker: findBlocker(set, pods ?? [], (pod) => !isCurrent(pod) && !isHeldBack(pod), context) }
  }
  return holdBack && heldBack > 0 ? { ...verdict, note: describeHoldBack(holdBack, heldBack) } : verdict
}
