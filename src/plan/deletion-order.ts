import { keyOf } from '../model/identity.ts'
import { isKind, Kind, Tier, tierOf } from '../model/kinds.ts'
import { remembered } from '../model/remembered.ts'
import type { Deletion } from './snapshot.ts'

/** A volume goes after its claim. */
function rankOf({ entry }: Deletion): number {
  return isKind(entry, Kind.volume) ? Tier.namespace : tierOf(entry)
}

/** The reverse of the order of creation. Each wave is gone before the next begins, so an operator outlives its resources. */
export function deletionWaves(deletions: Deletion[]): Deletion[][] {
  const byKey = new Map(deletions.map((deletion) => [keyOf(deletion.entry), deletion]))
  const ranks = new Map<Deletion, number>()
  // Entries come from different revisions, whose edges together may form a cycle.
  const trail = new Set<Deletion>()
  const step = 1 / (deletions.length + 1)
  const lifted = (deletion: Deletion): number => {
    if (trail.has(deletion)) return -1
    return remembered(ranks, deletion, () => {
      trail.add(deletion)
      const dependencies = (deletion.entry.after ?? []).flatMap((key) => byKey.get(key) ?? [])
      const rank = Math.max(rankOf(deletion), ...dependencies.map((dependency) => lifted(dependency) + step))
      trail.delete(deletion)
      return rank
    })
  }
  return [...Map.groupBy(deletions, lifted)].sort(([a], [b]) => b - a).map(([, wave]) => wave)
}
