import { normalize } from '../manifest/normalize.ts'
import { storedHooks, storedManifests } from '../manifest/stored.ts'
import { idOf, keyOf, type ReleaseId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import type { InventoryEntry, History, Revision, Run, StoredRevision } from '../model/revision.ts'

export function isGood(revision: Revision): boolean {
  if (revision.status !== 'deployed' && revision.status !== 'superseded') return false
  // Helm also supersedes revisions that failed.
  return revision.data?.succeeded ?? !/^(Release|Upgrade|Rollback) .*failed/.test(revision.description)
}

/** The revisions since the release was last uninstalled. */
function sinceInstall(history: History): History {
  return history.slice(history.findLastIndex(({ status }) => status === 'uninstalled') + 1)
}

export function lastGood(history: History): StoredRevision | undefined {
  return sinceInstall(history).findLast(isGood)
}

export function checkManaged(history: History, release: ReleaseId, mayAdopt: boolean): void {
  if (mayAdopt || sinceInstall(history).length === 0 || history.some(({ data }) => data)) return
  throw new UserError(
    `Release ${release.name} was installed by Helm. Set adopt: true to take it over, or choose another name.`
  )
}

/**
 * Everything that any revision may have created. Our own inventories are cumulative, so the latest is enough;
 * what Helm wrote after it is read from Helm's manifests.
 */
export function knownInventory(history: History, release: ReleaseId): Map<string, InventoryEntry> {
  const lastOwn = history.findLastIndex(({ data }) => data)
  const inventory = new Map(history[lastOwn]?.data?.inventory.map((entry) => [keyOf(entry), entry]))
  for (const revision of sinceInstall(history.slice(lastOwn + 1))) {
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

export function rollbackTarget(history: History, wanted: number | undefined): StoredRevision {
  const current = history.at(-1)
  const good = history.filter(isGood)
  const choices =
    good.length > 0 ? `Good revisions: ${good.map(({ number }) => number).join(', ')}.` : 'It has no good revision.'
  if (wanted !== undefined) {
    const revision = history.find(({ number }) => number === wanted)
    if (revision && isGood(revision)) return revision
    const why = revision ? `is ${revision.status} and was never complete` : 'is not in the history'
    throw new UserError(`Revision ${wanted} ${why}. ${choices}`)
  }
  const abandoned = new Set(history.map(({ data }) => (data?.succeeded ? data.rolledBackFrom : undefined)))
  const revision = good.findLast((one) => one !== current && !abandoned.has(one.number))
  if (revision) return revision
  throw new UserError(`There is no earlier good revision to roll back to. ${choices}`)
}

export function revisionsToTrim<T extends Revision>(history: T[], most: number): T[] {
  if (most === 0) return []
  const good = history.findLast(isGood)
  const room = history.slice(-most).includes(good as T) || !good ? most : Math.max(1, most - 1)
  return history.slice(0, -room).filter((revision) => revision !== good)
}

export function isLaterRun(run: Run | undefined, than: Run): boolean {
  const isSameWorkflow =
    run?.workflow !== undefined && run.workflow === than.workflow && run.repository === than.repository
  return isSameWorkflow && (run.number ?? 0) > (than.number ?? Infinity)
}

/** GitHub's `concurrency` does not keep the order of commits. A second attempt is a person's decision. */
export function newerRunThan(run: Run, history: History): Run | undefined {
  if ((run.attempt ?? 1) > 1) return undefined
  return history
    .filter(isGood)
    .flatMap(({ data, confirmation }) => [data?.run, confirmation?.run])
    .findLast((other) => isLaterRun(other, run))
}
