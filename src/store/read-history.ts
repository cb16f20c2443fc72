import pLimit from 'p-limit'
import { isGood, isUnfinished } from '../history/revisions.ts'
import type { Metadata } from '../model/object.ts'
import type { RevisionSummary } from '../model/revision.ts'
import { valuesToHide } from '../secrets/held-secrets.ts'
import { warn, type Session } from '../session/session.ts'
import {
  encodeSummary,
  readIndex,
  recordAddress,
  recordsIn,
  revisionOf,
  summaryIn,
  type RecordIndex
} from './record-index.ts'
import { decodeRecord, RecordAnnotation, type ReleaseRecord } from './record.ts'
import { withParts } from './split-record.ts'

export interface StoredRelease {
  index: RecordIndex
  history: ReleaseRecord[]
}

/** Undefined where it has been deleted meanwhile. */
async function download({ cluster, release }: Session, revision: number): Promise<ReleaseRecord | undefined> {
  const secret = await cluster.get(recordAddress(release, revision))
  return secret && decodeRecord(secret)
}

/** Every command reads records through here, and so hides what their deploys were told is secret. */
async function opened(session: Session, record: ReleaseRecord): Promise<ReleaseRecord> {
  const whole = await withParts(session.cluster, session.release, record)
  for (const value of valuesToHide(whole)) session.hideSecret(value)
  return whole
}

export async function readRevision(session: Session, revision: number): Promise<ReleaseRecord | undefined> {
  const record = await download(session, revision)
  return record && opened(session, record)
}

/**
 * Reads the list of all revisions, and the content of those that a run needs. Usually that is the latest, which
 * `isUrgent` asks for at the same time.
 */
export async function readStoredRelease(session: Session, isUrgent = false): Promise<StoredRelease> {
  const { cluster, release } = session
  const [index, current] = await Promise.all([
    readIndex(cluster, release),
    isUrgent &&
      cluster.list(recordsIn(release), {
        labelSelector: `owner=helm,name=${release.name},status notin (superseded,failed)`
      })
  ])
  const history: ReleaseRecord[] = []
  let [hasOwn, hasGood] = [false, false]
  for (const metadata of index.records.toReversed()) {
    const status = metadata.labels?.status
    const isOpen = status !== 'superseded' && status !== 'failed'
    // The one before an unfinished revision is what that started from.
    const isBase = history.length === 1 && isUnfinished(history[0]?.status)
    if (hasOwn && !isOpen && !isBase && (hasGood || status === 'failed')) continue
    const listed = current && current.items.find((one) => one.metadata.resourceVersion === metadata.resourceVersion)
    const record = listed ? decodeRecord(listed) : await download(session, revisionOf(metadata))
    if (!record) return readStoredRelease(session, isUrgent)
    history.unshift(await opened(session, record))
    hasOwn ||= record.data !== undefined
    hasGood ||= isGood(record) || record.status === 'uninstalled'
  }
  for (const { damage } of history) if (damage) warn(session, damage)
  return { index, history }
}

export async function readHistory(session: Session): Promise<ReleaseRecord[]> {
  return (await readStoredRelease(session)).history
}

const knownSummary = ({ history }: StoredRelease, record: Metadata): RevisionSummary | undefined =>
  history.find(({ number }) => number === revisionOf(record)) ?? summaryIn(record)

/** The summaries that take no further request. */
export const knownSummaries = (stored: StoredRelease): RevisionSummary[] =>
  stored.index.records.flatMap((record) => knownSummary(stored, record) ?? [])

/** Those of all revisions. Of a record that has to be read for it, only the summary is kept in memory. */
export async function readSummaries(session: Session, stored: StoredRelease): Promise<RevisionSummary[]> {
  const read = async (metadata: Metadata): Promise<RevisionSummary | undefined> => {
    const record = await download(session, revisionOf(metadata))
    const annotations = record && { ...metadata.annotations, [RecordAnnotation.summary]: encodeSummary(record) }
    return summaryIn({ ...metadata, annotations })
  }
  const summaries = await pLimit(8).map(stored.index.records, (record) => knownSummary(stored, record) ?? read(record))
  return summaries.filter((summary) => summary !== undefined)
}
