import { fingerprintOf } from '../changes/diff.ts'
import { keyOf } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { Resource } from '../model/resource.ts'
import type { InventoryEntry } from '../model/revision.ts'
import { directDependencies } from '../plan/graph.ts'
import type { Snapshot } from '../plan/snapshot.ts'

/** Whether Helm may write and delete it, and a rollback restore it. */
export function isRestorable(
  entry: Pick<InventoryEntry, 'apiVersion' | 'kind' | 'mode' | 'isHook' | 'isCopy' | 'generateName'>
): boolean {
  return (
    entry.mode === 'owned' &&
    !entry.isHook &&
    !entry.isCopy &&
    !entry.generateName &&
    !isKind(entry, Kind.job, Kind.crd, Kind.namespace)
  )
}

export function entryFor({ id, declaredName, directives, copyOf }: Resource): InventoryEntry {
  const generateName = declaredName === id.name ? undefined : declaredName
  return {
    ...id,
    mode: directives.mode,
    declared: !copyOf,
    generateName,
    isHook: directives.hook && true,
    isCopy: copyOf ? true : undefined
  }
}

/** Longer than any gateway holds a request back. */
const lateWriteMs = 10 * 60_000

/** Such an entry stays in the inventory although its object does not exist. */
export function mayStillArrive({ unansweredAt }: InventoryEntry, now: number): boolean {
  return unansweredAt !== undefined && now - Date.parse(unansweredAt) < lateWriteMs
}

/** Lists every object before the first is written, so that a killed run loses track of nothing. */
export function inventoryFor(plan: Snapshot, revision: number): Map<string, InventoryEntry> {
  const { leftAlone, restores } = plan.desired
  const restored = restores?.data && new Set(restores.data.inventory.filter(({ declared }) => declared).map(keyOf))
  const inventory = new Map<string, InventoryEntry>()
  for (const [key, entry] of plan.inventory)
    inventory.set(key, { ...entry, declared: leftAlone.has(key) && (restored?.has(key) ?? true) })
  for (const { entry, action } of plan.deletions) {
    if (action === 'forget' && !mayStillArrive(entry, plan.takenAt)) inventory.delete(keyOf(entry))
    else if (!inventory.has(keyOf(entry))) inventory.set(keyOf(entry), entry)
  }
  // Where a hook and an ordinary object share a name, the entry is the ordinary object's.
  const hooksFirst = [...plan.changes, ...(plan.rollout?.copyChanges ?? [])].toSorted(
    (a, b) => Number(a.resource.stage === 'main') - Number(b.resource.stage === 'main')
  )
  for (const { resource, action, outcome, hash, live, isAdopted, isSkipped } of hooksFirst) {
    const known = inventory.get(keyOf(resource.id))
    if (isSkipped && !known && !live) continue
    const after = directDependencies(plan.graph, resource.key)
    const isSettled = action === 'none'
    inventory.set(keyOf(resource.id), {
      ...known,
      ...entryFor(resource),
      claimUid: undefined,
      after: after.length > 0 ? after : undefined,
      createdIn: outcome === 'created' ? revision : isAdopted ? undefined : known?.createdIn,
      hash: isSettled ? hash : undefined,
      fingerprint: isSettled && live ? fingerprintOf(live) : undefined
    })
  }
  return inventory
}
