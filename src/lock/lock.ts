import type { Revision } from '../model/revision.ts'
import { Interruption, pause, scopeOf, until } from '../system/signals.ts'

export const lockTiming = { renewMs: 5000, silenceMs: 20_000, takeoverMs: 30_000 } as const

export interface Clock {
  now: () => number
  sleep: (ms: number, signal: AbortSignal) => Promise<void>
}

export const systemClock: Clock = { now: () => performance.now(), sleep: pause }

/** What the lock needs to know of one record. */
export interface RecordState {
  number: number
  /** `HOLDER/N` after N writes, and `HOLDER/released` at the end. Helm's records have none. */
  mark?: string
  /** Differs from every other record's, and once this one has changed in a way that a plan depends on. */
  version: string
}

/** Where the lock is kept. */
export interface LockStorage {
  /** Oldest first. `isHeartbeat` asks for one quick attempt. */
  list: (isHeartbeat?: boolean) => Promise<RecordState[]>
  /** Does nothing where the record exists, or where none can be stored. */
  create: (revision: Revision, mark: string) => Promise<unknown>
  /** Writes only while the mark is `from`. A refusal, which may be for that reason or another, is returned. */
  update: (number: number, from: string | undefined, to: string, revision?: Revision) => Promise<Error | undefined>
  /** On the record itself, which tests the mark, or beside a large one, which does not. Returns whether it tested. */
  heartbeat: (number: number, mark: string, mustTest: boolean) => Promise<boolean>
  delete: (number: number) => Promise<void>
}

const released = 'released'

export const holderOf = (mark: string | undefined): string | undefined => mark?.split('/')[0]

export const releasedBy = (holder: string): string => `${holder}/${released}`

export const isHeldMark = (mark: string): boolean => !mark.endsWith(`/${released}`)

const recordOf = (number: number, records: RecordState[]): RecordState | undefined =>
  records.find((record) => record.number === number)

/** The right to write to a release: its newest record, created or claimed by this run and renewed until released. */
export class Lock {
  readonly holder: string
  readonly #storage: LockStorage
  readonly #clock: Clock
  readonly #lost = scopeOf()
  readonly #renewing = scopeOf()
  #number = 0
  #mark?: string
  #renewedAt = 0
  #writes = 0
  #queue: Promise<unknown> = Promise.resolve()

  constructor(storage: LockStorage, clock: Clock, holder: string) {
    this.#storage = storage
    this.#clock = clock
    this.holder = holder
  }

  /** Aborted when another run has taken the release. */
  get lost(): AbortSignal {
    return this.#lost.signal
  }

  get isHeld(): boolean {
    return this.#mark !== undefined && !this.#renewing.signal.aborted
  }

  /** False if the newest record is no longer `base`: then the plan must be made again. */
  async take(revision: Revision, base: RecordState | undefined): Promise<boolean> {
    const asked = this.#clock.now()
    const records = await this.#create(revision)
    if (!this.#isOwn(recordOf(revision.number, records))) return false
    // A record can be created after an uninstall has removed everything that the plan was based on.
    if (records.findLast(({ number }) => number !== revision.number)?.version !== base?.version) {
      await this.#storage.delete(revision.number)
      return false
    }
    this.#hold(revision.number, asked)
    void this.#keepRenewing()
    return true
  }

  /** Claims a record that exists. False if it has changed since it was read, or is no longer the newest. */
  async claim({ number, mark }: RecordState): Promise<boolean> {
    const asked = this.#clock.now()
    const refusal = await this.#storage.update(number, mark, `${this.holder}/0`)
    const records = await this.#storage.list()
    const current = recordOf(number, records)
    if (refusal && current && current.mark === mark) throw refusal
    if (!this.#isOwn(current)) return false
    this.#hold(number, asked)
    if (current !== records.at(-1)) await this.release()
    else void this.#keepRenewing()
    return this.isHeld
  }

  /** Moves on to the next revision, and closes this one as `last`. No other run can come in between. */
  handOver(last: Revision, next: Revision): Promise<void> {
    return this.#enqueue(async () => {
      const asked = this.#clock.now()
      const created = recordOf(next.number, await this.#create(next))
      if (!created)
        throw this.#lose(`revision ${next.number} could not be created, as happens when the namespace is being deleted`)
      if (!this.#isOwn(created)) throw this.#lose(`revision ${next.number} was written meanwhile`)
      const [number, mark] = [this.#number, this.#mark]
      this.#hold(next.number, asked)
      // If this is refused, the record stays pending until the history is next cleaned up.
      await this.#storage.update(number, mark, releasedBy(this.holder), last)
    })
  }

  /** Holds a write back while the heartbeat is overdue: the next run may be about to take over. */
  async mayWrite(signal: AbortSignal): Promise<void> {
    while (this.isHeld && this.#isOverdue()) await this.#clock.sleep(100, signal)
    this.lost.throwIfAborted()
  }

  save(revision: Revision): Promise<void> {
    return this.#enqueue(() => this.#write(`${this.holder}/${++this.#writes}`, revision))
  }

  async release(revision?: Revision): Promise<void> {
    await this.#enqueue(() => this.#write(releasedBy(this.holder), revision))
    this.stop()
  }

  /** Deletes the record. */
  async discard(): Promise<void> {
    this.stop()
    await this.#storage.delete(this.#number)
  }

  /** Ends the heartbeat. A lock that was not released then expires. */
  stop(): void {
    this.#renewing.abort()
  }

  /** Throws if the lock is lost. `helm rollback` ignores the lock, so a later record ends it too. */
  async check(isHeartbeat?: boolean): Promise<RecordState> {
    const number = this.#number
    const records = await this.#storage.list(isHeartbeat)
    const own = recordOf(number, records)
    const later = records.find((record) => record.number > number && !this.#isOwn(record))
    if (isHeartbeat) this.#renewing.signal.throwIfAborted()
    if (!own) throw this.#lose(`the record of revision ${number} was deleted`)
    if (!this.#isOwn(own)) throw this.#lose(`another run took over revision ${number}`)
    if (later) throw this.#lose(`revision ${later.number} was written meanwhile`)
    return own
  }

  /** All records. Only they show who made this one: a conflict may be with our own request, whose response was lost. */
  async #create(revision: Revision): Promise<RecordState[]> {
    await this.#storage.create(revision, `${this.holder}/0`)
    return this.#storage.list()
  }

  #hold(number: number, since: number): void {
    this.#number = number
    this.#mark = `${this.holder}/0`
    this.#renewedAt = since
  }

  #isOwn(record: RecordState | undefined): boolean {
    return holderOf(record?.mark) === this.holder
  }

  #isOverdue(): boolean {
    return this.#clock.now() - this.#renewedAt >= lockTiming.silenceMs
  }

  #lose(why: string): Error {
    this.stop()
    this.#lost.abort(new Interruption('lock-lost', `This run lost the release's lock and stopped writing: ${why}.`))
    return this.lost.reason as Error
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work)
    this.#queue = done.catch(() => undefined)
    return done
  }

  /** Each write names the one before it, so that a delayed request cannot undo a later one. */
  async #write(mark: string, revision: Revision | undefined): Promise<void> {
    for (let refusals = 0; this.#mark !== mark;) {
      const asked = this.#clock.now()
      const refusal = await until(this.#storage.update(this.#number, this.#mark, mark, revision), this.lost)
      if (!refusal) this.#renewedAt = Math.max(asked, this.#renewedAt)
      // Either an earlier attempt did arrive, or the record is no longer ours, or the server refuses the write itself.
      this.#mark = refusal ? (await this.check()).mark : mark
      if (refusal && this.#mark !== mark && ++refusals === 3) throw refusal
    }
  }

  async #keepRenewing(): Promise<void> {
    const { signal } = this.#renewing
    const ignore = (): undefined => undefined
    for (let least = 300; !signal.aborted;) {
      await this.#clock
        .sleep(Math.max(least, this.#renewedAt + lockTiming.renewMs - this.#clock.now()), signal)
        .catch(ignore)
      if (signal.aborted) return
      const asked = this.#clock.now()
      const hasTested = await this.#storage.heartbeat(this.#number, this.#mark ?? '', this.#isOverdue()).catch(ignore)
      // An untested heartbeat counts only if it arrived before any other run could have seen the lock as expired.
      if (hasTested || (hasTested === false && !this.#isOverdue())) this.#renewedAt = Math.max(asked, this.#renewedAt)
      least = hasTested === undefined ? Math.min(least * 2, 2000) : 300
      // Only a lost lock matters here; after any other error the loop tries again.
      await this.check(true).catch(ignore)
    }
  }
}
