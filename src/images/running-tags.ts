import { knownTypes } from '../kube/known-types.ts'
import { splitImage, withoutDigest } from '../model/image.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { isLeaving, type KubeObject } from '../model/object.ts'
import { containersIn } from '../model/pod-spec.ts'
import type { Resource } from '../model/resource.ts'
import type { PlanContext } from '../preflight/plan-context.ts'
import { isPodOf } from '../workloads/pods.ts'
import { digestIn, digestOfContainer, hasDigest } from './rules/running-images.ts'

/**
 * The workload with the tags that it has now, in place of digests from `images` that its pods already run under those
 * tags. Undefined where there is none.
 */
export async function withRunningTags(
  { state, desired }: PlanContext,
  resource: Resource,
  live: KubeObject | undefined
): Promise<Resource | undefined> {
  const pinned = (desired.imageRules ?? []).map(({ to }) => to.repository + to.version).filter(hasDigest)
  if (!live || pinned.length === 0 || !(isRolledOut(live) || isKind(live, Kind.job))) return undefined
  const object = structuredClone(resource.object)
  const liveContainers = containersIn(live)
  let hasTag = false
  for (const container of containersIn(object)) {
    const [wanted = '', now = ''] = [container.image, liveContainers.find(({ name }) => name === container.name)?.image]
    const tagged = withoutDigest(wanted)
    const isOtherName = now !== tagged && splitImage(now).repository !== tagged
    if (!pinned.includes(wanted) || hasDigest(now) || isOtherName) continue
    const pods = (await state.all({ type: knownTypes.pod, namespace: resource.id.namespace })) ?? []
    const digests = pods.flatMap((pod) =>
      containersIn(pod).flatMap((one) =>
        one.image === now && isPodOf(pod, live) && !isLeaving(pod) ? [digestOfContainer(pod, one)] : []
      )
    )
    if (digests.length === 0 || digests.some((digest) => digest !== digestIn(wanted))) continue
    container.image = now
    hasTag = true
  }
  return hasTag ? { ...resource, object } : undefined
}
