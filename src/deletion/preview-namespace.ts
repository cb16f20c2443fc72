import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { keyOf, namespaceId, type ObjectId } from '../model/identity.ts'
import { creatorOf, isSameRepository, purposeOf } from '../preview/rules/namespace.ts'
import { listData, listEverything } from './list-namespace.ts'
import { isKept, type Deletion, type DeletionPolicy } from './rules/deletion.ts'
import { whyNamespaceStays, whyNotOursAlone } from './rules/guards/namespace-contents.ts'

/** A preview's namespace carries no tags, and is decided on apart. */
export const isPreviewNamespace = (id: ObjectId, { preview, release }: DeletionPolicy): boolean =>
  preview !== undefined && keyOf(id) === keyOf(namespaceId(release.namespace))

/** The namespace that a preview created goes with the last preview in it, unless something else has come to live there. */
export async function decidePreviewNamespace(
  state: LiveState,
  policy: DeletionPolicy,
  others: Deletion[]
): Promise<Deletion> {
  const { release, preview } = policy
  const entry = { ...namespaceId(release.namespace), mode: 'owned', declared: false } as const
  const live = await state.get(knownTypes.namespace, entry).catch(ignoring(403))
  const creator = live && creatorOf(live.metadata)
  if (!creator || !preview || !isSameRepository(creator.repository, preview.repository))
    return { entry, action: 'forget' }
  const kept = others.find((one) => isKept(one) && !isPreviewNamespace(one.entry, policy))?.entry
  let reason = kept && `${kept.kind}/${kept.name} is still in it`
  reason ??= whyNamespaceStays(release.namespace, await listData(state.cluster, release.namespace), release)
  const purpose = purposeOf(creator, release)
  if (!reason && purpose !== 'this preview') {
    const { objects, unlisted } = await listEverything(state.cluster, release.namespace)
    // Hardly any account may list every kind, and nobody else has a reason to keep things in a pull request's namespace.
    const contents = { objects, unlisted: purpose === 'anything' ? unlisted : undefined }
    reason = whyNamespaceStays(release.namespace, contents, release) ?? whyNotOursAlone(contents, others, release)
  }
  return { entry, type: knownTypes.namespace, live, action: reason ? 'keep' : 'delete', reason }
}
