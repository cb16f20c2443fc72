import { keyOf } from '../../model/identity.ts'
import { isKind, Kind, Tier, tierOf } from '../../model/kinds.ts'
import { topologicalOrder } from '../../plan/topological-order.ts'
import type { Deletion } from './deletion.ts'

/** A volume goes after its claim. */
function rankOf({ entry }: Deletion): number {
  return isKind(entry, Kind.volume) ? Tier.namespace : tierOf(entry)
}

/** Every node rewrites its routing when a Service goes, and does it once for those that go together. */
function servicesLast(wave: Deletion[]): Deletion[] {
  const place = ({ entry }: Deletion): number => Number(isKind(entry, Kind.service))
  return wave.toSorted((a, b) => place(a) - place(b))
}

/** The reverse of the order of creation. Each wave is gone before the next begins, so an operator outlives its resources. */
export function deletionWaves(deletions: Deletion[]): Deletion[][] {
  const byKey = new Map(deletions.map((deletion) => [keyOf(deletion.entry), deletion]))
  const dependenciesOf = (key: string): string[] => byKey.get(key)?.entry.after?.filter((on) => byKey.has(on)) ?? []
  const ranks = new Map<string, number>()
  const step = 1 / (deletions.length + 1)
  // Entries come from different revisions, whose edges together may form a cycle.
  for (const key of topologicalOrder(byKey.keys(), dependenciesOf).order) {
    const above = dependenciesOf(key).map((on) => (ranks.get(on) ?? -1) + step)
    ranks.set(key, Math.max(rankOf(byKey.get(key) as Deletion), ...above))
  }
  return [...Map.groupBy(deletions, ({ entry }) => ranks.get(keyOf(entry)) ?? 0)]
    .sort(([a], [b]) => b - a)
    .map(([, wave]) => servicesLast(wave))
}
