import { kindAndName, type ReleaseId } from '../../../model/identity.ts'
import { isLeaving, type KubeObject } from '../../../model/object.ts'
import { isMarkedKeep, isOwnedBy } from '../../../model/ownership.ts'
import type { Deletion } from '../deletion.ts'

/** Some of what a namespace holds, as metadata. */
export interface NamespaceContents {
  objects: KubeObject[]
  /** What could not be listed, in words. */
  unlisted?: string
}

const recordedRelease = ({ kind, metadata: { labels } }: KubeObject): string | undefined =>
  kind === 'Secret' && labels?.owner === 'helm' ? (labels.name ?? '') : undefined

const whyUnknown = ({ unlisted }: NamespaceContents): string | undefined => unlisted && `${unlisted} cannot be listed`

/** Whoever made a namespace, it stays while another release, or data that is marked to be kept, is or may be in it. */
export function whyNamespaceStays(
  namespace: string,
  contents: NamespaceContents,
  release: ReleaseId
): string | undefined {
  const others = new Set(contents.objects.flatMap((object) => recordedRelease(object) ?? []))
  if (namespace === release.namespace) others.delete(release.name)
  if (others.size > 0) return `release ${[...others].join(', ')} is still in it`
  const kept = contents.objects.find(isMarkedKeep)
  return kept ? `deleting it would delete ${kindAndName(kept)}, which stays` : whyUnknown(contents)
}

/** Why a namespace cannot be said to hold only what the release made, and what Kubernetes adds by itself. */
export function whyNotOursAlone(
  contents: NamespaceContents,
  deletions: Deletion[],
  release: ReleaseId
): string | undefined {
  // What the release only names or patches is someone else's.
  const known = new Set([
    ...deletions.flatMap(({ entry, action }) => (action === 'delete' ? `${entry.kind}/${entry.name}` : [])),
    'ServiceAccount/default',
    'ConfigMap/kube-root-ca.crt'
  ])
  const isAccountedFor = (object: KubeObject): boolean =>
    known.has(`${object.kind.replace(/^Endpoints$/, 'Service')}/${object.metadata.name}`) ||
    recordedRelease(object) === release.name ||
    isOwnedBy(object, release) ||
    isLeaving(object) ||
    // A dependent counts with its owner.
    Boolean(object.metadata.ownerReferences?.length)
  const foreign = contents.objects.find((object) => !isAccountedFor(object))
  return foreign ? `${kindAndName(foreign)} is still in it` : whyUnknown(contents)
}
