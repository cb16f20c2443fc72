import type { ResourceChange } from '../../changes/change.ts'
import { isTask } from '../../changes/rerun-job.ts'
import { entryFor } from '../../history/inventory.ts'
import { uniqueBy } from '../../model/collections.ts'
import { idOf, keyOf, type ApiType } from '../../model/identity.ts'
import type { KubeObject } from '../../model/object.ts'
import type { Resource } from '../../model/resource.ts'
import type { InventoryEntry } from '../../model/revision.ts'
import type { Deletion } from './deletion.ts'

// Hooks and one-off Jobs go when their run is over, and not because they left the manifests.

export function isDeletedAfter({ directives: { hook } }: Resource, end: 'succeeded' | 'failed'): boolean {
  return hook?.deletePolicies.includes(`hook-${end}`) ?? false
}

/** The hooks among these that are to go, but not one that shares its name with an ordinary object. */
export function hookDeletions(changes: ResourceChange[], isToGo: (resource: Resource) => boolean): Deletion[] {
  const resources = changes.map(({ resource }) => resource)
  const ordinary = new Set(resources.filter(({ directives }) => !directives.hook).map(({ id }) => keyOf(id)))
  const hooks = resources.filter((resource) => !ordinary.has(keyOf(resource.id)) && isToGo(resource))
  const entries = uniqueBy(hooks.map(entryFor), keyOf)
  return entries.map((entry) => ({ entry, action: 'delete', isHookPolicy: true }))
}

/** An uninstall's own hooks. The guards judge one that no policy removes, as what the history knows it to be. */
export function uninstallHookDeletions(
  changes: ResourceChange[],
  inventory: ReadonlyMap<string, InventoryEntry>
): Deletion[] {
  const byPolicy = hookDeletions(changes, (resource) => isTask(resource) || isDeletedAfter(resource, 'succeeded'))
  const byRule = changes.map(({ resource }): Deletion => ({
    entry: inventory.get(keyOf(resource.id)) ?? entryFor(resource),
    action: 'delete'
  }))
  return uniqueBy([...byRule, ...byPolicy], ({ entry }) => keyOf(entry))
}

/** `succeeded` are the hooks that have done their work, and that no running Job can still need. Both are keys. */
export function hookDeletionsAfterFailure(
  changes: ResourceChange[],
  failed: Set<string>,
  succeeded: Set<string>
): Deletion[] {
  // A hook that runs twice is judged by its failure.
  const failedIds = new Set(changes.flatMap(({ resource }) => (failed.has(resource.key) ? keyOf(resource.id) : [])))
  return hookDeletions(changes, (resource) =>
    failedIds.has(keyOf(resource.id))
      ? failed.has(resource.key) && isDeletedAfter(resource, 'failed')
      : succeeded.has(resource.key) && isDeletedAfter(resource, 'succeeded')
  )
}

/** The Job that `run` made is that run's alone. */
export function oneOffJobDeletion(type: ApiType, live: KubeObject): Deletion {
  return { entry: { ...idOf(live), mode: 'owned', declared: false }, type, live, action: 'delete', isHookPolicy: true }
}
