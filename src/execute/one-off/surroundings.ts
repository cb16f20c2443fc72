import { knownTypes } from '../../kube/known-types.ts'
import type { LiveState } from '../../kube/live-state.ts'
import { groupKind, type ApiType } from '../../model/identity.ts'
import { isKind } from '../../model/kinds.ts'
import { namespaceOf, overlay, type KubeObject } from '../../model/object.ts'
import { isOver, type Pod } from '../../model/pod-spec.ts'
import type { Surroundings } from '../../plan/one-off/request.ts'

/** Of a kind that may not be listed, the release's own manifests are the next best thing. */
export async function readSurroundings(
  state: LiveState,
  namespace: string,
  manifests: KubeObject[]
): Promise<Surroundings> {
  const read = async (type: ApiType): Promise<KubeObject[]> =>
    (await state.all({ type, namespace })) ??
    manifests
      // Helm's manifests may leave the namespace out.
      .filter((object) => isKind(object, groupKind(type)) && [namespace, ''].includes(namespaceOf(object)))
      .map((object) => overlay(object, { metadata: { namespace } }))
  const [services, budgets, claims, pods, allPolicies] = await Promise.all([
    read(knownTypes.service),
    read(knownTypes.disruptionBudget),
    read(knownTypes.pvc),
    state.all({ type: knownTypes.pod, namespace }),
    state.all({ type: knownTypes.networkPolicy, namespace: '' })
  ])
  return {
    services,
    budgets,
    claims,
    pods: pods?.filter((pod: Pod) => pod.spec?.nodeName && !isOver(pod)),
    networkPolicies: allPolicies ?? (await read(knownTypes.networkPolicy)),
    seesAllPolicies: allPolicies !== undefined
  }
}
