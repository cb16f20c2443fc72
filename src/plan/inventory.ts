import { jobEnd } from '../health/job.ts'
import { valueAt } from '../model/field-path.ts'
import { keyOf } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import type { DesiredRelease } from './desired-release.ts'
import { fingerprintOf } from './diff.ts'
import { directDependencies } from './graph.ts'
import { lastGood } from './history.ts'
import { isDue, type Snapshot } from './snapshot.ts'

/** Whether Helm may write and delete it, and a rollback restore it. */
export function isRestorable(
  entry: Pick<InventoryEntry, 'apiVersion' | 'kind' | 'mode' | 'isHook' | 'generateName'>
): boolean {
  return (
    entry.mode === 'owned' && !entry.isHook && !entry.generateName && !isKind(entry, Kind.job, Kind.crd, Kind.namespace)
  )
}

export function entryFor({ id, declaredName, directives }: Resource): InventoryEntry {
  const generateName = declaredName === id.name ? undefined : declaredName
  return { ...id, mode: directives.mode, declared: true, generateName, isHook: directives.hook && true }
}

/** Lists every object before the first is written, so that a killed run loses track of nothing. */
export function inventoryFor(plan: Snapshot, revision: number): Map<string, InventoryEntry> {
  const { leftAlone, restores } = plan.desired
  const restored = restores?.data && new Set(restores.data.inventory.filter(({ declared }) => declared).map(keyOf))
  const inventory = new Map<string, InventoryEntry>()
  for (const [key, entry] of plan.inventory)
    inventory.set(key, { ...entry, declared: leftAlone.has(key) && (restored?.has(key) ?? true) })
  for (const { entry, action } of plan.deletions) {
    if (action === 'forget') inventory.delete(keyOf(entry))
    else if (!inventory.has(keyOf(entry))) inventory.set(keyOf(entry), entry)
  }
  for (const { resource, action, outcome, hash, live } of plan.changes) {
    const known = inventory.get(resource.key)
    const after = directDependencies(plan.graph, resource.key)
    const isSettled = action === 'none'
    inventory.set(resource.key, {
      ...known,
      ...entryFor(resource),
      claimUid: undefined,
      after: after.length > 0 ? after : undefined,
      createdIn: outcome === 'created' ? revision : known?.createdIn,
      hash: isSettled ? hash : undefined,
      fingerprint: isSettled && live ? fingerprintOf(live) : undefined
    })
  }
  return inventory
}

/** False for a run that would only repeat the `deployed` revision. */
export function needsRevision(plan: Snapshot, waits: boolean): boolean {
  const latest = plan.history.at(-1)
  const isClean = plan.history.every(
    (revision) => (revision.status === 'deployed') === (revision === latest) && !revision.status.startsWith('pending')
  )
  if (!latest?.data || !isClean || plan.desired.action === 'delete') return true
  if (plan.changes.some(({ action, isProvisional }) => action !== 'none' || isProvisional)) return true
  // The result of a Job that is still running has to be stored.
  if (
    waits &&
    plan.changes.some(({ jobHash, live }) => jobHash && live && !jobEnd(live) && !valueAt(live, 'spec', 'suspend'))
  )
    return true
  if (plan.removes && plan.deletions.some((deletion) => isDue(deletion) || deletion.action === 'keep')) return true
  const shape = (entries: Iterable<InventoryEntry>): string =>
    [...entries]
      .filter(({ declared }) => declared)
      .map((entry) => `${keyOf(entry)} ${entry.mode}`)
      .sort()
      .join()
  const hooks = (revision: Pick<DesiredRelease, 'hooks'>): string =>
    revision.hooks.map(({ manifest }) => manifest).join()
  return (
    shape(inventoryFor(plan, latest.number).values()) !== shape(latest.data.inventory) ||
    hooks(plan.desired) !== hooks(latest)
  )
}

/** A wrong path or release name would otherwise prune the whole release. */
export function checkOverlap(resources: Resource[], history: History, inventory: Map<string, InventoryEntry>): void {
  const good = lastGood(history)
  const identity = (entry: InventoryEntry): string => keyOf({ ...entry, name: entry.generateName ?? entry.name })
  const current = [...inventory.values(), ...(good?.data?.inventory ?? [])].filter(({ declared }) => declared)
  const known = new Set(current.map(identity))
  // Helm's manifests do not say that an object belongs to the whole cluster.
  const isKnown = (entry: InventoryEntry): boolean =>
    known.has(identity(entry)) ||
    (!entry.namespace && current.some((other) => identity({ ...other, namespace: '' }) === identity(entry)))
  if (!good || known.size === 0 || resources.map(entryFor).some(isKnown)) return
  throw new UserError(
    `These manifests share no object with revision ${good.number}, so everything in it would be deleted. Check the release name and the paths, or set allow-data-loss: true.`
  )
}
