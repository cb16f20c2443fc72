import { withHiddenValues } from '../changes/diff.ts'
import { statusOf } from '../history/current-revision.ts'
import { isGood, knownInventory } from '../history/revisions.ts'
import { hasDigest, refreshedImages, runningImages } from '../images/rules/running-images.ts'
import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { storedHooks, storedManifests, writeManifest } from '../manifest/stored.ts'
import { isRolledOut } from '../model/kinds.ts'
import { namespaceOf, overlay, type KubeObject } from '../model/object.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import { UserError } from '../model/problem.ts'
import type { StoredRevision } from '../model/revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import type { Session } from '../session/session.ts'
import { readRevision, readStoredRelease, readSummaries } from '../store/read-history.ts'
import { urlOf } from '../wiring/rules/url.ts'
import { podsByWorkload } from '../workloads/pods.ts'

/** Older records have no images, and a run that did not wait saw no digests. For those, the pods are asked now. */
async function imagesOf(
  { cluster, release }: Session,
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

export async function status(session: Session): Promise<Result> {
  const { release, settings, cluster } = session
  const stored = await readStoredRelease(session)
  const history = await readSummaries(session, stored)
  if (history.length === 0) {
    return resultOf('not-found', {
      history: [],
      remarks: [`There is no release ${release.name} in namespace ${release.namespace}.`]
    })
  }
  const wanted = settings.revision ?? history.at(-1)?.number ?? 0
  const revision = stored.history.find(({ number }) => number === wanted) ?? (await readRevision(session, wanted))
  if (!revision) {
    throw new UserError(
      `Revision ${settings.revision} is not in the history, which has ${history.map(({ number }) => number).join(', ')}.`
    )
  }
  const objects = [...storedManifests(revision), ...storedHooks(revision)].map(({ object }) => object)
  objects.forEach(cluster.requestOptions.onObject)
  session.showOpenly(objects)
  const declared = [...knownInventory([revision], release).values()].filter((entry) => entry.declared)
  return resultOf(statusOf(revision), {
    succeeded: true,
    revision: revision.number,
    commit: revision.data?.run.commit,
    images: await imagesOf(session, revision, objects),
    notes: revision.notes || undefined,
    url: urlOf(objects),
    resources: declared.map(({ apiVersion, kind, namespace, name }) => ({
      apiVersion,
      kind,
      namespace,
      name,
      change: 'unchanged',
      state: 'recorded',
      details: []
    })),
    manifest: writeManifest(objects.map((object) => withHiddenValues(object))),
    history: history.map((one) => ({
      revision: one.number,
      status: statusOf(one),
      description: one.description,
      deployedAt: one.lastDeployed,
      commit: one.data?.run.commit ?? ''
    }))
  })
}
