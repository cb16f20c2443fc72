import { namesakeOwning } from '../../changes/ownership.ts'
import { asShared, mayBeShared } from '../../changes/shared-objects.ts'
import type { LiveState } from '../../kube/live-state.ts'
import { isCopied, isSameCopy } from '../../manifest/copy.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { isOwnedBy } from '../../model/ownership.ts'
import type { Resource } from '../../model/resource.ts'

/** Turns each object of the whole cluster that another environment owns, and each copy that a neighbour has made, into a patch of it. */
export async function withSharing(
  release: ReleaseId,
  state: LiveState,
  resources: Resource[],
  movesFrom?: ReleaseId
): Promise<Resource[]> {
  const share = async (resource: Resource): Promise<Resource> => {
    const isCopy = isCopied(resource.object)
    if (!resource.isServed || !(isCopy || mayBeShared(resource, release))) return resource
    // Planning says why it cannot be read.
    const live = await state.get(resource.type, resource.id).catch(() => undefined)
    if (isCopy)
      return live && isSameCopy(resource.object, live) && !isOwnedBy(live, release)
        ? asShared(resource, release)
        : resource
    const owner = namesakeOwning(live, release)
    return owner && owner.namespace !== movesFrom?.namespace ? asShared(resource, release) : resource
  }
  return Promise.all(resources.map(share))
}
