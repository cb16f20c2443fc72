import { randomUUID } from 'node:crypto'
import { hasStatus, ignoring } from '../kube/api-error.ts'
import type { Address, JsonPatch } from '../kube/cluster.ts'
import { hashOf } from '../model/json.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Revision } from '../model/revision.ts'
import { Label } from '../model/ownership.ts'
import { Interruption, pause, scopeOf, until } from '../system/signals.ts'
import { decodeRecord, encodeRevision, RecordAnnotation, recordName, type ReleaseRecord } from './record.ts'
import { forClosing, type Session } from '../session/session.ts'
import { annotationPointer, contentPatch, recordAddress, recordSelector, recordsIn } from './store.ts'

export const lockTiming = { renewMs: 5000, silenceMs: 20_000, takeoverMs: 30_000 } as const

export const released = 'released'

/** The annotation is `HOLDER/N` after N writes, and `HOLDER/released` at the end. */
export function lockState(secret: KubeObject): { holder: string; isHeld: boolean } | undefined {
  const [holder, writes] = annotationOf(secret, RecordAnnotation.lock)?.split('/') ?? []
  return holder ? { holder, isHeld: writes !== released } : undefined
}

export const previewLabel = (repository: string): string => hashOf(repository.toLowerCase())

const lockPointer = annotationPointer(RecordAnnotation.lock)

/** The right to write to a release: its newest record, created or claimed by this run and renewed until released. */
export class Lock {
  readonly number: number
  readonly holder: string
  readonly #session: Session
  readonly #address: Address
  readonly #lost = scopeOf()
  readonly #renewing = scopeOf()
  #secret: KubeObject
  #renewedAt: number
  #writes = 0
  #queue: Promise<unknown> = Promise.resolve()

  /** Undefined if the history is no longer `base`: then the plan must be made again. */
  static async take(session: Session, base: ReleaseRecord | undefined, revision: Revision): Promise<Lock | undefined> {
    const { cluster, release, preview } = session
    const holder = randomUUID()
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      type: 'helm.sh/release.v1',
      metadata: {
        name: recordName(release, revision.number),
        labels: {
          owner: 'helm',
          name: release.name,
          version: String(revision.number),
          status: revision.status,
          ...(preview && { [Label.previewOf]: previewLabel(preview.repository) })
        },
        annotations: { [RecordAnnotation.lock]: `${holder}/0`, [RecordAnnotation.heartbeat]: heartbeat(session) }
      },
      data: { release: encodeRevision(release, revision) }
    }
    cluster.signal.throwIfAborted()
    const asked = performance.now()
    // Not cut short by a cancel, which would leave a record that nobody knows to be theirs.
    const closing = forClosing(session).cluster.with({ isUrgent: false })
    // A conflict may be with our own first attempt, whose answer was lost.
    const created =
      (await closing.create(recordsIn(release), secret).catch(ignoringRaces)) ??
      (await closing.get(recordAddress(release, revision.number)))
    if (created && created.metadata.labels?.owner !== 'helm') {
      throw new UserError(
        `The Secret ${created.metadata.name} is in the way, and is not labelled as a release record. Restore its labels, or delete it.`
      )
    }
    if (!created || lockState(created)?.holder !== holder) return undefined
    const lock = new Lock(session, created, revision.number, asked)
    if (await lock.#standsOn(base)) return lock
    await lock.discard()
    return undefined
  }

  /** Claims a record again that this run held before it was cancelled. Undefined if another run has come since. */
  static async resume(session: Session, record: ReleaseRecord): Promise<Lock | undefined> {
    const lock = new Lock(session, record.secret, record.number, performance.now())
    try {
      await lock.#write([], '0')
      await lock.checkNotOvertaken(session)
      return lock
    } catch (error) {
      await lock.release().catch(() => undefined)
      if (lock.lost.aborted) return undefined
      throw error
    }
  }

  private constructor(session: Session, secret: KubeObject, revision: number, renewedAt: number) {
    this.number = revision
    this.holder = lockState(secret)?.holder ?? ''
    this.#session = session
    this.#address = recordAddress(session.release, revision)
    this.#secret = secret
    this.#renewedAt = renewedAt
    void this.#keepRenewing()
  }

  get record(): ReleaseRecord {
    return decodeRecord(this.#secret)
  }

  get isHeld(): boolean {
    return !this.lost.aborted && lockState(this.#secret)?.isHeld === true
  }

  /** Aborted when another run has taken the release. */
  get lost(): AbortSignal {
    return this.#lost.signal
  }

  /** Holds a write back while the heartbeat is overdue: the next run may be about to take over. */
  async mayWrite(signal: AbortSignal): Promise<void> {
    while (!this.lost.aborted && performance.now() - this.#renewedAt >= lockTiming.silenceMs) await pause(100, signal)
    this.lost.throwIfAborted()
  }

  save(revision: Revision): Promise<void> {
    return this.#write(this.#content(revision))
  }

  async release(revision?: Revision): Promise<void> {
    try {
      await this.#write(revision ? this.#content(revision) : [], released)
    } finally {
      this.stop()
    }
  }

  /** Deletes the record. */
  async discard(): Promise<void> {
    this.stop()
    await forClosing(this.#session).cluster.delete(this.#address, this.#secret.metadata.uid, 'Background')
  }

  stop(): void {
    this.#renewing.abort()
  }

  /** `helm rollback` heeds no lock. */
  async checkNotOvertaken({ cluster, release }: Session): Promise<void> {
    const next = await cluster.get(recordAddress(release, this.number + 1))
    if (next) throw this.#lose(`revision ${this.number + 1} was written meanwhile`)
  }

  #content(revision: Revision): JsonPatch {
    return contentPatch(encodeRevision(this.#session.release, revision), revision.status)
  }

  #lose(why: string): Error {
    this.stop()
    this.#lost.abort(new Interruption('lock-lost', `This run lost the release's lock and stopped writing: ${why}.`))
    return this.lost.reason as Error
  }

  /** A record can be created after an uninstall has removed everything that the plan was based on. */
  async #standsOn(base: ReleaseRecord | undefined): Promise<boolean> {
    const { release } = this.#session
    const all = (await forClosing(this.#session).cluster.metadata(recordsIn(release), recordSelector(release))) ?? []
    const others = all.filter(({ name }) => name !== this.#address.name)
    const latest = others.toSorted((a, b) => Number(a.labels?.version) - Number(b.labels?.version)).at(-1)
    const state = (metadata?: KubeObject['metadata']): string =>
      [
        metadata?.uid,
        metadata?.labels?.status,
        metadata?.annotations?.[RecordAnnotation.lock],
        metadata?.annotations?.[RecordAnnotation.confirmed]
      ].join()
    return state(latest) === state(base?.secret.metadata)
  }

  /** Each write names the one before it, so that a delayed request cannot undo a later one. */
  #write(patch: JsonPatch, mark?: string): Promise<void> {
    const write = async (): Promise<void> => {
      const { cluster } = forClosing(this.#session)
      const value = `${this.holder}/${mark ?? ++this.#writes}`
      do {
        const asked = performance.now()
        const body: JsonPatch = [...this.#renewal(), { op: 'add', path: lockPointer, value }, ...patch]
        const written = await until(cluster.patch(this.#address, body), this.lost).catch((error: unknown) =>
          this.#reread(error)
        )
        if (written) [this.#secret, this.#renewedAt] = [written, Math.max(asked, this.#renewedAt)]
      } while (annotationOf(this.#secret, RecordAnnotation.lock) !== value)
    }
    const done = this.#queue.then(write)
    this.#queue = done.catch(() => undefined)
    return done
  }

  #renewal(): JsonPatch {
    return [
      { op: 'test', path: lockPointer, value: annotationOf(this.#secret, RecordAnnotation.lock) },
      { op: 'add', path: annotationPointer(RecordAnnotation.heartbeat), value: heartbeat(this.#session) }
    ]
  }

  /** After a failed test: either an earlier attempt did arrive, or the record is no longer ours. */
  async #reread(error: unknown): Promise<undefined> {
    // A 422 that names a field is about the content, not the test.
    if (!hasStatus(error, 404, 409, 422) || error.causes.some(({ field }) => field)) throw error
    const secret = await forClosing(this.#session).cluster.get(this.#address)
    if (!secret) throw this.#lose(`the record of revision ${this.number} was deleted`)
    if (lockState(secret)?.holder !== this.holder) throw this.#lose(`another run took over revision ${this.number}`)
    this.#secret = secret
    return undefined
  }

  async #keepRenewing(): Promise<void> {
    const { signal } = this.#renewing
    const session = {
      ...this.#session,
      cluster: this.#session.cluster.with({ signal, isUrgent: true, attempts: 1, mayWrite: undefined })
    }
    while (!signal.aborted) {
      try {
        await pause(Math.max(300, this.#renewedAt + lockTiming.renewMs - performance.now()), signal)
        const asked = performance.now()
        await session.cluster.patch(this.#address, this.#renewal())
        this.#renewedAt = Math.max(asked, this.#renewedAt)
        await this.checkNotOvertaken(session)
      } catch (error) {
        // Only a lost lock matters here; after any other fault the loop tries again.
        if (!signal.aborted) await this.#queue.then(() => this.#reread(error)).catch(() => undefined)
      }
    }
  }
}

/** Another run has created this revision, or is deleting the namespace. */
function ignoringRaces(error: unknown): undefined {
  if (hasStatus(error, 403) && error.causes.some(({ reason }) => reason === 'NamespaceTerminating')) return undefined
  return ignoring(409)(error)
}

function heartbeat({ cluster }: Session): string {
  return new Date(cluster.connection.now()).toISOString()
}
