import { textAt, valueAt } from '../model/field-path.ts'
import { groupKind, type KindId, type ObjectId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'

export const scaledObjectKind: KindId = { apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' }

const isScaledObject = (id: KindId): boolean => groupKind(id) === groupKind(scaledObjectKind)

/** A paused ScaledObject has no HorizontalPodAutoscaler, and still owns the replicas. */
export const isAutoscaler = (id: KindId): boolean => isKind(id, Kind.autoscaler) || isScaledObject(id)

export function scales(scaler: KubeObject, { kind, name, namespace }: ObjectId): boolean {
  const target = (key: string): string | undefined => textAt(scaler, 'spec', 'scaleTargetRef', key)
  return scaler.metadata.namespace === namespace && target('name') === name && (target('kind') ?? 'Deployment') === kind
}

/** The least that these keep a workload at, though none scales it up from zero. 0 where zero may be their own doing. */
export function leastReplicas(scalers: KubeObject[]): number {
  const least = scalers.map((scaler) => {
    const isKedas = isScaledObject(scaler) || scaler.metadata.ownerReferences?.some(isScaledObject)
    return isKedas ? 0 : Number(valueAt(scaler, 'spec', 'minReplicas') ?? 1) || 0
  })
  return least.length > 0 ? Math.min(...least) : 0
}
