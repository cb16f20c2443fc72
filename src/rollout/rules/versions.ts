import { isServing } from '../../health/pods.ts'
import type { HealthContext } from '../../health/verdict.ts'
import { valueAt } from '../../model/field-path.ts'
import { isLeaving, omit, overlay, type Fields, type KubeObject } from '../../model/object.ts'
import { Annotation } from '../../model/ownership.ts'
import { isOver, podTemplateOf, type Pod } from '../../model/pod-spec.ts'
import {
  heldFields,
  maxUnavailableOf,
  replicasOf,
  templateHashLabel,
  type StableVersion
} from '../../workloads/held-deployment.ts'

/** One ReplicaSet of a Deployment. */
export interface Version {
  set: KubeObject
  hash: string
  /** Those that stay. */
  pods: Pod[]
  ready: number
}

export const templateHashOf = (object: KubeObject): string => object.metadata.labels?.[templateHashLabel] ?? ''

/** Empty where ReplicaSets or pods may not be listed. */
export function versionsOf(deployment: KubeObject, context: HealthContext): Version[] {
  const sets = context.podsOf(deployment) && context.replicaSetsOf(deployment)
  return (sets ?? []).map((set) => {
    const pods = (context.podsOf(set) ?? []).filter((pod) => !isLeaving(pod) && !isOver(pod))
    return { set, hash: templateHashOf(set), pods, ready: pods.filter(isServing).length }
  })
}

export const otherThan = (hash: string, versions: Version[]): Version[] => versions.filter((one) => one.hash !== hash)

export const readyPodsOf = (versions: Version[]): number => versions.reduce((sum, { ready }) => sum + ready, 0)

/** The fewest ready pods that the Deployment's own strategy allows. */
const leastPods = (spec: unknown, replicas: number): number =>
  Math.min(replicas, Math.max(1, replicas - maxUnavailableOf(spec, replicas)))

/** The version that can serve everyone alone. Undefined in the middle of another rolling update. */
export function servingVersion(deployment: KubeObject, versions: Version[]): Version | undefined {
  const [first, ...others] = versions.toSorted((a, b) => b.ready - a.ready || b.pods.length - a.pods.length)
  const isEnough = first && first.ready >= leastPods(deployment.spec, replicasOf(deployment))
  return isEnough || readyPodsOf(others) === 0 ? first : undefined
}

/** One that is `too small` grows again while both versions serve. One that is `gone` has lost its ReplicaSet. */
export type StableState = 'ready' | 'too small' | 'unready' | 'gone'

/** Whether the stable version can take back what the new one serves. */
export function stableStateOf(
  deployment: KubeObject,
  stable: StableVersion,
  versions: Version[],
  hasNewTraffic: boolean
): StableState {
  const own = versions.find(({ hash }) => hash === stable.hash)
  if (!own) return 'gone'
  const serving = hasNewTraffic ? readyPodsOf(otherThan(stable.hash, versions)) : 0
  const least = leastPods(stable.spec, replicasOf(deployment))
  if (serving > 0 && replicasOf(own.set) < least) return 'too small'
  return own.ready >= Math.min(least, serving) ? 'ready' : 'unready'
}

/** The template from which the controller would find this very ReplicaSet again. */
export function deploymentTemplateOf(set: KubeObject): unknown {
  const template = podTemplateOf(set)
  const labels = omit(template?.metadata?.labels, (label) => label === templateHashLabel)
  return { ...template, metadata: { ...template?.metadata, labels } }
}

function fieldsWithoutHold(stable: StableVersion, isRestored: boolean): { metadata: Fields; spec: Fields } {
  const annotations = {
    [Annotation.heldBy]: null,
    [Annotation.stableVersion]: null,
    ...(isRestored && { [Annotation.configSources]: stable.configSources ?? null })
  }
  const spec = Object.fromEntries(heldFields.map((field) => [field, stable.spec[field] ?? null]))
  return { metadata: { annotations }, spec: { ...spec, paused: null } }
}

/** A merge patch that ends a hold, and leaves the template as it is. */
export function releasingPatch(stable: StableVersion, isRestored: boolean): Fields {
  // Recreate is refused beside the hold's rollingUpdate.
  return overlay<Fields>({ spec: { strategy: { rollingUpdate: null } } }, fieldsWithoutHold(stable, isRestored))
}

/** A held Deployment as it will be once it is back at its stable version. */
export function withoutHold(deployment: KubeObject, stable: StableVersion, set: KubeObject | undefined): KubeObject {
  const patch = fieldsWithoutHold(stable, set !== undefined)
  const merged = (base: unknown, top: unknown): Fields => {
    const all = { ...(base as Fields), ...(top as Fields) }
    return omit(all, (key) => all[key] === null)
  }
  const annotations = merged(deployment.metadata.annotations, patch.metadata.annotations) as Record<string, string>
  const template = set ? deploymentTemplateOf(set) : valueAt(deployment, 'spec', 'template')
  const spec = merged(deployment.spec, { ...patch.spec, template })
  return { ...deployment, metadata: { ...deployment.metadata, annotations }, spec }
}
