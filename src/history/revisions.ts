import { stubManifest } from '../manifest/stored.ts'
import type { ReleaseId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import type { History, ReleaseData, RevisionSummary, ShownStatus, StoredRevision } from '../model/revision.ts'

export function isGood(revision: RevisionSummary): boolean {
  if (revision.status !== 'deployed' && revision.status !== 'superseded') return false
  // Helm also supersedes revisions that failed.
  return revision.data?.succeeded ?? !/^(Release|Upgrade|Rollback) .*failed/.test(revision.description)
}

/** The revisions since the release was last uninstalled. */
export function sinceInstall(history: History): History {
  return history.slice(history.findLastIndex(({ status }) => status === 'uninstalled') + 1)
}

export function lastGood(history: History): StoredRevision | undefined {
  return sinceInstall(history).findLast(isGood)
}

/** Until a revision is complete, `helm rollback` and `helm uninstall` should act on what was last known to be good. */
export function fallbackManifest(good: StoredRevision | undefined): string {
  return good?.isStub ? stubManifest : (good?.manifest ?? '')
}

export function checkManaged(history: History, release: ReleaseId, mayAdopt: boolean): void {
  if (mayAdopt || sinceInstall(history).length === 0 || history.some(({ data }) => data)) return
  throw new UserError(
    `Release ${release.name} was installed by Helm. Set adopt: true to take it over, or choose another name.`
  )
}

export const isPaused = ({ data, status }: RevisionSummary): boolean =>
  data?.isPaused === true && status.startsWith('pending')

/** Helm has no word for a pause, or for sleep. */
export function statusOf(revision: RevisionSummary): ShownStatus {
  if (isPaused(revision)) return 'paused'
  return revision.status === 'deployed' && revision.data?.isAsleep ? 'asleep' : revision.status
}

export function checkAwake({ data }: RevisionSummary, release: ReleaseId): void {
  if (data?.isAsleep) throw new UserError(`Preview ${release.name} is asleep. Deploy it first, which wakes it.`)
}

export const isUnfinished = (status: string | undefined): boolean => /^(pending|uninstalling)/.test(status ?? '')

/** Of the latest revision that kube-release wrote. */
export const latestData = (history: History): ReleaseData | undefined => history.findLast(({ data }) => data)?.data
