import { isUnfinished } from '../history/revisions.ts'
import type { Metadata } from '../model/object.ts'
import {
  RecordAnnotation,
  revisionOf,
  type RecordIndex,
  type ReleaseRecord,
  type StoredRelease
} from '../store/rules/stored-release.ts'
import { holderOf, isHeldMark, lockTiming } from './lock.ts'

export const markOf = ({ annotations }: Metadata): string | undefined => annotations?.[RecordAnnotation.lock]

/** Helm renews nothing, so only age tells that it has died. */
const helmExpiryMs = 15 * 60_000

export function isLocked(record: Metadata): boolean {
  const mark = markOf(record)
  return mark ? isHeldMark(mark) : isUnfinished(record.labels?.status)
}

/** The revision that some run holds right now. */
export function lockedRevision({ history }: StoredRelease): ReleaseRecord | undefined {
  const latest = history.at(-1)
  return latest && isLocked(latest.secret.metadata) ? latest : undefined
}

export function lastHeartbeat(record: Metadata, { attachments }: RecordIndex): { at: number; expiryMs: number } {
  const latestOf = (times: (string | undefined)[]): number =>
    Math.max(...times.map((time) => Date.parse(time ?? '') || 0))
  if (markOf(record)) {
    const secrets = [record, ...attachments.filter((one) => revisionOf(one) === revisionOf(record))]
    return {
      at: latestOf(secrets.map(({ annotations }) => annotations?.[RecordAnnotation.heartbeat])),
      expiryMs: lockTiming.takeoverMs
    }
  }
  // An uninstall reuses the deployed record, so its age is that of the last change.
  const changes = record.labels?.status === 'uninstalling' ? (record.managedFields ?? []) : []
  return { at: latestOf([record.creationTimestamp, ...changes.map(({ time }) => time)]), expiryMs: helmExpiryMs }
}

/** Whether the latest revision was last held under this name, which the `locked` event gave. */
export function isLastHeldBy({ history }: StoredRelease, holder: string): boolean {
  const latest = history.at(-1)
  return latest !== undefined && holderOf(markOf(latest.secret.metadata)) === holder
}
