import { groupKind, keyOf } from '../model/identity.ts'
import { isCustomResource } from '../model/kinds.ts'
import type { History } from '../model/revision.ts'
import { lastGood } from './history.ts'
import { isDue, type Deletion, type ResourceChange } from './snapshot.ts'

/** A second run of a failed deploy changes nothing either, so being unchanged is not enough. */
export function markEstablished(changes: ResourceChange[], deletions: Deletion[], history: History): ResourceChange[] {
  const hashes = new Map(lastGood(history)?.data?.inventory.map((entry) => [keyOf(entry), entry.hash]))
  const leaving = new Set(deletions.filter(isDue).map(({ entry }) => groupKind(entry)))
  return changes.map((change) => {
    const { resource, outcome, hash, isProvisional } = change
    const { mode, readyWhen, failedWhen } = resource.directives
    const isEstablished =
      isCustomResource(resource.id) &&
      mode === 'owned' &&
      !(readyWhen ?? failedWhen) &&
      outcome === 'unchanged' &&
      !isProvisional &&
      hashes.get(keyOf(resource.id)) === hash &&
      !leaving.has(groupKind(resource.id))
    return isEstablished ? { ...change, isEstablished } : change
  })
}
