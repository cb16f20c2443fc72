import { isHelmsHook } from '../../../changes/ownership.ts'
import { sharerAnnotation } from '../../../changes/shared-objects.ts'
import { isKind, Kind } from '../../../model/kinds.ts'
import { annotationOf } from '../../../model/object.ts'
import { isOwnedBy, ownerOf, patchManager } from '../../../model/ownership.ts'
import type { Guard } from '../deletion.ts'

/** Only what is still tagged as the release's is deleted. Of anything else, only what the release added goes. */
export const notOurs: Guard = ({ entry, live }, { release }) => {
  const owner = ownerOf(live)
  const isOurs =
    isOwnedBy(live, release) ||
    (!owner && entry.claimUid !== undefined && entry.claimUid === live.metadata.uid) ||
    (entry.isHook === true && isHelmsHook(live))
  if (isOurs && entry.mode !== 'patch') return undefined
  if (annotationOf(live, sharerAnnotation(release, live))) return { action: 'unpatch' }
  // An object that the release owned was never patched by it, whatever its field managers say.
  if (entry.mode === 'owned') {
    const reason = owner
      ? `it now belongs to release ${owner.name} in ${owner.namespace}`
      : 'it is no longer tagged as part of this release'
    return { action: 'keep', reason }
  }
  const isPatched = live.metadata.managedFields?.some(({ manager }) => manager === patchManager(release))
  const wouldLoseSchema = isKind(entry, Kind.crd) && entry.mode === 'create-or-patch'
  return { action: isPatched && !wouldLoseSchema ? 'unpatch' : 'forget' }
}
