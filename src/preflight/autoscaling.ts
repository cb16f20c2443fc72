import { knownTypes } from '../kube/known-types.ts'
import { textAt, valueAt } from '../model/field-path.ts'
import { idOf, keyOf } from '../model/identity.ts'
import { isCustomResource, isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import type { Resource } from '../model/resource.ts'
import { wasAutoscaled } from '../plan/managers.ts'
import type { PlanContext } from './plan-context.ts'

function isScalable({ id, object, directives }: Resource, live: KubeObject | undefined): boolean {
  if (!id.namespace || directives.mode === 'external') return false
  if (isCustomResource(id))
    return (valueAt(object, 'spec', 'replicas') ?? valueAt(live, 'spec', 'replicas')) !== undefined
  return isKind(id, Kind.deployment, Kind.statefulSet, Kind.replicaSet, Kind.replicationController)
}

/** By an autoscaler of the release or of anyone else. One that this run prunes or points elsewhere no longer counts. */
export async function isTargetedByAutoscaler(
  resource: Resource,
  live: KubeObject | undefined,
  { state, desired, inventory, session }: PlanContext
): Promise<boolean> {
  if (!isScalable(resource, live)) return false
  const { kind, name, namespace } = resource.id
  const targets = (scaler: KubeObject): boolean => {
    const field = (key: string): string | undefined => textAt(scaler, 'spec', 'scaleTargetRef', key)
    return scaler.metadata.namespace === namespace && field('name') === name && field('kind') === kind
  }
  const declared = desired.resources.filter(({ id }) => id.kind === knownTypes.autoscaler.kind)
  if (declared.some(({ object }) => targets(object))) return true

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
  const others = live ? await state.all({ type: knownTypes.autoscaler, namespace }) : []
  return others?.some((scaler) => targets(scaler) && !isLeaving(keyOf(idOf(scaler)))) ?? wasAutoscaled(live)
}
