import { remembered } from '../model/collections.ts'
import { isCustomResource, isKind, Kind } from '../model/kinds.ts'
import { namespaceOf, type KubeObject } from '../model/object.ts'
import { templateHashLabel } from './held-deployment.ts'

export const isChildOf = (child: KubeObject, owner: KubeObject | undefined): boolean =>
  child.metadata.ownerReferences?.some(({ uid }) => uid === owner?.metadata.uid) ?? false

/** A Deployment's ReplicaSets and a CronJob's Jobs have its name and a suffix. */
const withoutSuffix = (name: string): string => name.replace(/-[^-]+$/, '')

/** Whether a workload made this pod. The workload may be a manifest, which has no UID. */
export function isPodOf(pod: KubeObject, workload: KubeObject): boolean {
  const { uid, name } = workload.metadata
  if (namespaceOf(workload) && namespaceOf(pod) !== namespaceOf(workload)) return false
  if (isKind(workload, Kind.pod)) return pod.metadata.name === name
  const labels = pod.metadata.labels ?? {}
  // Argo's Rollout makes ReplicaSets as a Deployment does.
  const hash = labels[isCustomResource(workload) ? 'rollouts-pod-template-hash' : templateHashLabel]
  const makesReplicaSets = isKind(workload, Kind.deployment) || isCustomResource(workload)
  const owners = pod.metadata.ownerReferences ?? []
  const owner = owners.length === 1 ? owners[0] : owners.find(({ controller }) => controller)
  if (!owner) return false
  if (uid ? owner.uid === uid : owner.kind === workload.kind && owner.name === name) return true
  if (isKind(workload, Kind.cronJob)) return owner.kind === 'Job' && withoutSuffix(owner.name) === name
  return makesReplicaSets && owner.name === `${name}-${hash}`
}

/** Finds each workload's pods by name first, so that not every pod is compared with every workload. */
export function podsByWorkload(pods: KubeObject[]): (workload: KubeObject) => KubeObject[] {
  const byName = new Map<string, KubeObject[]>()
  for (const pod of pods) {
    const owners = (pod.metadata.ownerReferences ?? []).flatMap(({ name }) => [name, withoutSuffix(name)])
    for (const name of new Set([pod.metadata.name, ...owners])) remembered(byName, name, () => []).push(pod)
  }
  return (workload) => byName.get(workload.metadata.name)?.filter((pod) => isPodOf(pod, workload)) ?? []
}

/** A namespace has undefined where its pods may not be listed. */
export type PodsByNamespace = Map<string, KubeObject[] | undefined>
