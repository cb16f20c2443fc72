import { isGood } from '../../history/revisions.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import type { InventoryEntry, StoredRevision } from '../../model/revision.ts'

/** Hooks and Jobs come and go, others' objects are not the release's to keep, and a failed run did not create all. */
export function isExpected(entry: InventoryEntry, revision: StoredRevision): boolean {
  const { declared, isHook, generateName, mode, createdIn, hash } = entry
  const wasNotReached = !isGood(revision) && createdIn === revision.number && hash === undefined
  return declared && !isHook && !generateName && mode !== 'external' && !isKind(entry, Kind.job) && !wasNotReached
}
