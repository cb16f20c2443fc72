import { displacedRollouts } from '../../history/displaced.ts'
import { fallbackManifest, lastGood } from '../../history/revisions.ts'
import { revisionsToTrim } from '../../history/trim.ts'
import type { Metadata } from '../../model/object.ts'
import type { Revision, RevisionStatus } from '../../model/revision.ts'
import { partSuffixes, revisionOf, type ReleaseRecord, type StoredRelease } from './stored-release.ts'

/** Heartbeats, and parts that no revision names, as a killed run leaves them. Those of a later run are not ours to judge. */
function unusedAttachments(
  { index, history }: StoredRelease,
  latest: Pick<ReleaseRecord, 'number' | 'parts'>,
  trimmed: Set<number>
): Metadata[] {
  return index.attachments.filter((attachment) => {
    const number = revisionOf(attachment)
    if (number > latest.number) return false
    if (trimmed.has(number) || attachment.name.endsWith('.heartbeat')) return true
    const record = [latest, ...history].find((one) => one.number === number)
    return (
      record !== undefined &&
      !(record.parts && partSuffixes(record.parts).some((suffix) => attachment.name.endsWith(suffix)))
    )
  })
}

/** What a paused record holds once it is closed. */
export type ClosedPause = Pick<Revision, 'description' | 'manifest'>

/** It gets the stable manifest, so that `helm rollback` to it cannot bring back objects as they were during the pause. */
function closedPause(history: ReleaseRecord[], latest: Revision, { number }: ReleaseRecord): ClosedPause | undefined {
  const displaced = displacedRollouts(history, latest).find((one) => one.number === number)
  if (!displaced) return undefined
  // After `helm rollback`, only the revision that it made has been read.
  const good = lastGood(history.filter((one) => one.number < number)) ?? lastGood(history)
  return { description: displaced.description, manifest: fallbackManifest(good) }
}

export interface Tidying {
  /** Records beyond `history-max`, and attachments that nothing needs. */
  toDelete: Metadata[]
  newStatuses: { record: ReleaseRecord; status: RevisionStatus; pause?: ClosedPause }[]
}

/** What becomes of the earlier records once `latest` has its final status. */
export function planTidying(
  stored: StoredRelease,
  latest: Revision & Pick<ReleaseRecord, 'parts'>,
  historyMax: number
): Tidying {
  const earlier = stored.index.records.filter((record) => revisionOf(record) < latest.number)
  // The last good revision has been read, so the status of one that has not makes no difference.
  const unread = { status: 'unknown', description: '', lastDeployed: '' } as const
  const summaries = earlier
    .map(revisionOf)
    .map((number) => stored.history.find((one) => one.number === number) ?? { ...unread, number })
  const trimmed = new Set(revisionsToTrim([...summaries, latest], historyMax).map(({ number }) => number))
  const finalStatus = ({ status }: ReleaseRecord): RevisionStatus => {
    if (status === 'deployed' && latest.status === 'deployed') return 'superseded'
    return status.startsWith('pending') ? 'failed' : status
  }
  return {
    toDelete: [
      ...earlier.filter((record) => trimmed.has(revisionOf(record))),
      ...unusedAttachments(stored, latest, trimmed)
    ],
    newStatuses: stored.history
      .filter(
        (record) =>
          record.number < latest.number && !trimmed.has(record.number) && finalStatus(record) !== record.status
      )
      .map((record) => ({ record, status: finalStatus(record), pause: closedPause(stored.history, latest, record) }))
  }
}
