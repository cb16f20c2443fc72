import { ApiError, ignoring } from '../kube/api-error.ts'
import type { Address } from '../kube/cluster.ts'
import { displayName, keyOf } from '../model/identity.ts'
import { isCustomResource } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { patchManager } from '../model/ownership.ts'
import { messageOf, type Problem } from '../model/problem.ts'
import type { InventoryEntry } from '../model/revision.ts'
import type { ResourceResult } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import { deletionWaves } from '../plan/deletion-order.ts'
import { deletionResult } from '../plan/results.ts'
import { isDue, type Deletion } from '../plan/snapshot.ts'
import { note, type Session } from '../session/session.ts'
import type { Watches } from './watches.ts'
import { propagationFor, stubOf, waitUntilGone } from './writer.ts'

export interface Removed {
  resources: ResourceResult[]
  /** What should have gone and did not. */
  leftovers: Problem[]
}

function whatHolds({ metadata }: KubeObject): string {
  const finalizers = metadata.finalizers?.filter((name) => name !== 'foregroundDeletion') ?? []
  if (finalizers.length > 0) return `held by the finalizer ${finalizers.join(', ')}`
  return metadata.finalizers?.length ? 'its pods are still ending' : 'still terminating'
}

/** Carries out deletions wave by wave, and keeps the inventory in step. It never throws: what stays is a leftover. */
export async function remove(
  session: Session,
  watches: Watches,
  deletions: Deletion[],
  inventory: Map<string, InventoryEntry>
): Promise<Removed> {
  const { cluster, release, settings } = session
  const removed: Removed = { resources: [], leftovers: [] }
  const lingering = new Map<string, () => string>()

  const removeOne = async (deletion: Deletion): Promise<void> => {
    const { entry, type, live, action } = deletion
    if (!type || !live) return
    const address: Address = { type, namespace: entry.namespace, name: entry.name }
    const subject = displayName(entry, release)
    try {
      if (action === 'unpatch') {
        await cluster
          .apply(address, stubOf(live), { manager: patchManager(release), force: false })
          .catch(ignoring(404, 409))
      } else {
        const ending = await cluster.delete(address, live.metadata.uid, propagationFor(live))
        // Even without `wait`, an operator has to outlive its resources.
        if (ending && (settings.wait || isCustomResource(entry))) {
          lingering.set(subject, () => whatHolds(watches.latest(address, ending).object))
          await waitUntilGone({ session, watches }, address, ending)
          lingering.delete(subject)
        }
      }
      inventory.delete(keyOf(entry))
      removed.resources.push(...deletionResult(deletion, action === 'unpatch' ? 'applied' : 'gone'))
      session.tell({
        type: 'changed',
        subject,
        ...(action === 'unpatch' ? { change: 'updated', text: 'patch removed' } : { change: 'deleted' })
      })
    } catch (error) {
      const holder = lingering.get(subject)?.()
      const why = holder ?? (error instanceof ApiError ? error.message : `not reached: ${messageOf(error)}`)
      removed.resources.push(...deletionResult(deletion, holder ? 'terminating' : 'left', why))
      if (holder || error instanceof ApiError || removed.leftovers.length === 0)
        removed.leftovers.push({ message: `${subject} is not gone: ${why}` })
    }
  }

  for (const deletion of deletions) {
    const key = keyOf(deletion.entry)
    if (deletion.action === 'forget' || deletion.action === 'keep') inventory.delete(key)
    else inventory.set(key, { ...(inventory.get(key) ?? deletion.entry), declared: false })
    if (!isDue(deletion)) removed.resources.push(...deletionResult(deletion, 'left'))
  }
  const reminder = setInterval(() => {
    const lines = [...lingering].map(([subject, holder]) => `${subject} (${holder()})`)
    if (lines.length > 0) note(session, `Still waiting for the deletion of ${listSome(lines, 10)}.`)
  }, 10_000)
  for (const wave of deletionWaves(deletions.filter(isDue))) await Promise.all(wave.map(removeOne))
  clearInterval(reminder)
  return removed
}
