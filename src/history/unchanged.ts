import { skipped, type ResourceChange } from '../changes/change.ts'
import { isTask } from '../changes/rerun-job.ts'
import { isDue, type Deletion } from '../deletion/rules/deletion.ts'
import { isDeletedAfter } from '../deletion/rules/finished-runs.ts'
import { jobEnd } from '../health/job.ts'
import { valueAt } from '../model/field-path.ts'
import { keyOf } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { annotationOf } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import type { InventoryEntry } from '../model/revision.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { inventoryFor } from './inventory.ts'

const shapeOf = (entries: Iterable<InventoryEntry>): string =>
  [...entries]
    .filter(({ declared, isHook }) => declared && !isHook)
    .map((entry) => `${keyOf(entry)} ${entry.mode}`)
    .sort()
    .join()

const hooksOf = ({ hooks }: Pick<DesiredRelease, 'hooks'>): string =>
  hooks
    .flatMap(({ manifest, events }) => (events.every((event) => event.startsWith('test')) ? [] : manifest))
    .sort()
    .join()

/** A hook that would be written only because it is one. With nothing to upgrade, it has no event to run on. */
function isRoutineHook({ resource, action }: ResourceChange, { desired }: Snapshot): boolean {
  const { hook } = resource.directives
  if (!hook || annotationOf(resource.object, `${prefix}run`) === 'always') return false
  const isShared = desired.resources.some((other) => other !== resource && keyOf(other.id) === keyOf(resource.id))
  return action === 'none' || isTask(resource) || isDeletedAfter(resource, 'succeeded') || isShared
}

/** The last run of a hook with a generated name. It stays until the next, which only a test has on an unchanged deploy. */
function lastHookRuns({ desired, deletions }: Snapshot): Set<Deletion> {
  const idle = [...desired.resources.filter(({ stage }) => stage === 'pre' || stage === 'post'), ...desired.dormant]
  const names = new Set(idle.map(({ id, declaredName }) => keyOf({ ...id, name: declaredName })))
  return new Set(
    deletions.filter(({ entry }) => entry.isHook && names.has(keyOf({ ...entry, name: entry.generateName ?? '' })))
  )
}

/** The snapshot with its hooks skipped, where a run would only repeat the `deployed` revision. Tests still run. */
export function asUnchanged(snapshot: Snapshot, waits: boolean): Snapshot | undefined {
  const { history, desired, changes, removes } = snapshot
  const staying = lastHookRuns(snapshot)
  const deletions = snapshot.deletions.filter((deletion) => !staying.has(deletion))
  const latest = history.at(-1)
  const isClean = history.every(
    (revision) => (revision.status === 'deployed') === (revision === latest) && !revision.status.startsWith('pending')
  )
  if (!latest?.data || latest.damage || !isClean || desired.action === 'delete' || desired.isStepBack) return undefined
  const differs = (change: ResourceChange): boolean => {
    const { resource, action, isProvisional, jobHash, live } = change
    if (resource.stage === 'test' || isRoutineHook(change, snapshot)) return false
    // The result of a Job that is still running has to be stored.
    const isRunning =
      jobHash !== undefined && live !== undefined && !jobEnd(live) && !valueAt(resource.object, 'spec', 'suspend')
    return action !== 'none' || isProvisional || (waits && isRunning)
  }
  const isSame =
    !changes.some(differs) &&
    snapshot.held.length === 0 &&
    !snapshot.earlierCopies.some(isDue) &&
    !(removes && deletions.some((deletion) => isDue(deletion) || deletion.action === 'keep')) &&
    shapeOf(inventoryFor(snapshot, latest.number).values()) === shapeOf(latest.data.inventory) &&
    hooksOf(desired) === hooksOf(latest) &&
    (!latest.values || isSameJson(desired.values, latest.values))
  const isHook = ({ resource: { stage } }: ResourceChange): boolean => stage === 'pre' || stage === 'post'
  return isSame
    ? { ...snapshot, deletions, changes: changes.map((change) => (isHook(change) ? skipped(change) : change)) }
    : undefined
}
