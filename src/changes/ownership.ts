import { isSameCopy } from '../manifest/copy.ts'
import type { ObjectId, ReleaseId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { Annotation, isOwnedBy, ownerOf } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'

export interface Claimant {
  release: ReleaseId
  mayAdopt: boolean
  isPreview: boolean
  /** The release whose whole history moves here. */
  succeeds?: ReleaseId
}

/** Helm does not tag the hooks that it creates. */
export function isHelmsHook(live: KubeObject): boolean {
  return ownerOf(live) === undefined && annotationOf(live, Annotation.hook) !== undefined
}

/** Whether a resource only lends fields to an object that is someone else's. */
export function isPatched(
  { directives: { mode } }: Resource,
  live: KubeObject | undefined,
  release: ReleaseId
): boolean {
  return (
    mode === 'patch' ||
    mode === 'images' ||
    (mode === 'create-or-patch' && live !== undefined && !isOwnedBy(live, release))
  )
}

/** The release of the same name that is stored in another namespace, if the object is that one's. */
export function namesakeOwning(live: KubeObject | undefined, release: ReleaseId): ReleaseId | undefined {
  const owner = live && ownerOf(live)
  return owner?.name === release.name && owner.namespace !== release.namespace ? owner : undefined
}

/** The release's own namespace counts as inside itself. */
export const isInNamespaceOf = (id: ObjectId, release: ReleaseId): boolean =>
  (isKind(id, Kind.namespace) ? id.name : id.namespace) === release.namespace

/** Refuses to write an object that is not ours to write. */
export function checkOwnership(resource: Resource, live: KubeObject, isInHistory: boolean, claimant: Claimant): void {
  const { mode, hook } = resource.directives
  if (mode === 'external' || mode === 'create-only' || isOwnedBy(live, claimant.release)) return
  const owner = ownerOf(live)
  const belongs = `It belongs to release ${owner?.name} in namespace ${owner?.namespace}.`
  if (mode !== 'owned') {
    if (owner && claimant.isPreview && !isSameCopy(resource.object, live))
      throw new UserError(`${belongs} A preview never changes another release.`)
    return
  }
  if (claimant.succeeds && resource.id.namespace === '' && isOwnedBy(live, claimant.succeeds)) return
  if (namesakeOwning(live, claimant.release) && isInNamespaceOf(resource.id, claimant.release) && !claimant.isPreview) {
    if (claimant.mayAdopt) return
    throw new UserError(
      `${belongs} To keep its history in ${claimant.release.namespace} from now on, set adopt: true once.`
    )
  }
  if (owner && claimant.isPreview)
    throw new UserError(
      `${belongs} Put \${release.name} into its name, or leave out namespace so that the preview gets its own.`
    )
  if (owner && namesakeOwning(live, claimant.release) && isInNamespaceOf(resource.id, owner))
    throw new UserError(
      `${belongs} Check that these are the right manifests. If you do mean that environment, set namespace: ${owner.namespace}.`
    )
  if (owner) throw new UserError(`${belongs} Rename it, or remove it from that release first.`)
  if (hook && isInHistory && isHelmsHook(live)) return
  const controller = live.metadata.ownerReferences?.find((reference) => reference.controller)
  if (controller)
    throw new UserError(
      `It is controlled by ${controller.kind}/${controller.name}. Rename it, or use kube-release/mode: patch.`
    )
  if (!claimant.mayAdopt) {
    throw new UserError(
      'It exists, and no release owns it. Set adopt: true to take it over, or give it a kube-release/mode.'
    )
  }
}
