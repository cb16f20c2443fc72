import { ignoring } from '../kube/api-error.ts'
import type { Address } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { keyOf, namespaceId } from '../model/identity.ts'
import { fromJson, toJson } from '../model/json.ts'
import { annotationOf, withMetadata, type KubeObject } from '../model/object.ts'
import { Annotation, isOwnedBy, Label } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Preview } from '../model/revision.ts'
import type { Deletion, Snapshot } from '../plan/snapshot.ts'
import { otherReleasesIn } from '../preflight/deletions.ts'
import { note, type Session } from '../session/session.ts'
import { previewLabel } from '../store/lock.ts'
import { Watches } from './watches.ts'
import { waitUntilGone } from './writer.ts'

export const namespaceAddress = ({ release }: Session): Address => ({
  type: knownTypes.namespace,
  namespace: '',
  name: release.namespace
})

/** The history lives in the namespace, so this one write comes before the lock. */
export async function createNamespace(session: Session, plan: Snapshot): Promise<void> {
  const { cluster, release, preview } = session
  const address = namespaceAddress(session)
  const old = await cluster.get(address)
  if (old?.metadata.deletionTimestamp) {
    note(session, `Waiting until the old namespace ${release.namespace} is gone.`)
    using watches = new Watches(session)
    await waitUntilGone({ session, watches }, address, old)
  }
  const declared = plan.changes.find(({ resource }) => resource.key === keyOf(namespaceId(release.namespace)))
  const plain: KubeObject = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: release.namespace } }
  const marks = preview && {
    labels: { [Label.previewOf]: previewLabel(preview.repository) },
    annotations: { [Annotation.preview]: toJson({ ...preview, release: release.name }) }
  }
  const body =
    declared && !declared.isProvisional ? declared.body : withMetadata(plain, declared?.body.metadata ?? marks ?? {})
  await cluster.create(address, body).catch(ignoring(409))
  if (!declared) return note(session, `Created the namespace ${release.namespace}.`)
  const live = await cluster.get(address)
  if (live && declared.resource.directives.mode === 'owned' && !isOwnedBy(live, release)) {
    throw new UserError(
      `Someone else has just created the namespace ${release.namespace}. Run again to see who owns it.`
    )
  }
  Object.assign(declared, { live, action: 'apply', isProvisional: false })
}

/** The namespace that this preview created, unless something else has come to live in it. */
export async function previewNamespace(session: Session, deletions: Deletion[]): Promise<Deletion[]> {
  const { cluster, release, preview } = session
  const live = preview && (await cluster.get(namespaceAddress(session)).catch(ignoring(403)))
  const mark = annotationOf(live, Annotation.preview)
  const creator = mark === undefined ? undefined : (fromJson(mark) as Preview & { release: string })
  if (
    !live ||
    creator?.release !== release.name ||
    previewLabel(creator.repository) !== previewLabel(preview.repository)
  )
    return []
  const deletion = {
    entry: { ...namespaceId(release.namespace), mode: 'owned', declared: false },
    type: knownTypes.namespace,
    live
  } as const
  const others = await otherReleasesIn(session, release.namespace)
  const kept = deletions.find(({ action }) => action === 'keep' || action === 'protect')?.entry
  const resident = others?.length ? `release ${others.join(', ')}` : kept && `${kept.kind}/${kept.name}`
  if (resident || !others)
    return [
      {
        ...deletion,
        action: 'keep',
        reason: resident ? `${resident} is still in it` : 'its other releases cannot be listed'
      }
    ]
  return [{ ...deletion, action: 'delete' }]
}
