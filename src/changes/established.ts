import { isDue, type Deletion } from '../deletion/rules/deletion.ts'
import { hasBadStatus } from '../health/custom-resource.ts'
import { lastGood } from '../history/revisions.ts'
import { groupKind, keyOf } from '../model/identity.ts'
import { isCustomResource } from '../model/kinds.ts'
import type { History } from '../model/revision.ts'
import type { ResourceChange } from './change.ts'

/** A second run of a failed deploy changes nothing either, so being unchanged is not enough. */
export function markEstablished(changes: ResourceChange[], deletions: Deletion[], history: History): ResourceChange[] {
  const good = lastGood(history)?.data
  const hashes = new Map(good?.inventory.map((entry) => [keyOf(entry), entry.hash]))
  const leaving = new Set(deletions.filter(isDue).map(({ entry }) => groupKind(entry)))
  return changes.map((change) => {
    const { resource, outcome, hash, isProvisional, live } = change
    const { mode, readyWhen, failedWhen } = resource.directives
    const isEstablished =
      isCustomResource(resource.id) &&
      mode === 'owned' &&
      !(readyWhen ?? failedWhen) &&
      outcome === 'unchanged' &&
      !isProvisional &&
      hashes.get(keyOf(resource.id)) === hash &&
      // What nobody has waited for yet may still be on its way.
      (!good?.isUnverified || (live !== undefined && hasBadStatus(live))) &&
      !leaving.has(groupKind(resource.id))
    return isEstablished ? { ...change, isEstablished } : change
  })
}
