import { wasAutoscaled } from '../changes/managers.ts'
import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { valueAt } from '../model/field-path.ts'
import { keyOfObject } from '../model/identity.ts'
import { isCustomResource, isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import type { Resource } from '../model/resource.ts'
import { isAutoscaler, leastReplicas, scaledObjectKind, scales } from '../workloads/autoscalers.ts'
import type { PlanContext } from './plan-context.ts'

function isScalable({ id, object, directives }: Resource, live: KubeObject | undefined): boolean {
  if (!id.namespace || directives.mode === 'external') return false
  if (isCustomResource(id))
    return (valueAt(object, 'spec', 'replicas') ?? valueAt(live, 'spec', 'replicas')) !== undefined
  return isKind(id, Kind.deployment, Kind.statefulSet, Kind.replicaSet, Kind.replicationController)
}

export interface Autoscaling {
  isAutoscaled: boolean
  /** For a workload that someone has scaled to zero, where its autoscaler would leave it. */
  startsAt?: number
}

/** Undefined where the account may not list them. */
export async function liveAutoscalers(state: LiveState, namespace: string): Promise<KubeObject[] | undefined> {
  const scaledObjects = async (): Promise<KubeObject[] | undefined> => {
    const type = await state.discovery.exact(scaledObjectKind).catch(ignoring(403))
    return type && state.all({ type, namespace })
  }
  const [plain, keda] = await Promise.all([state.all({ type: knownTypes.autoscaler, namespace }), scaledObjects()])
  return (plain ?? keda) && [...(plain ?? []), ...(keda ?? [])]
}

/** By an autoscaler of the release or of anyone else. One that this run prunes or points elsewhere no longer counts. */
export async function autoscalingOf(
  resource: Resource,
  live: KubeObject | undefined,
  { state, desired, inventory, session }: PlanContext
): Promise<Autoscaling> {
  if (!isScalable(resource, live)) return { isAutoscaled: false }
  const declared = desired.resources.filter(({ id }) => isAutoscaler(id))
  const own = declared.flatMap(({ object }) => (scales(object, resource.id) ? object : []))
  const isOff = live !== undefined && isScaledToZero(live) && !isScaledToZero(resource.object)
  if (!live || (own.length > 0 && !isOff)) return { isAutoscaled: own.length > 0 }

  const isLeaving = (key: string): boolean => {
    const redeclared = declared.find((scaler) => scaler.key === key)
    if (redeclared) return redeclared.directives.mode === 'owned'
    return (
      inventory.get(key)?.mode === 'owned' &&
      session.settings.prune &&
      session.settings.wait &&
      !desired.leftAlone.has(key)
    )
  }
  const others = await liveAutoscalers(state, resource.id.namespace)
  const scalers = [...own, ...(others ?? []).filter((one) => scales(one, resource.id) && !isLeaving(keyOfObject(one)))]
  return {
    isAutoscaled: scalers.length > 0 || (!others && wasAutoscaled(live)),
    startsAt: (isOff && resource.directives.mode === 'owned' && leastReplicas(scalers)) || undefined
  }
}
