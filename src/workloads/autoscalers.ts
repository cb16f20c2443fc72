import { textAt, valueAt } from '../model/field-path.ts'
import { groupKind, idOf, type KindId, type ObjectId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { isScaledToZero } from '../model/pod-spec.ts'

export const scaledObjectKind: KindId = { apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' }

const isScaledObject = (id: KindId): boolean => groupKind(id) === groupKind(scaledObjectKind)

/** A paused ScaledObject has no HorizontalPodAutoscaler, and still owns the replicas. */
export const isAutoscaler = (id: KindId): boolean => isKind(id, Kind.autoscaler) || isScaledObject(id)

export function scales(scaler: KubeObject, { kind, name, namespace }: ObjectId): boolean {
  const target = (key: string): string | undefined => textAt(scaler, 'spec', 'scaleTargetRef', key)
  return scaler.metadata.namespace === namespace && target('name') === name && (target('kind') ?? 'Deployment') === kind
}

/** The least that these keep a workload at, though none scales it up from zero. 0 where zero may be their own doing. */
function leastReplicas(scalers: KubeObject[]): number {
  const least = scalers.map((scaler) => {
    const isKedas = isScaledObject(scaler) || scaler.metadata.ownerReferences?.some(isScaledObject)
    return isKedas ? 0 : Number(valueAt(scaler, 'spec', 'minReplicas') ?? 1) || 0
  })
  return least.length > 0 ? Math.min(...least) : 0
}

/** Whether one of these may take a workload down to zero pods. */
export function mayScaleToZero(scalers: KubeObject[], workload: ObjectId): boolean {
  const leastOf = (scaler: KubeObject): unknown =>
    isScaledObject(scaler)
      ? (valueAt(scaler, 'spec', 'idleReplicaCount') ?? valueAt(scaler, 'spec', 'minReplicaCount') ?? 0)
      : valueAt(scaler, 'spec', 'minReplicas')
  return scalers.some((scaler) => scales(scaler, workload) && leastOf(scaler) === 0)
}

/** The trace that an autoscaler leaves, for accounts that may not list autoscalers. */
function wasAutoscaled(live: KubeObject | undefined): boolean {
  return (
    live?.metadata.managedFields?.some(
      (entry) => entry.manager === 'kube-controller-manager' && entry.subresource === 'scale'
    ) ?? false
  )
}

export interface Autoscaling {
  isAutoscaled: boolean
  /** For a workload that someone has scaled to zero, where its autoscaler would leave it. */
  startsAt?: number
}

/** Who owns a workload's replicas. `areAllKnown` is false where the namespace's autoscalers may not be listed. */
export function autoscalingOf(
  declared: KubeObject,
  live: KubeObject | undefined,
  autoscalers: KubeObject[],
  areAllKnown: boolean
): Autoscaling {
  const own = autoscalers.filter((scaler) => scales(scaler, idOf(live ?? declared)))
  return {
    isAutoscaled: own.length > 0 || (!areAllKnown && wasAutoscaled(live)),
    startsAt: (isSwitchedOff(declared, live) && leastReplicas(own)) || undefined
  }
}

/** Someone has scaled it to zero, which its manifest does not. */
export const isSwitchedOff = (declared: KubeObject, live: KubeObject | undefined): boolean =>
  live !== undefined && isScaledToZero(live) && !isScaledToZero(declared)
