import pLimit from 'p-limit'
import type { Metadata } from '../model/object.ts'
import type { RevisionSummary } from '../model/revision.ts'
import { valuesToHide } from '../secrets/held-secrets.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'
import { encodeSummary, readIndex, recordAddress, recordsIn, summaryIn } from './record-index.ts'
import { decodeRecord } from './record.ts'
import {
  mustRead,
  RecordAnnotation,
  revisionOf,
  statusIn,
  type ReleaseRecord,
  type StoredRelease
} from './rules/stored-release.ts'
import { withParts } from './split-record.ts'

export interface HistoryAccess extends ReleaseAccess {
  hideSecret: (value: string) => void
}

/** Undefined where it has been deleted meanwhile. */
async function download({ cluster, release }: HistoryAccess, revision: number): Promise<ReleaseRecord | undefined> {
  const secret = await cluster.get(recordAddress(release, revision))
  return secret && decodeRecord(secret)
}

/** Every command reads records through here, and so hides what their deploys were told is secret. */
async function opened(access: HistoryAccess, record: ReleaseRecord): Promise<ReleaseRecord> {
  const whole = await withParts(access.cluster, access.release, record)
  for (const value of valuesToHide(whole)) access.hideSecret(value)
  return whole
}

export async function readRevision(access: HistoryAccess, revision: number): Promise<ReleaseRecord | undefined> {
  const record = await download(access, revision)
  return record && opened(access, record)
}

/**
 * Reads the list of all revisions, and the content of those that a run needs. Usually that is the latest, which
 * `isUrgent` asks for at the same time.
 */
export async function readStoredRelease(access: HistoryAccess, isUrgent = false): Promise<StoredRelease> {
  const { cluster, release } = access
  const [index, current] = await Promise.all([
    readIndex(cluster, release),
    isUrgent &&
      cluster.list(recordsIn(release), {
        labelSelector: `owner=helm,name=${release.name},status notin (superseded,failed)`
      })
  ])
  const history: ReleaseRecord[] = []
  for (const metadata of index.records.toReversed()) {
    if (!mustRead(statusIn(metadata), history)) continue
    const listed = current && current.items.find((one) => one.metadata.resourceVersion === metadata.resourceVersion)
    const record = listed ? decodeRecord(listed) : await download(access, revisionOf(metadata))
    if (!record) return readStoredRelease(access, isUrgent)
    history.unshift(await opened(access, record))
  }
  for (const { damage } of history) if (damage) warn(access, damage)
  return { index, history }
}

export async function readHistory(access: HistoryAccess): Promise<ReleaseRecord[]> {
  return (await readStoredRelease(access)).history
}

const knownSummary = ({ history }: StoredRelease, record: Metadata): RevisionSummary | undefined =>
  history.find(({ number }) => number === revisionOf(record)) ?? summaryIn(record)

/** The summaries that take no further request. */
export const knownSummaries = (stored: StoredRelease): RevisionSummary[] =>
  stored.index.records.flatMap((record) => knownSummary(stored, record) ?? [])

/** Those of all revisions. Of a record that has to be read for it, only the summary is kept in memory. */
export async function readSummaries(access: HistoryAccess, stored: StoredRelease): Promise<RevisionSummary[]> {
  const read = async (metadata: Metadata): Promise<RevisionSummary | undefined> => {
    const record = await download(access, revisionOf(metadata))
    const annotations = record && { ...metadata.annotations, [RecordAnnotation.summary]: encodeSummary(record) }
    return summaryIn({ ...metadata, annotations })
  }
  const summaries = await pLimit(8).map(stored.index.records, (record) => knownSummary(stored, record) ?? read(record))
  return summaries.filter((summary) => summary !== undefined)
}
