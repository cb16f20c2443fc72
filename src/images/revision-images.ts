import { isGood } from '../history/revisions.ts'
import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { isRolledOut } from '../model/kinds.ts'
import { namespaceOf, overlay, type KubeObject } from '../model/object.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import type { StoredRevision } from '../model/revision.ts'
import type { ReleaseAccess } from '../session/session.ts'
import { podsByWorkload } from '../workloads/pods.ts'
import { hasDigest, refreshedImages, runningImages } from './rules/running-images.ts'

/** Older records have no images, and a run that did not wait saw no digests. For those, the pods are asked now. */
export async function imagesOfRevision(
  { cluster, release }: ReleaseAccess,
  revision: StoredRevision,
  stated: KubeObject[]
): Promise<string[] | undefined> {
  const stored = revision.data?.images
  if (!isGood(revision) || stored?.every(hasDigest)) return stored
  // Helm's manifests may leave the namespace out.
  const objects = stated.map((one) => overlay(one, { metadata: { namespace: namespaceOf(one) || release.namespace } }))
  const running =
    revision.status === 'deployed' ? objects.filter((one) => isRolledOut(one) && !isScaledToZero(one)) : []
  const lists = [...new Set(running.map(namespaceOf))].map((namespace) =>
    cluster.list({ type: knownTypes.pod, namespace }).then(({ items }) => items, ignoring(403))
  )
  const podsOf = podsByWorkload((await Promise.all(lists)).flatMap((items) => items ?? []))
  const workloads = objects.map((object) => ({ object, pods: running.includes(object) ? podsOf(object) : [] }))
  return stored ? refreshedImages(stored, workloads) : runningImages(workloads).lines
}
