import { keyOf } from '../model/identity.ts'
import { isKind, Kind, Tier, tierOf } from '../model/kinds.ts'
import { remembered } from '../model/remembered.ts'
import type { Deletion } from './plan.ts'

/** A volume goes after its claim. */
function rankOf({ entry }: Deletion): number {
  return isKind(entry, Kind.volume) ? Tier.namespace : tierOf(entry)
}

/** The reverse of the order of creation. Each wave is gone before the next begins, so an operator outlives its resources. */
export function deletionWaves(removals: Deletion[]): Deletion[][] {
  const byKey = new Map(removals.map((removal) => [keyOf(removal.entry), removal]))
  const ranks = new Map<Deletion, number>()
  // Entries come from different revisions, whose edges together may form a cycle.
  const trail = new Set<Deletion>()
  const step = 1 / (removals.length + 1)
  const lifted = (removal: Deletion): number => {
    if (trail.has(removal)) return -1
    return remembered(ranks, removal, () => {
      trail.add(removal)
      const dependencies = (removal.entry.after ?? []).flatMap((key) => byKey.get(key) ?? [])
      const rank = Math.max(rankOf(removal), ...dependencies.map((dependency) => lifted(dependency) + step))
      trail.delete(removal)
      return rank
    })
  }
  return [...Map.groupBy(removals, lifted)].sort(([a], [b]) => b - a).map(([, wave]) => wave)
}
