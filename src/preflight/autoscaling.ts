import { valueAt } from '../model/field-path.ts'
import { keyOfObject } from '../model/identity.ts'
import { isCustomResource, isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import type { Resource } from '../model/resource.ts'
import { autoscalingOf, isAutoscaler, isSwitchedOff, scales, type Autoscaling } from '../workloads/autoscalers.ts'
import type { PlanContext } from './plan-context.ts'

function isScalable({ id, object, directives }: Resource, live: KubeObject | undefined): boolean {
  if (!id.namespace || directives.mode === 'external') return false
  if (isCustomResource(id))
    return (valueAt(object, 'spec', 'replicas') ?? valueAt(live, 'spec', 'replicas')) !== undefined
  return isKind(id, Kind.deployment, Kind.statefulSet, Kind.replicaSet, Kind.replicationController)
}

/** By an autoscaler of the release or of anyone else. One that this run prunes or points elsewhere no longer counts. */
export async function findAutoscaling(
  resource: Resource,
  live: KubeObject | undefined,
  { state, desired, inventory, session }: PlanContext
): Promise<Autoscaling> {
  if (!isScalable(resource, live)) return { isAutoscaled: false }
  const declared = desired.resources.filter(({ id }) => isAutoscaler(id))
  const own = declared.flatMap(({ object }) => (scales(object, resource.id) ? object : []))
  if (!live || (own.length > 0 && !isSwitchedOff(resource.object, live))) return { isAutoscaled: own.length > 0 }

  const isLeaving = (key: string): boolean => {
    const redeclared = declared.find((scaler) => scaler.key === key)
    if (redeclared) return redeclared.directives.mode === 'owned'
    const { prune, wait } = session.settings
    return inventory.get(key)?.mode === 'owned' && prune && wait && !desired.leftAlone.has(key)
  }
  const others = await state.autoscalers(resource.id.namespace)
  const staying = [...own, ...(others ?? []).filter((one) => !isLeaving(keyOfObject(one)))]
  const autoscaling = autoscalingOf(resource.object, live, staying, others !== undefined)
  return resource.directives.mode === 'owned' ? autoscaling : { isAutoscaled: autoscaling.isAutoscaled }
}
