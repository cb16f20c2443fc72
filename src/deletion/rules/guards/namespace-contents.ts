import { kindAndName, type ReleaseId } from '../../../model/identity.ts'
import { isKind } from '../../../model/kinds.ts'
import { annotationOf, isLeaving, type KubeObject } from '../../../model/object.ts'
import { isMarkedKeep, Label, ownerOf } from '../../../model/ownership.ts'
import type { Deletion } from '../deletion.ts'

/** Some of what a namespace holds, as metadata. */
export interface NamespaceContents {
  objects: KubeObject[]
  /** What could not be listed, in words. */
  unlisted?: string
}

const recordedRelease = ({ kind, metadata: { labels } }: KubeObject): string | undefined =>
  kind === 'Secret' && labels?.owner === 'helm' ? (labels.name ?? '') : undefined

/** A preview that has been removed keeps a record while a neighbour still uses something of it. */
export function removedPreviews({ objects }: NamespaceContents): Set<string | undefined> {
  const records = Map.groupBy(objects, recordedRelease)
  const isRemoved = ({ metadata: { labels } }: KubeObject): boolean =>
    labels?.status === 'uninstalled' && labels[Label.previewOf] !== undefined
  return new Set([...records].flatMap(([name, some]) => (name && some.every(isRemoved) ? name : [])))
}

/** The releases whose history is in the namespace, other than `release`. */
export function otherReleasesIn(namespace: string, contents: NamespaceContents, release: ReleaseId): string[] {
  const others = new Set(contents.objects.flatMap((object) => recordedRelease(object) ?? []))
  if (namespace === release.namespace) others.delete(release.name)
  return [...others.difference(removedPreviews(contents))]
}

const whyUnknown = ({ unlisted }: NamespaceContents): string | undefined => unlisted && `${unlisted} cannot be listed`

/** Whoever made a namespace, it stays while another release, or data that is marked to be kept, is or may be in it. */
export function whyNamespaceStays(
  namespace: string,
  contents: NamespaceContents,
  release: ReleaseId
): string | undefined {
  const others = otherReleasesIn(namespace, contents, release)
  if (others.length > 0) return `release ${others.join(', ')} is still in it`
  const kept = contents.objects.find(isMarkedKeep)
  return kept ? `deleting it would delete ${kindAndName(kept)}, which stays` : whyUnknown(contents)
}

/** An election's Lease and cert-manager's Secret outlive the objects that they were made for, and name no owner. */
const isByproduct = (object: KubeObject): boolean =>
  isKind(object, 'Lease.coordination.k8s.io') || annotationOf(object, 'cert-manager.io/certificate-name') !== undefined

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
    'ConfigMap/kube-root-ca.crt',
    'ConfigMap/istio-ca-root-cert',
    'ConfigMap/openshift-service-ca.crt'
  ])
  const going = removedPreviews(contents).add(release.name)
  const isAccountedFor = (object: KubeObject): boolean =>
    known.has(`${object.kind.replace(/^Endpoints$/, 'Service')}/${object.metadata.name}`) ||
    going.has(recordedRelease(object)) ||
    (going.has(ownerOf(object)?.name) && ownerOf(object)?.namespace === release.namespace) ||
    isByproduct(object) ||
    isLeaving(object) ||
    // A dependent counts with its owner.
    Boolean(object.metadata.ownerReferences?.length)
  const foreign = contents.objects.find((object) => !isAccountedFor(object))
  return foreign ? `${kindAndName(foreign)} is still in it` : whyUnknown(contents)
}
