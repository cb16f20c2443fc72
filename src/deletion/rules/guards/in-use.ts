import type { ResourceChange } from '../../../changes/change.ts'
import { keyOf, keyOfObject, kindAndName, type KindId } from '../../../model/identity.ts'
import { isCustomResource, isKind, isWorkload, Kind } from '../../../model/kinds.ts'
import { namespaceOf, type KubeObject } from '../../../model/object.ts'
import { accountsBoundBy, objectsUsedBy } from '../../../model/usage.ts'
import { holdBackOf } from '../../../workloads/held-back-pods.ts'
import { podsByWorkload, type PodsByNamespace } from '../../../workloads/pods.ts'
import { isKept, objectsToDelete, protectWhere, type Deletion } from '../deletion.ts'

/** For each candidate that a survivor needs, directly or through another candidate, that survivor. */
function neededBy(survivors: KubeObject[], candidates: KubeObject[]): Map<string, KubeObject> {
  const byKey = new Map(candidates.map((object) => [keyOfObject(object), object]))
  const bindings = Map.groupBy(
    candidates.flatMap((binding) => accountsBoundBy(binding).map((account) => ({ account, binding }))),
    ({ account }) => keyOf(account)
  )
  const needed = new Map<string, KubeObject>()
  const keep = (object: KubeObject | undefined, user: KubeObject): void => {
    if (!object || needed.has(keyOfObject(object))) return
    needed.set(keyOfObject(object), user)
    follow(object, user)
  }
  const follow = (object: KubeObject, user: KubeObject): void => {
    for (const key of objectsUsedBy(object).map(keyOf)) {
      keep(byKey.get(key), user)
      // An account is of no use without its bindings.
      for (const { binding } of bindings.get(key) ?? []) keep(binding, user)
    }
  }
  for (const survivor of survivors) follow(survivor, survivor)
  return needed
}

/** A pod whose controller may be the work of a custom resource that goes is expected to go with it. */
function podsThatStay(pods: KubeObject[], going: KubeObject[], kept: KubeObject[]): KubeObject[] {
  const owners = going.filter((object) => isWorkload(object) || isCustomResource(object))
  const names = going.filter(isCustomResource).map(({ metadata }) => metadata.name)
  const mayBeOperated = (pod: KubeObject): boolean =>
    pod.metadata.ownerReferences?.some(({ name }) => names.some((resource) => name.includes(resource))) ?? false
  const podsOf = podsByWorkload(pods)
  const [staying, leaving] = [new Set(kept.flatMap(podsOf)), new Set(owners.flatMap(podsOf))]
  return pods.filter((pod) => staying.has(pod) || !(leaving.has(pod) || mayBeOperated(pod)))
}

export const isUsedByPods = (id: KindId): boolean =>
  isKind(id, Kind.configMap, Kind.secret, Kind.pvc, Kind.serviceAccount)

/** Those whose pods this run is expected to replace. The prune looks again. */
export const replacedWorkloads = (changes: ResourceChange[]): KubeObject[] =>
  changes.flatMap(({ action, isProvisional, live, body }) =>
    (action !== 'none' || isProvisional) && live && !holdBackOf(body) ? live : []
  )

export interface Users {
  pods: PodsByNamespace
  /** Workloads whose pods are about to go. */
  replaced: KubeObject[]
  /** The workloads that stay. They matter only for a cleanup, and where pods may not be listed. */
  workloads: KubeObject[]
  /** A cleanup leaves templates as they are, so what they name is in use too. */
  isCleanup: boolean
}

/** Keeps for a later run what running pods use, unless they go too. */
export function spareWhatIsUsed(deletions: Deletion[], { pods, replaced, workloads, isCleanup }: Users): Deletion[] {
  const going = objectsToDelete(deletions)
  if (!isCleanup && !going.some(isUsedByPods)) return deletions
  const kept = deletions.filter(isKept).flatMap(({ live }) => live ?? [])
  const lists = [...new Set(going.filter(isUsedByPods).map(namespaceOf))].map((namespace) => pods.get(namespace))
  const running = lists.flatMap((list) => list ?? [])
  const staying = podsThatStay(running, [...going, ...replaced], kept)
  const needed = neededBy(
    [...staying, ...kept.filter(isWorkload), ...(isCleanup ? [...workloads, ...kept] : [])],
    going.filter((object) => isCleanup || !isKind(object, Kind.namespace))
  )
  // Unseen, the old pods of a workload that holds them back may use anything.
  const holder = lists.includes(undefined) ? workloads.find(holdBackOf) : undefined
  return protectWhere(deletions, (entry) => {
    const user = needed.get(keyOf(entry))
    if (user) return `${kindAndName(user)} ${isKind(user, Kind.pod) ? 'still' : 'now'} uses it`
    return holder && isUsedByPods(entry) ? `the old pods of ${kindAndName(holder)} may use it` : undefined
  })
}
