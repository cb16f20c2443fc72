import { looksReady } from '../health/assess.ts'
import { defaultDirectives } from '../model/resource.ts'
import type { RevisionSummary } from '../model/revision.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { isGood, lastGood, latestData } from './revisions.ts'

function isReadyNow({ changes, deletions }: Snapshot): boolean {
  const declared = changes.filter(({ resource }) => resource.stage === 'main' && resource.directives.wait)
  return (
    declared.every(({ live, resource }) => !live || looksReady(live, resource.directives)) &&
    deletions.every(
      ({ live, entry }) => !live || !entry.declared || entry.isHook || looksReady(live, defaultDirectives())
    )
  )
}

/** A revision that nobody waited for counts once the next run finds it ready. */
export function lastWorking(snapshot: Snapshot): number | undefined {
  const { history } = snapshot
  const good = lastGood(history)
  if (!good?.data?.isUnverified || (good === history.at(-1) && isReadyNow(snapshot))) return good?.number
  return latestData(history)?.lastWorking
}

export const hasWorked = (revision: RevisionSummary, all: RevisionSummary[]): boolean =>
  isGood(revision) && (!revision.data?.isUnverified || all.some(({ data }) => data?.lastWorking === revision.number))
