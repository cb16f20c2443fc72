import type { Metadata } from '../../model/object.ts'
import { revisionOf, type StoredRelease } from './stored-release.ts'

export interface RoomRequest {
  /** Revisions that must stay, beside the latest and the last good one. */
  needed: (number | undefined)[]
  /** A rollback may follow, which must find room too. */
  keepsWayBack: boolean
  /** With 0, the history is kept whole. */
  historyMax: number | undefined
}

/** The oldest records, to go ahead of their time. Undefined unless as many as `count` can be spared. */
export function spareRecords(
  { index, history }: StoredRelease,
  count: number,
  { needed, keepsWayBack, historyMax }: RoomRequest
): Metadata[] | undefined {
  const latest = history.at(-1)
  if (!latest || historyMax === 0) return undefined
  // What has been read includes the last good revision.
  const read = history.flatMap(({ number, data }) => (data?.isUnverified ? [number, data.lastWorking] : number))
  const kept = [...needed, ...read]
  const spare = index.records.filter((one) => revisionOf(one) < latest.number && !kept.includes(revisionOf(one)))
  return spare.length >= count + Number(keepsWayBack) ? spare.slice(0, count) : undefined
}
