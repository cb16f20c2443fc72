import { isPodReady, podCauses } from '../../health/pods.ts'
import { GracePeriod, type HealthContext, type Verdict } from '../../health/verdict.ts'
import { textAt } from '../../model/field-path.ts'
import { isLeaving, type KubeObject } from '../../model/object.ts'
import type { Pod } from '../../model/pod-spec.ts'
import { ordinalOf } from '../../workloads/held-back-pods.ts'

/**
 * An ordered StatefulSet waits for its first unready pod even if that is of a revision which can never be ready.
 * https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/#forced-rollback
 */
export function findStuckPod(
  set: KubeObject,
  pods: Pod[],
  isOutdated: (pod: Pod) => boolean,
  context: HealthContext
): Verdict['blocker'] {
  if (textAt(set, 'spec', 'podManagementPolicy') === 'Parallel' || pods.some(isLeaving)) return undefined
  const pod = pods.toSorted((a, b) => ordinalOf(set, a) - ordinalOf(set, b)).find((one) => !isPodReady(one))
  if (!pod || !isOutdated(pod)) return undefined
  const isBroken = podCauses(pod, context).some(({ isRunning, isGate }) => !isRunning && !isGate)
  return { pod, key: pod.metadata.uid ?? '', ms: isBroken ? 0 : GracePeriod.persistent }
}
