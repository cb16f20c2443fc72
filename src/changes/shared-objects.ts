// The environments of one app are releases of the same name, and may all declare one object of the whole cluster.
// Likewise, the releases of one namespace may all copy one Secret into it.
// The first owns it. The others patch it, and leave an annotation that keeps the owner from deleting it.
import { displayName, keyOf, type ReleaseId } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { omit, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation, prefix } from '../model/ownership.ts'
import { problemAt, type Findings } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { isInNamespaceOf, namesakeOwning } from './ownership.ts'

const sharerPrefix = `shared.${prefix}`

/** What tells the releases that can share this object from each other. */
const sharerOf = (release: ReleaseId, object: KubeObject): string =>
  object.metadata.namespace ? release.name : release.namespace

export const sharerAnnotation = (release: ReleaseId, object: KubeObject): string =>
  sharerPrefix + sharerOf(release, object)

/** The other releases that use the object, in words. */
export function sharersOf(live: KubeObject, release: ReleaseId): string | undefined {
  const marked = Object.keys(live.metadata.annotations ?? {}).filter((name) => name.startsWith(sharerPrefix))
  const sharers = [
    namesakeOwning(live, release)?.namespace ?? [],
    marked.map((name) => name.slice(sharerPrefix.length))
  ]
    .flat()
    .filter((sharer) => sharer !== sharerOf(release, live))
  if (sharers.length === 0) return undefined
  return `release ${live.metadata.namespace ? '' : `${release.name} in `}${listSome(sharers)}`
}

export const isShared = ({ object }: Resource): boolean =>
  Object.keys(object.metadata.annotations ?? {}).some((name) => name.startsWith(sharerPrefix))

export const mayBeShared = ({ id, directives }: Resource, release: ReleaseId): boolean =>
  id.namespace === '' && directives.mode === 'owned' && !directives.hook && !isInNamespaceOf(id, release)

/** Labels and annotations stay the owner's, because overlays stamp each environment's on every object. */
export function asShared(resource: Resource, release: ReleaseId): Resource {
  const { name, namespace } = resource.object.metadata
  const annotations = {
    ...omit(resource.object.metadata.annotations, (key) => key !== Annotation.copiedFrom),
    [sharerAnnotation(release, resource.object)]: release.name
  }
  const metadata = { name, ...(namespace && { namespace }), annotations }
  return {
    ...resource,
    object: { ...resource.object, metadata },
    directives: { ...resource.directives, mode: 'create-or-patch' }
  }
}

/** One that differs from the start is two objects with one name, as a binding with each environment's subjects is. */
export function changedSharedObjects({ changes, inventory }: Snapshot, release: ReleaseId): Findings {
  const findings: Findings = { refusals: [], warnings: [] }
  const contentOf = (object: KubeObject): Fields => omit(object, (field) => field === 'metadata' || field === 'status')
  for (const { resource, live, result } of changes) {
    if (!live || !result || resource.id.namespace !== '') continue
    const other = sharersOf(live, release)
    if (!other || isSameJson(contentOf(live), contentOf(result))) continue
    const subject = displayName(resource.id, release)
    const differs = `${subject} belongs to ${other}, whose manifest of it differs. Make the two the same, or give each environment's a name of its own.`
    if (inventory.has(keyOf(resource.id)))
      findings.warnings.push(problemAt(resource.origin, `${subject} is shared, so it also changes for ${other}.`))
    else if (isShared(resource)) findings.refusals.push(problemAt(resource.origin, differs))
  }
  return findings
}
