import { isGood } from '../history/revisions.ts'
import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { remembered } from '../model/collections.ts'
import type { ReleaseId } from '../model/identity.ts'
import { isRolledOut } from '../model/kinds.ts'
import { namespaceOf, overlay, type KubeObject } from '../model/object.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import type { StoredRevision } from '../model/revision.ts'
import type { ReleaseAccess } from '../session/session.ts'
import { podsByWorkload } from '../workloads/pods.ts'
import { hasDigest, refreshedImages, runningImages, type Workload } from './rules/running-images.ts'

/** Helm's manifests may leave the namespace out. */
const inNamespace = (object: KubeObject, { namespace }: ReleaseId): KubeObject =>
  namespaceOf(object) ? object : overlay(object, { metadata: { namespace } })

const runsPods = (object: KubeObject): boolean => isRolledOut(object) && !isScaledToZero(object)

/** Those of the objects that should have pods, with the pods that they have. Undefined where none may be listed. */
export type FindPods = (objects: KubeObject[]) => Promise<Workload[] | undefined>

/** It lists each namespace once, however often it is asked. */
export function podFinder({ cluster, release }: ReleaseAccess): FindPods {
  const listed = new Map<string, Promise<KubeObject[] | undefined>>()
  const podsIn = (namespace: string): Promise<KubeObject[] | undefined> =>
    remembered(listed, namespace, () =>
      cluster.list({ type: knownTypes.pod, namespace }).then(({ items }) => items, ignoring(403))
    )
  return async (objects) => {
    const running = objects.filter(runsPods).map((one) => inNamespace(one, release))
    const lists = await Promise.all([...new Set(running.map(namespaceOf))].map(podsIn))
    if (lists.length > 0 && !lists.some(Boolean)) return undefined
    const podsOf = podsByWorkload(lists.flatMap((items) => items ?? []))
    return running.map((object) => ({ object, pods: podsOf(object) }))
  }
}

/** Older records have no images, and a run that did not wait saw no digests. For those, the pods are asked now. */
export async function imagesOfRevision(
  findPods: FindPods,
  revision: StoredRevision,
  objects: KubeObject[]
): Promise<string[] | undefined> {
  const stored = revision.data?.images
  if (!isGood(revision) || stored?.every(hasDigest)) return stored
  const running = revision.status === 'deployed' ? await findPods(objects) : undefined
  const idle = objects.filter((object) => !running || !runsPods(object)).map((object) => ({ object, pods: [] }))
  const workloads = [...(running ?? []), ...idle]
  return stored ? refreshedImages(stored, workloads) : runningImages(workloads).lines
}
