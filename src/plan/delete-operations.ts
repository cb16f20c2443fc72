import { keyOf } from '../model/identity.ts'
import { isCustomResource } from '../model/kinds.ts'
import type { Resource } from '../model/resource.ts'
import { deletionWaves } from '../deletion/rules/order.ts'
import { isDeletedAfter } from './hooks.ts'
import { entryFor } from '../history/inventory.ts'
import { isTask } from '../changes/jobs.ts'
import { inSequence, type Operation } from './operation.ts'
import { isDue, type Deletion, type ResourceChange, type Snapshot } from './snapshot.ts'

/** Deletes group by group. A group that does not go holds back the next, so an operator outlives its resources. */
export function deleteOperations(
  name: string,
  deletions: Deletion[],
  { rereads, waits }: { rereads: boolean; waits: boolean }
): Operation[] {
  if (deletions.length === 0) return []
  const operationsFor = ({ entry, action }: Deletion): Operation[] => {
    const key = keyOf(entry)
    // Even without `wait`, an operator has to outlive its resources.
    const isAwaited = action === 'delete' && (waits || isCustomResource(entry))
    const deleting: Operation = { type: 'delete', id: `delete ${key}`, after: [], key, isAwaited }
    return isAwaited ? [deleting, { type: 'awaitGone', id: `gone ${key}`, after: [deleting.id], key }] : [deleting]
  }
  return inSequence(
    [{ type: 'confirmDeletions', id: name, after: [], deletions, rereads }],
    ...deletionWaves(deletions.filter(isDue)).map((wave) => wave.flatMap(operationsFor))
  )
}

/** The hooks among these that are to go, but not one that shares its name with an ordinary object. */
export function hookDeletions(changes: ResourceChange[], isToGo: (resource: Resource) => boolean): Deletion[] {
  const resources = changes.map(({ resource }) => resource)
  const ordinary = new Set(resources.filter(({ directives }) => !directives.hook).map(({ id }) => keyOf(id)))
  const hooks = resources.filter((resource) => !ordinary.has(keyOf(resource.id)) && isToGo(resource))
  return [...new Map(hooks.map((hook) => [keyOf(hook.id), hook])).values()].map((hook) => ({
    entry: entryFor(hook),
    action: 'delete',
    isHookPolicy: true
  }))
}

/** An uninstall's own hooks. The deletion rule judges one that no policy removes, as what the history knows it to be. */
export function deleteHookDeletions({ changes, inventory }: Snapshot): Deletion[] {
  const byPolicy = hookDeletions(changes, (resource) => isTask(resource) || isDeletedAfter(resource, 'succeeded'))
  const byRule = changes.map(({ resource }): Deletion => ({
    entry: inventory.get(keyOf(resource.id)) ?? entryFor(resource),
    action: 'delete'
  }))
  return [...new Map([...byRule, ...byPolicy].map((deletion) => [keyOf(deletion.entry), deletion])).values()]
}
