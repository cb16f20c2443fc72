import { isRestorable, knownInventory } from '../../../history/inventory.ts'
import { isGood } from '../../../history/revisions.ts'
import { keyOf, type ReleaseId } from '../../../model/identity.ts'
import type { History, InventoryEntry, StoredRevision } from '../../../model/revision.ts'

const declaredKeys = (revision: StoredRevision, release: ReleaseId): string[] =>
  [...knownInventory([revision], release)].flatMap(([key, { declared }]) => (declared ? key : []))

/** What a rollback to this revision does not delete. */
export function leftByRollback(
  history: History,
  revision: StoredRevision,
  release: ReleaseId,
  { onlyNewer, isUnreadable }: { onlyNewer: boolean; isUnreadable: (entry: InventoryEntry) => boolean }
): InventoryEntry[] {
  const everGood = new Set(history.filter(isGood).flatMap((good) => declaredKeys(good, release)))
  // Also as a hook, or in a mode that keeps it out of the stored manifest.
  const declared = new Set(declaredKeys(revision, release))
  const stays = (entry: InventoryEntry): boolean =>
    declared.has(keyOf(entry)) ||
    isUnreadable(entry) ||
    !isRestorable(entry) ||
    (onlyNewer && (entry.createdIn ?? 0) <= revision.number) ||
    // What only a failed run adopted was there before.
    (entry.createdIn === undefined && !everGood.has(keyOf(entry)))
  return [...knownInventory(history, release).values()].filter((entry) => !entry.isCopy && stays(entry))
}
