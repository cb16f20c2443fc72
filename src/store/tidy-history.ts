import { revisionsToTrim } from '../history/revisions.ts'
import { ignoring } from '../kube/api-error.ts'
import type { JsonPatch } from '../kube/cluster.ts'
import { toJson } from '../model/json.ts'
import type { Metadata } from '../model/object.ts'
import type { Revision, RevisionStatus, RevisionSummary, StoredRevision } from '../model/revision.ts'
import type { Session } from '../session/session.ts'
import type { StoredRelease } from './read-history.ts'
import { contentPatch, recordAddress, revisionOf, secretAddress } from './record-index.ts'
import { encodeWithStatus, RecordAnnotation, type ReleaseRecord } from './record.ts'
import { partSuffixes } from './split-record.ts'

export async function deleteSecrets({ cluster, release }: Session, secrets: Metadata[]): Promise<void> {
  await Promise.all(secrets.map(({ name, uid }) => cluster.delete(secretAddress(release, name), uid, 'Background')))
}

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

/** Gives the earlier records their final status once `latest` has its own, and trims them to `history-max`. */
export async function tidyHistory(
  session: Session,
  stored: StoredRelease,
  latest: Revision & Pick<ReleaseRecord, 'parts'>
): Promise<void> {
  const { cluster, release, settings } = session
  const earlier = stored.index.records.filter((record) => revisionOf(record) < latest.number)
  const summaries = earlier.map((record): RevisionSummary => {
    const number = revisionOf(record)
    // The last good revision has been read, so the status of one that has not makes no difference.
    return (
      stored.history.find((one) => one.number === number) ?? {
        number,
        status: 'unknown',
        description: '',
        lastDeployed: ''
      }
    )
  })
  const trimmed = new Set(revisionsToTrim([...summaries, latest], settings.historyMax).map(({ number }) => number))
  const statusOf = ({ status }: ReleaseRecord): RevisionStatus => {
    if (status === 'deployed' && latest.status === 'deployed') return 'superseded'
    return status.startsWith('pending') ? 'failed' : status
  }
  const outdated = stored.history.filter(
    (record) => record.number < latest.number && !trimmed.has(record.number) && statusOf(record) !== record.status
  )
  await Promise.all([
    deleteSecrets(session, [
      ...earlier.filter((record) => trimmed.has(revisionOf(record))),
      ...unusedAttachments(stored, latest, trimmed)
    ]),
    ...outdated.map((record) => {
      const patch = contentPatch(encodeWithStatus(record.secret, statusOf(record)), statusOf(record))
      const isSame: JsonPatch = [{ op: 'test', path: '/metadata/uid', value: record.uid }]
      return cluster.patch(recordAddress(release, record.number), [...isSame, ...patch]).catch(ignoring(404, 422))
    })
  ])
}

/** Remembers that a later run wanted this very revision, so that an earlier run cannot replace it. */
export async function confirmRecord(
  { cluster, release, run, settings }: Session,
  record: StoredRevision
): Promise<void> {
  const at = new Date(cluster.connection.now()).toISOString()
  const confirmation = toJson({ run, at, isRollback: settings.command === 'rollback' || undefined })
  const metadata = { uid: record.uid, annotations: { [RecordAnnotation.confirmed]: confirmation } }
  await cluster.patch(recordAddress(release, record.number), { metadata }).catch(ignoring(404, 409, 422))
}
