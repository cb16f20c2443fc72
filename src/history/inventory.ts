import { fingerprintOf } from '../changes/diff.ts'
import { normalize } from '../manifest/normalize.ts'
import { storedHooks, storedManifests } from '../manifest/stored.ts'
import { idOf, keyOf, type ReleaseId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { Resource } from '../model/resource.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import { directDependencies } from '../plan/graph.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { sinceInstall } from './revisions.ts'

/**
 * Everything that any revision may have created. Our own inventories are cumulative, so the latest is enough;
 * what Helm wrote after it is read from Helm's manifests.
 */
export function knownInventory(history: History, release: ReleaseId): Map<string, InventoryEntry> {
  const lastOwn = history.findLastIndex(({ data }) => data)
  const inventory = new Map(history[lastOwn]?.data?.inventory.map((entry) => [keyOf(entry), entry]))
  for (const revision of sinceInstall(history.slice(lastOwn + 1)).filter(({ isStub }) => !isStub)) {
    for (const entry of inventory.values()) inventory.set(keyOf(entry), { ...entry, declared: false })
    const hooks = storedHooks(revision)
    for (const manifest of [...storedManifests(revision), ...hooks]) {
      if (manifest.object.metadata.name === undefined) continue
      const written = idOf(normalize(manifest).object)
      // The scope of a kind is not known here. Reading the live object settles it.
      const id = [written, { ...written, namespace: '' }].find((one) => inventory.has(keyOf(one))) ?? {
        ...written,
        namespace: written.namespace || release.namespace
      }
      const known = inventory.get(keyOf(id))
      inventory.set(keyOf(id), {
        mode: 'owned',
        ...known,
        ...id,
        declared: true,
        hash: undefined,
        isHook: hooks.includes(manifest) || undefined
      })
    }
  }
  return inventory
}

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
