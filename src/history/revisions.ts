import { normalize } from '../manifest/normalize.ts'
import { storedHooks, storedManifests } from '../manifest/stored.ts'
import { idOf, keyOf, type ReleaseId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import type {
  History,
  InventoryEntry,
  ReleaseData,
  RevisionStatus,
  RevisionSummary,
  StoredRevision
} from '../model/revision.ts'

export function isGood(revision: RevisionSummary): boolean {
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

export function revisionsToTrim<T extends RevisionSummary>(history: T[], most: number): T[] {
  if (most === 0) return []
  const good = history.findLast(isGood)
  const latest = history.at(-1)
  const working = good?.data?.isUnverified && history.find(({ number }) => number === latest?.data?.lastWorking)
  const kept = [latest, good, working].filter((revision) => typeof revision === 'object')
  const newest = [...new Set([...kept, ...history.toReversed()])].slice(0, Math.max(most, new Set(kept).size))
  return history.filter((revision) => !newest.includes(revision))
}

export const isPaused = ({ data, status }: RevisionSummary): boolean =>
  data?.isPaused === true && status.startsWith('pending')

/** Helm has no word for a pause. */
export const statusOf = (revision: RevisionSummary): RevisionStatus | 'paused' =>
  isPaused(revision) ? 'paused' : revision.status

export const isUnfinished = (status: string | undefined): boolean => /^(pending|uninstalling)/.test(status ?? '')

/** Of the latest revision that kube-release wrote. */
export const latestData = (history: History): ReleaseData | undefined => history.findLast(({ data }) => data)?.data
