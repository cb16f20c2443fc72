import type { V1Deployment, V1ReplicaSet } from '@kubernetes/client-node'
import { valueAt } from '../model/field-path.ts'
import type { Typed } from '../model/object.ts'
import { heldPodsOf, isHeld, replicasOf } from '../workloads/held-deployment.ts'
import { isChildOf } from '../workloads/pods.ts'
import { currentSetOf } from '../workloads/up-to-date.ts'
import { assessPodSet } from './pod-set.ts'
import { conditionOf, isObserved } from './status.ts'
import { GracePeriod, notObserved, passed, pending, ready, type HealthContext, type Verdict } from './verdict.ts'

export function assessDeployment(deployment: Typed<V1Deployment>, context: HealthContext): Verdict {
  if (!deployment.spec?.paused || isHeld(deployment)) return assessRollout(deployment, context)
  if (valueAt(context.declared ?? deployment, 'spec', 'paused') === true)
    return passed('It is paused, so no change is rolled out until it is resumed.')
  const { name, namespace } = deployment.metadata
  const { replicas = 0, updatedReplicas = 0 } = deployment.status ?? {}
  const text = `It is paused in the cluster, though not by its manifest, so no change is rolled out. Resume it with: kubectl -n ${namespace} rollout resume deployment/${name}`
  return isObserved(deployment) && updatedReplicas < replicas
    ? pending('paused', [{ key: 'paused', text, graceMs: GracePeriod.brief }])
    : { ...assessRollout(deployment, context), notice: text }
}

function assessRollout(deployment: Typed<V1Deployment>, context: HealthContext): Verdict {
  if (!isObserved(deployment)) return notObserved()
  const held = isHeld(deployment)
  const wanted = held ? heldPodsOf(deployment) : replicasOf(deployment)
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {}
  const isComplete = updatedReplicas >= wanted && (held || (replicas <= updatedReplicas && availableReplicas >= wanted))
  if (isComplete && wanted === 0) return ready('scaled to 0')

  const sets = context.replicaSetsOf(deployment)
  const current = currentSetOf(deployment, sets ?? [])
  const pods = sets && context.podsOf(deployment) && sets.flatMap((set) => context.podsOf(set) ?? [])
  const verdict = assessPodSet(context, {
    workload: deployment,
    creator: sets ? current : deployment,
    wanted,
    available: Math.max(0, availableReplicas - (replicas - updatedReplicas)),
    isComplete,
    isHeld: held,
    pods,
    isCurrent: (pod) => isChildOf(pod, current)
  })
  // The condition outlives the rollout that earned it.
  const progress = conditionOf(deployment, 'Progressing')
  const hasGivenUp =
    progress?.reason === 'ProgressDeadlineExceeded' && Date.parse(progress.lastUpdateTime ?? '') > context.startedAt
  if (verdict.state === 'pending' && hasGivenUp) {
    const text = `It made no progress for its progressDeadlineSeconds of ${deployment.spec?.progressDeadlineSeconds} (ProgressDeadlineExceeded)`
    verdict.causes.push({ key: 'deadline', text, graceMs: GracePeriod.none })
  }
  return verdict
}

export function assessReplicaSet(set: Typed<V1ReplicaSet>, context: HealthContext): Verdict {
  if (!isObserved(set)) return notObserved()
  const wanted = set.spec?.replicas ?? 1
  const available = set.status?.availableReplicas ?? 0
  const pods = { pods: context.podsOf(set), isCurrent: (): boolean => true }
  return assessPodSet(context, {
    ...pods,
    workload: set,
    creator: set,
    wanted,
    available,
    isComplete: available >= wanted
  })
}
