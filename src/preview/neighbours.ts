import type { ResourceChange } from '../changes/change.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { keyOf, keyOfObject, type ApiType, type ReleaseId } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { isService } from '../model/kinds.ts'
import { isLeaving, type KubeObject } from '../model/object.ts'
import { isOwnedBy } from '../model/ownership.ts'
import { makesPods } from '../model/pod-spec.ts'
import type { Problem } from '../model/problem.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { selectorOf } from '../workloads/selectors.ts'
import { borrowedClaims } from './rules/borrowed-claims.ts'
import { mixedPods } from './rules/mixed-pods.ts'

/** A preview is checked against its whole namespace; any other release only against Deployments, for a new selector. */
export async function mixedWithNeighbours(
  release: ReleaseId,
  isPreview: boolean,
  state: LiveState,
  snapshot: Snapshot
): Promise<Problem[]> {
  const changes = snapshot.changes.filter(({ resource }) => resource.id.namespace === release.namespace)
  const isNewSelector = ({ body, live }: ResourceChange): boolean =>
    isService(body) && !isSameJson(selectorOf(body), live && selectorOf(live))
  if (snapshot.createsNamespace || !(isPreview || changes.some(isNewSelector))) return []

  const declared = new Set(
    changes.flatMap(({ resource: { id, directives } }) => (directives.mode === 'owned' ? keyOf(id) : []))
  )
  const others = async (...types: ApiType[]): Promise<KubeObject[]> =>
    (await Promise.all(types.map((type) => state.all({ type, namespace: release.namespace }))))
      .flatMap((items) => items ?? [])
      .filter((one) => !isOwnedBy(one, release) && !declared.has(keyOfObject(one)) && !isLeaving(one))
  if (!isPreview) {
    const named = new Set(changes.map(({ resource }) => resource.key))
    const workloads = (await others(knownTypes.deployment)).filter((one) => !named.has(keyOfObject(one)))
    const selecting = changes.filter((change) => isNewSelector(change) || makesPods(change.body))
    return mixedPods(selecting, { services: [], workloads }, release)
  }
  const [services, workloads, claims] = await Promise.all([
    others(knownTypes.service),
    others(knownTypes.deployment, knownTypes.statefulSet, knownTypes.daemonSet),
    release.namespace === release.name ? [] : others(knownTypes.pvc)
  ])
  return [...mixedPods(changes, { services, workloads }, release), ...borrowedClaims(changes, claims, release)]
}
