import pLimit from 'p-limit'
import { hasStatus, ignoring, secretsOverQuota } from '../kube/api-error.ts'
import type { Cluster, JsonPatch } from '../kube/cluster.ts'
import { textAt } from '../model/field-path.ts'
import { withMetadata, type KubeObject, type Metadata } from '../model/object.ts'
import { Label, previewLabel } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Revision } from '../model/revision.ts'
import { forClosing, type Session } from '../session/session.ts'
import { makingRoom } from '../store/make-room.ts'
import {
  annotationPointer,
  attachmentOf,
  contentPatch,
  encodeSummary,
  readIndex,
  recordAddress,
  recordsIn,
  recordType,
  secretAddress
} from '../store/record-index.ts'
import { recordName, storedSize } from '../store/record.ts'
import {
  RecordAnnotation,
  revisionOf,
  type PartList,
  type RecordIndex,
  type StoredRelease
} from '../store/rules/stored-release.ts'
import { encodeRecord, type EncodedRecord } from '../store/split-record.ts'
import { deleteSecrets } from '../store/tidy-history.ts'
import { scopeOf } from '../system/signals.ts'
import { markOf } from './lock-state.ts'
import type { LockStorage, RecordState } from './lock.ts'

/** A heartbeat on a larger record would rewrite too much, so it goes into a Secret of its own. */
const smallRecordBytes = 32 * 1024

export function stateOf(record: Metadata): RecordState {
  const { uid, labels, annotations } = record
  const version = [uid, labels?.status, markOf(record), annotations?.[RecordAnnotation.confirmed]].join()
  return { number: revisionOf(record), mark: markOf(record), version }
}

/** Keeps the lock in the release's records, in the same annotations as every released version. */
export class SecretStorage implements LockStorage {
  /** As last listed. */
  index: RecordIndex
  /** Those that the last write named. */
  parts?: PartList
  /** Whether this run has written a Secret beside the records. */
  hasAttachments = false
  readonly #session: Session
  readonly #history: StoredRelease['history']
  #isLarge: boolean

  constructor(session: Session, { index, history }: StoredRelease) {
    this.#session = session
    this.#history = history
    this.index = index
    this.parts = history.at(-1)?.parts
    this.#isLarge = storedSize(textAt(history.at(-1)?.secret, 'data', 'release') ?? '') > smallRecordBytes
  }

  async list(isHeartbeat?: boolean): Promise<RecordState[]> {
    this.index = await readIndex(this.#cluster(isHeartbeat), this.#session.release)
    return this.index.records.map(stateOf)
  }

  async create(revision: Revision, mark: string): Promise<void> {
    const { release, preview } = this.#session
    const { content } = this.#encode(revision)
    const labels = {
      owner: 'helm',
      name: release.name,
      version: String(revision.number),
      status: revision.status,
      ...(preview && { [Label.previewOf]: previewLabel(preview.repository) })
    }
    const annotations = this.#annotations(mark, revision)
    const metadata = { name: recordName(release, revision.number), labels, annotations }
    const secret = { apiVersion: 'v1', kind: 'Secret', type: recordType, metadata, data: { release: content } }
    const cluster = this.#cluster().with({ isUrgent: false })
    const hadRecords = this.index.records.length > 0
    const existing = (): Promise<KubeObject | undefined> => cluster.get(recordAddress(release, revision.number))
    // A quota is asked before the name, so it also refuses a run that has only lost the race.
    const create = (): Promise<KubeObject> =>
      cluster.create(recordsIn(release), secret).catch(async (error: unknown) => {
        const winner = secretsOverQuota(error) > 0 && (await existing())
        if (!winner) throw error
        return winner
      })
    const created = (await this.#makingRoom(revision, create).catch(ignoringRaces(hadRecords))) ?? (await existing())
    if (created && created.metadata.labels?.owner !== 'helm') {
      throw new UserError(
        `The Secret ${metadata.name} already exists, and is not labelled as a release record. Restore its labels, or delete it.`
      )
    }
  }

  async update(number: number, from: string | undefined, to: string, revision?: Revision): Promise<Error | undefined> {
    const stored = this.parts
    const encoded = revision && this.#encode(revision)
    try {
      if (encoded && encoded.parts?.sha256 !== stored?.sha256) await this.#writeParts(number, encoded)
      const content = encoded ? contentPatch(encoded.content, revision.status) : []
      await this.#patch(this.#cluster(), number, from, this.#annotations(to, revision), content)
      return undefined
    } catch (error) {
      this.parts = stored
      if (hasStatus(error, 404, 409, 422)) return error
      throw error
    }
  }

  async heartbeat(number: number, mark: string, mustTest: boolean): Promise<boolean> {
    const annotations = { [RecordAnnotation.heartbeat]: this.#now() }
    if (!mustTest && this.#isLarge) {
      const secret = withMetadata(attachmentOf(this.#record(number), 'heartbeat'), { annotations })
      try {
        await this.#attach(this.#cluster(true), secret)
        return false
      } catch (error) {
        if (secretsOverQuota(error) === 0) throw error
      }
    }
    await this.#patch(this.#cluster(true), number, mark, annotations)
    return true
  }

  async delete(number: number): Promise<void> {
    await deleteSecrets(forClosing(this.#session), [this.#record(number)])
  }

  /** Not cut short by a cancel, which would leave a record that nobody knows to be theirs. */
  #cluster(isHeartbeat?: boolean): Cluster {
    const { cluster } = this.#session
    return isHeartbeat
      ? cluster.with({ signal: scopeOf().signal, isUrgent: true, attempts: 1 })
      : forClosing(this.#session).cluster
  }

  #record(number: number): Metadata {
    const record = this.index.records.find((one) => revisionOf(one) === number)
    if (!record) throw new Error(`The record of revision ${number} was deleted.`)
    return record
  }

  #encode(revision: Revision): EncodedRecord {
    const encoded = encodeRecord(this.#session.release, revision)
    this.#isLarge = storedSize(encoded.content) > smallRecordBytes
    this.parts = encoded.parts
    return encoded
  }

  async #writeParts(number: number, { chunks }: EncodedRecord): Promise<void> {
    await pLimit(4).map(chunks, ([suffix, bytes]) => {
      const part = { ...attachmentOf(this.#record(number), suffix), data: { part: bytes.toString('base64') } }
      return this.#attach(this.#cluster().with({ isUrgent: false }), part)
    })
  }

  #makingRoom<T>({ data }: Revision, create: () => Promise<T>): Promise<T> {
    const stored = { index: this.index, history: this.#history }
    return makingRoom(
      this.#session,
      stored,
      {
        needed: [data?.restores, data?.lastWorking],
        keepsWayBack: data?.intent?.command === 'deploy' && data.restores === undefined,
        historyMax: this.#session.settings.historyMax
      },
      create
    )
  }

  async #attach(cluster: Cluster, secret: KubeObject): Promise<void> {
    this.hasAttachments = true
    await cluster.apply(secretAddress(this.#session.release, secret.metadata.name), secret, {
      force: true,
      isAnswerUnused: true
    })
  }

  async #patch(
    cluster: Cluster,
    number: number,
    mark: string | undefined,
    annotations: Record<string, string>,
    content: JsonPatch = []
  ): Promise<void> {
    // A record that Helm has rewritten has no annotations, and only its version can be tested.
    const test: JsonPatch = mark
      ? [{ op: 'test', path: annotationPointer(RecordAnnotation.lock), value: mark }]
      : [
          { op: 'test', path: '/metadata/resourceVersion', value: this.#record(number).resourceVersion },
          { op: 'add', path: '/metadata/annotations', value: this.#record(number).annotations ?? {} }
        ]
    const added = Object.entries(annotations).map(
      ([name, value]) => ({ op: 'add', path: annotationPointer(name), value }) as const
    )
    await cluster.patch(recordAddress(this.#session.release, number), [...test, ...added, ...content])
  }

  #annotations(mark: string, revision: Revision | undefined): Record<string, string> {
    return {
      [RecordAnnotation.lock]: mark,
      [RecordAnnotation.heartbeat]: this.#now(),
      ...(revision && { [RecordAnnotation.summary]: encodeSummary(revision) })
    }
  }

  #now(): string {
    return new Date(this.#session.cluster.connection.now()).toISOString()
  }
}

/**
 * Another run has created this revision, or is deleting the namespace, or has deleted it. Without earlier records, the
 * namespace may never have existed, and a new plan would only fail the same way.
 */
function ignoringRaces(hadRecords: boolean): (error: unknown) => undefined {
  return (error) => {
    if (hasStatus(error, 403) && error.causes.some(({ reason }) => reason === 'NamespaceTerminating')) return undefined
    if (hadRecords && hasStatus(error, 404)) return undefined
    return ignoring(409)(error)
  }
}
