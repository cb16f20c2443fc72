import type { KubeObject } from '../model/object.ts'
import { remembered } from '../model/remembered.ts'

/** Finds by name the few pods that may be a workload's, so that no caller compares every pod with every workload. */
export function possiblePodsAmong(pods: KubeObject[]): (workload: KubeObject) => KubeObject[] {
  const byName = new Map<string, KubeObject[]>()
  for (const pod of pods) {
    // A ReplicaSet or a CronJob's Job stands in between, under the workload's name and a suffix.
    const owners = (pod.metadata.ownerReferences ?? []).flatMap(({ name }) => [name, name.replace(/-[^-]+$/, '')])
    for (const name of new Set([pod.metadata.name, ...owners])) remembered(byName, name, () => []).push(pod)
  }
  return ({ metadata }) => byName.get(metadata.name) ?? []
}
