import type { Metadata } from '../../model/object.ts'
import { revisionOf, type StoredRelease } from './stored-release.ts'

/** The records that may go ahead of their time, oldest first. None where the history is to be kept whole. */
export function spareRecords(
  { index, history }: StoredRelease,
  needed: (number | undefined)[],
  historyMax: number
): Metadata[] {
  const latest = history.at(-1)
  if (!latest || historyMax === 0 || latest.data?.intent?.options.historyMax === 0) return []
  // What has been read includes the last good revision.
  const kept = [
    ...needed,
    ...history.flatMap(({ number, data }) => (data?.isUnverified ? [number, data.lastWorking] : number))
  ]
  return index.records.filter((record) => revisionOf(record) < latest.number && !kept.includes(revisionOf(record)))
}
