import { idOf, keyOf } from '../../../model/identity.ts'
import { isCustomResource, isWorkload } from '../../../model/kinds.ts'
import type { KubeObject } from '../../../model/object.ts'
import { accountsBoundBy, objectsUsedBy } from '../../../model/usage.ts'
import type { ResourceChange } from '../../../plan/snapshot.ts'
import { holdBackOf } from '../../../workloads/held-back-pods.ts'
import { podsByWorkload } from '../../../workloads/pods.ts'

/** For each candidate that a survivor needs, directly or through another candidate, that survivor. */
export function neededBy(survivors: KubeObject[], candidates: KubeObject[]): Map<string, KubeObject> {
  const byKey = new Map(candidates.map((object) => [keyOf(idOf(object)), object]))
  const bindings = Map.groupBy(
    candidates.flatMap((binding) => accountsBoundBy(binding).map((account) => ({ account, binding }))),
    ({ account }) => keyOf(account)
  )
  const needed = new Map<string, KubeObject>()
  const keep = (object: KubeObject | undefined, user: KubeObject): void => {
    if (!object || needed.has(keyOf(idOf(object)))) return
    needed.set(keyOf(idOf(object)), user)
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
export function podsThatStay(pods: KubeObject[], going: KubeObject[], kept: KubeObject[]): KubeObject[] {
  const owners = going.filter((object) => isWorkload(object) || isCustomResource(object))
  const names = going.filter(isCustomResource).map(({ metadata }) => metadata.name)
  const mayBeOperated = (pod: KubeObject): boolean =>
    pod.metadata.ownerReferences?.some(({ name }) => names.some((resource) => name.includes(resource))) ?? false
  const podsOf = podsByWorkload(pods)
  const [staying, leaving] = [new Set(kept.flatMap(podsOf)), new Set(owners.flatMap(podsOf))]
  return pods.filter((pod) => staying.has(pod) || !(leaving.has(pod) || mayBeOperated(pod)))
}

/** Those whose pods this run is expected to replace. The prune looks again. */
export function replacedOwners(changes: ResourceChange[]): KubeObject[] {
  return changes.flatMap(({ action, isProvisional, live, body }) =>
    (action !== 'none' || isProvisional) && live && !holdBackOf(body) ? live : []
  )
}
