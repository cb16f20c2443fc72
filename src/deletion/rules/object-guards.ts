import type { KubeObject } from '../../model/object.ts'
import type { InventoryEntry } from '../../model/revision.ts'
import type { Decision, DeletionPolicy } from './deletion.ts'
import { holdsData } from './guards/data-loss.ts'
import { lastingHook } from './guards/hook.ts'
import { markedKeep } from './guards/marked-keep.ts'
import { notOurs } from './guards/not-ours.ts'
import { sharedWithOthers } from './guards/shared.ts'
import { takesClaimsAlong } from './guards/stateful-set-claims.ts'

/** The first that has something against a deletion decides. */
const guards = [notOurs, markedKeep, sharedWithOthers, lastingHook, holdsData, takesClaimsAlong]

/** What one object itself says. It is asked only about what the history lists and the manifests no longer declare. */
export function decideDeletion(
  entry: InventoryEntry,
  live: KubeObject | undefined,
  policy: DeletionPolicy,
  claims: InventoryEntry[] = []
): Decision {
  if (!live || entry.mode === 'external' || entry.mode === 'images') return { action: 'forget' }
  return guards.map((guard) => guard({ entry, live, claims }, policy)).find(Boolean) ?? { action: 'delete' }
}
