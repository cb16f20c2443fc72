import { isDue } from '../deletion/rules/deletion.ts'
import { displayName, keyOf } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { InventoryEntry } from '../model/revision.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'
import { storedChecks } from './desired/from-history.ts'

/** What a rollback leaves as it is. Changed Secrets get a warning: a password may have been rotated since. */
export function describeRollback(access: ReleaseAccess, snapshot: Snapshot): string[] {
  const { desired, history, inventory, changes, deletions, earlierCopies } = snapshot
  const { keptSecrets = [], passedOver, restores } = desired
  const isSame = changes.every(({ resource, outcome }) => resource.directives.hook ?? outcome === 'unchanged')
  if (desired.isStepBack && isSame && ![...deletions, ...earlierCopies].some(isDue) && keptSecrets.length === 0)
    warn(
      access,
      `Restoring revision ${desired.restores?.number} changes no object. To go further back, roll back again.`
    )
  for (const { resource, live, result } of changes) {
    if (isKind(resource.id, Kind.secret) && live && result && !isSameJson(live.data, result.data))
      warn(
        access,
        `The rollback changes values of ${displayName(resource.id, access.release)} back to those of revision ${desired.restores?.number}.`
      )
  }
  const then = new Map(desired.restores?.data?.inventory.map((entry) => [keyOf(entry), entry]))
  const hasChanged = (entry: InventoryEntry): boolean => {
    const before = then.get(keyOf(entry))
    return isKind(entry, Kind.job)
      ? entry.job?.uid !== before?.job?.uid
      : entry.hash !== undefined && entry.hash !== '' && entry.hash !== before?.hash
  }
  const restored = new Set(desired.resources.map(({ key }) => key))
  const isLeft = (key: string): boolean => desired.leftAlone.has(key) && !restored.has(key)
  const changed = [...inventory.values()].filter(
    (entry) => isLeft(keyOf(entry)) && entry.mode !== 'external' && entry.mode !== 'images' && hasChanged(entry)
  )
  const names = (entries: InventoryEntry[]): string =>
    listSome(entries.map((entry) => displayName(entry, access.release)))
  const jobs = changed.filter((entry) => entry.job?.state === 'complete')
  const others = changed.filter((entry) => !isKind(entry, Kind.job))
  const adopted = [...inventory.values()].filter(
    (entry) => entry.mode === 'owned' && restores?.data?.workloads && restored.has(keyOf(entry))
  )
  if (adopted.length > 0)
    warn(access, `Revision ${restores?.number} had no manifests, so only the images of ${names(adopted)} are restored.`)
  const unchecked = (restores ? storedChecks(restores, history) : [])
    .map(({ name }) => name)
    .filter((name) => !desired.checks.some((check) => check.name === name))
  return [
    ...(restores?.number === 0 ? ['Revision 0 is the images that the first deploy found.'] : []),
    ...(unchecked.length > 0
      ? [
          `These checks are not run, because the failed revision had them too and they may be what is broken: ${listSome(unchecked)}.`
        ]
      : []),
    ...(passedOver
      ? [`Revision ${passedOver.join(', ')} was skipped, because it differs only in values from secrets.`]
      : []),
    ...(keptSecrets.length > 0
      ? [
          `The current values from secrets stay in ${listSome(keptSecrets)}; restore-secrets: true restores the old ones.`
        ]
      : []),
    ...(jobs.length > 0
      ? [`${names(jobs)} had already completed and ${jobs.length > 1 ? 'were' : 'was'} not undone.`]
      : []),
    ...(others.length > 0
      ? [`Not rolled back, and left as ${others.length > 1 ? 'they are' : 'it is'}: ${names(others)}.`]
      : [])
  ]
}
