import type { ResourceChange } from '../changes/change.ts'
import { knownInventory } from '../history/inventory.ts'
import { isGood } from '../history/revisions.ts'
import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { bareId, keyOf, type ReleaseId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { namespaceOf, type KubeObject } from '../model/object.ts'
import { isOwnedBy, ownerOf } from '../model/ownership.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import { isHeld, stableVersionOf } from '../workloads/held-deployment.ts'
import { isChildOf } from '../workloads/pods.ts'
import type { HeldObject } from './rules/rollout.ts'
import { isSteered, withoutSteering } from './rules/traffic.ts'
import { templateHashOf, withoutHold } from './rules/versions.ts'

const heldKinds = [Kind.deployment, Kind.service, Kind.httpRoute, Kind.disruptionBudget]

/** What a rollout holds or steers now. The live objects say so, since Helm may have rewritten the records. */
export async function findHeld(
  state: LiveState,
  release: ReleaseId,
  inventory: Iterable<InventoryEntry>
): Promise<HeldObject[]> {
  const read = async (entry: InventoryEntry): Promise<HeldObject[]> => {
    const type = await state.discovery.anyVersion(entry)
    const live = type && (await state.get(type, entry))
    if (!type || !live || (ownerOf(live) && !isOwnedBy(live, release))) return []
    return isHeld(live) || isSteered(live) ? [{ type, id: bareId(entry), live }] : []
  }
  const entries = [...inventory].filter((entry) => entry.mode === 'owned' && isKind(entry, ...heldKinds))
  return (await Promise.all(entries.map((entry) => read(entry).catch(ignoring(403))))).flatMap((some) => some ?? [])
}

/** Whether a rollout has begun and not ended, as far as the record or the cluster shows. */
export async function hasLeftovers(state: LiveState, release: ReleaseId, history: History): Promise<boolean> {
  const latest = history.at(-1)
  const intent = latest && !isGood(latest) ? latest.data?.intent : undefined
  const hasCopies = latest?.data?.inventory.some(({ isCopy }) => isCopy)
  if (hasCopies || intent?.isRollout || intent?.command === 'abort') return true
  const inventory = [...knownInventory(history, release).values()]
  const copies = await Promise.all(inventory.filter(({ isCopy }) => isCopy).map((entry) => state.find(entry)))
  return copies.some(Boolean) || (await findHeld(state, release, inventory)).length > 0
}

/** The object as it is without the rollout that holds or steers it. Plans are made against this. */
export async function withoutRollout(state: LiveState, live: KubeObject): Promise<KubeObject> {
  const stable = stableVersionOf(live)
  if (!stable) return isSteered(live) ? withoutSteering(live) : live
  const sets = await state.all({ type: knownTypes.replicaSet, namespace: namespaceOf(live) })
  const set = sets?.find((one) => isChildOf(one, live) && templateHashOf(one) === stable.hash)
  return withoutHold(live, stable, set)
}

/** A held Deployment changes even where its manifest is the stable version's. */
export function markHeld(changes: ResourceChange[], held: HeldObject[]): ResourceChange[] {
  const byKey = new Map(held.map(({ id, live }) => [keyOf(id), live]))
  return changes.map((change) => {
    const live = byKey.get(change.resource.key)
    if (!live) return change
    if (!isHeld(live) || change.outcome !== 'unchanged') return { ...change, wasHeld: true }
    return { ...change, wasHeld: true, action: 'apply', outcome: 'updated', details: ['back to its stable pods'] }
  })
}
