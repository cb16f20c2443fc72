import { createHash } from 'node:crypto'
import pLimit from 'p-limit'
import type { ResourceChange } from '../changes/change.ts'
import { storedObjectOf } from '../history/revision-draft.ts'
import type { Cluster } from '../kube/cluster.ts'
import { stubManifest } from '../manifest/stored.ts'
import { textAt } from '../model/field-path.ts'
import type { ReleaseId } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import { limits, MiB } from '../model/limits.ts'
import { UserError } from '../model/problem.ts'
import type { ReleaseData, Revision } from '../model/revision.ts'
import { secretAddress } from './record-index.ts'
import { compress, decompress, encodeRevision, storedSize } from './record.ts'
import { partSuffixes, type PartList, type ReleaseRecord } from './rules/stored-release.ts'

// A revision that does not fit one Secret keeps its bulk in parts. They are written before the record names them, and
// checked against its hash, so a partly written one is never a revision.

const partBytes = 900 * 1024

/** What a run adds to each entry of the inventory, at most, after compression. */
const bytesPerEntry = 48

type Bulk = Pick<Revision, 'manifest' | 'hooks' | 'values' | 'notes'> & Pick<ReleaseData, 'paused' | 'secrets'>

function bulkOf({ manifest, hooks, values, notes, data }: Revision): Bulk {
  return { manifest, hooks, values, notes, paused: data?.paused, secrets: data?.secrets }
}

function withoutBulk(revision: Revision): Revision {
  const data = revision.data && { ...revision.data, paused: undefined, secrets: undefined }
  return { ...revision, manifest: stubManifest, hooks: [], values: undefined, notes: '', data }
}

const sha256Of = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex')

export interface EncodedRecord {
  /** The value of the record's `release` key. */
  content: string
  parts?: PartList
  /** The parts' bytes, by the suffix of their Secret's name. */
  chunks: [suffix: string, bytes: Buffer][]
}

/** Only a revision that can be restored or promoted needs its bulk. Any other that is too large just gets the stub. */
export function encodeRecord(release: ReleaseId, revision: Revision): EncodedRecord {
  const whole = revision.manifest.length < 32 * MiB ? encodeRevision(release, revision) : undefined
  if (whole && storedSize(whole) <= MiB) return { content: whole, chunks: [] }
  if (!revision.data?.succeeded && !revision.data?.isPaused)
    return { content: encodeRevision(release, withoutBulk(revision)), chunks: [] }
  checkBulkSize(bulkOf(revision))
  const bytes = compress(bulkOf(revision))
  const parts = { count: Math.ceil(bytes.length / partBytes), sha256: sha256Of(bytes) }
  const chunkAt = (index: number): Buffer => bytes.subarray(index * partBytes, (index + 1) * partBytes)
  const chunks = partSuffixes(parts).map((suffix, index): [string, Buffer] => [suffix, chunkAt(index)])
  return { content: encodeRevision(release, withoutBulk(revision), parts), parts, chunks }
}

function checkBulkSize(bulk: unknown): void {
  if (toJson(bulk).length <= limits.storedBytes) return
  throw new UserError(
    `With its references filled in, the release passes the limit of ${limits.storedBytes / MiB} MiB. Split it.`
  )
}

/** Before any write, because a record that cannot be stored would leave objects that nobody tracks. */
export function checkRecordSize(release: ReleaseId, revision: Revision, changes: ResourceChange[]): void {
  checkBulkSize(changes.flatMap(storedObjectOf))
  const entries = revision.data?.inventory.length ?? 0
  if (entries < 1000 || storedSize(encodeRevision(release, withoutBulk(revision))) + entries * bytesPerEntry <= MiB)
    return
  throw new UserError(`The list of this release's ${entries} objects would not fit in a Secret. Split the release.`)
}

/** The record with its bulk. One whose parts are missing or altered says so, and can still be deployed over. */
export async function withParts(cluster: Cluster, release: ReleaseId, record: ReleaseRecord): Promise<ReleaseRecord> {
  if (!record.parts) return record
  const { name } = record.secret.metadata
  const read = async (suffix: string): Promise<Buffer> =>
    Buffer.from(textAt(await cluster.get(secretAddress(release, `${name}.${suffix}`)), 'data', 'part') ?? '', 'base64')
  const bytes = Buffer.concat(await pLimit(4).map(partSuffixes(record.parts), read))
  if (sha256Of(bytes) === record.parts.sha256) {
    const { paused, secrets, ...bulk } = decompress(bytes) as Bulk
    return { ...record, ...bulk, data: record.data && { ...record.data, paused, secrets } }
  }
  const damage = `Revision ${record.number} cannot be read: one of the Secrets ${name}.part-… is missing or was changed. Restore it, or deploy again.`
  return { ...record, damage }
}
