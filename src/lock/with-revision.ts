import { randomUUID } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { isStoppable } from '../history/abort-target.ts'
import { displacedRollouts } from '../history/displaced.ts'
import { describeRun } from '../history/outdated-run.ts'
import type { RevisionDraft } from '../history/revision-draft.ts'
import { messageOf } from '../model/problem.ts'
import type { History } from '../model/revision.ts'
import { forClosing, warn, type Session } from '../session/session.ts'
import { readIndex } from '../store/record-index.ts'
import { revisionOf, type RecordIndex, type StoredRelease } from '../store/rules/stored-release.ts'
import { planTidying } from '../store/rules/tidying.ts'
import { deleteSecrets, tidyHistory } from '../store/tidy-history.ts'
import { scopeOf } from '../system/signals.ts'
import { awaitAbort } from './abort-request.ts'
import { lockedRevision, markOf } from './lock-state.ts'
import { holderOf, Lock, lockTiming, systemClock } from './lock.ts'
import { SecretStorage, stateOf } from './secret-storage.ts'

/** A revision that this run holds. It is the only way to the lock from outside this folder. */
export class OpenRevision {
  draft: RevisionDraft
  /** The revisions before it. */
  earlier: History
  readonly #session: Session
  readonly #stored: StoredRelease
  readonly #lock: Lock
  readonly #storage: SecretStorage
  /** Ends when it is too late for `abort`. */
  readonly #listening = scopeOf()
  #isDropped = false
  #isCalledOff = false

  constructor(session: Session, stored: StoredRelease, draft: RevisionDraft, lock: Lock, storage: SecretStorage) {
    this.#session = session
    this.#stored = stored
    this.#lock = lock
    this.#storage = storage
    this.draft = draft
    this.earlier = stored.history.filter(({ number }) => number < draft.number)
    this.#announce()
  }

  /** As last listed, which was under the lock. */
  get index(): RecordIndex {
    return this.#storage.index
  }

  get isHeld(): boolean {
    return this.#lock.isHeld
  }

  /** A session whose writes stop with the lock, and those of a deploy also when `abort` asks for it. */
  guard(session: Session): Session {
    const { signal, abort } = scopeOf(session.cluster.signal, this.#lock.lost)
    if (isStoppable(this.draft.revision))
      awaitAbort(session, this.draft.number, this.#lock.holder, this.#listening.signal).then(abort, () => undefined)
    return { ...session, cluster: session.cluster.with({ signal, mayWrite: (limit) => this.#lock.mayWrite(limit) }) }
  }

  /** Asks once. Without an answer, the heartbeat still holds back every write. */
  async whyLost(): Promise<Error | undefined> {
    if (this.isHeld) await this.#lock.check(true).catch(() => undefined)
    return this.#lock.lost.reason as Error | undefined
  }

  save(): Promise<void> {
    return this.#lock.save(this.draft.revision)
  }

  /** Stores the draft once `finish` has completed it, unless another revision has come. `isLast` releases the lock too. */
  async commit(finish: () => void, isLast: boolean): Promise<void> {
    this.#listening.abort()
    // The request leaves first, and is answered while the manifest is written.
    await Promise.all([this.#lock.check(), setImmediate().then(finish)])
    await (isLast ? this.#lock.release(this.draft.revision) : this.save())
  }

  /** Closes this revision as it stands, and holds the next instead. */
  async handOver(next: RevisionDraft): Promise<void> {
    this.#listening.abort()
    const { revision } = this.draft
    await this.#lock.handOver(revision, next.revision)
    this.earlier = [...this.earlier, { ...revision, uid: '' }]
    this.draft = next
    this.#announce()
  }

  /** Deletes the record, as if the run had never begun. */
  async discard(): Promise<void> {
    this.#isCalledOff = true
    await this.#drop()
  }

  /** Deletes the earlier records and the holds, and this record unless it has to list what was kept. */
  async dropHistory(withNamespace: boolean): Promise<void> {
    const closing = forClosing(this.#session)
    const { records, attachments, holds } = await this.#index(closing)
    const earlier = records.filter((record) => revisionOf(record) < this.draft.number)
    await deleteSecrets(withNamespace ? closing : this.guard(closing), [...earlier, ...attachments, ...holds])
    if (withNamespace || this.draft.inventory.size === 0) return this.#drop()
    this.draft.markUninstalled()
    await this.#lock.release(this.draft.revision)
    this.#isDropped = true
  }

  /** Stores the draft as it stands, and lets the next run in. */
  async close(): Promise<void> {
    this.#listening.abort()
    if (!this.#isCalledOff) this.#announceDisplaced()
    try {
      if (this.#lock.lost.aborted || this.#isDropped) return
      if (this.isHeld) await this.#lock.release(this.draft.revision)
      // Tidying needs no lock: it touches only older records, and a run that comes meanwhile would do the same.
      const closing = forClosing(this.#session)
      const stored = {
        history: this.#stored.history.filter(({ number }) => !this.#wasHeld(number)),
        index: await this.#index(closing)
      }
      const latest = { ...this.draft.revision, parts: this.#storage.parts }
      await tidyHistory(closing, planTidying(stored, latest, closing.settings.historyMax))
    } catch (error) {
      warn(
        this.#session,
        `Revision ${this.draft.number} could not be closed, and the next run will take it over: ${messageOf(error)}`
      )
    } finally {
      this.#lock.stop()
    }
  }

  async #drop(): Promise<void> {
    this.#isDropped = true
    await this.#lock.discard()
  }

  /** What was read of such a record is out of date. */
  #wasHeld(number: number): boolean {
    return this.#storage.index.records.some(
      (record) => revisionOf(record) === number && holderOf(markOf(record)) === this.#lock.holder
    )
  }

  async #index({ cluster, release }: Session): Promise<RecordIndex> {
    return this.#storage.hasAttachments ? readIndex(cluster, release) : this.#storage.index
  }

  #announce(): void {
    const { number, status, data } = this.draft
    const held = { revision: number, holder: this.#lock.holder, commit: data.run.commit }
    const isUninstall = data.intent?.command === 'uninstall'
    this.#session.tell({ type: 'locked', ...held, wasDeployed: status === 'deployed', isUninstall })
  }

  #announceDisplaced(): void {
    for (const { number, run, isAborted, description } of displacedRollouts(this.earlier, this.draft.revision)) {
      const origin = [run?.commit && `commit ${run.commit.slice(0, 7)}`, describeRun(run)]
        .filter(Boolean)
        .join(', from ')
      if (!isAborted)
        warn(this.#session, `The paused rollout of revision ${number} (${origin}) has ended. ${description}.`)
      // A command line has left nothing on GitHub.
      if (run?.url)
        this.#session.tell({ type: 'displaced', revision: number, commit: run.commit, isAborted, description })
    }
  }
}

/**
 * Holds the release while `work` runs, and closes the revision whatever happens. The draft is of the next revision, or
 * of the latest where that is taken up again. Undefined if the release has changed since it was read, or if `isBarred`,
 * which is asked under the lock, says so.
 */
export async function withRevision<T>(
  session: Session,
  stored: StoredRelease,
  draft: RevisionDraft,
  work: (open: OpenRevision) => Promise<T>,
  isBarred: (index: RecordIndex) => boolean = () => false
): Promise<T | undefined> {
  const latest = stored.history.at(-1)
  const base = latest && stateOf(latest.secret.metadata)
  const storage = new SecretStorage(session, stored)
  const lock = new Lock(storage, systemClock, randomUUID())
  session.cluster.signal.throwIfAborted()
  const isClaim = base?.number === draft.number
  if (!(await (isClaim ? lock.claim(base) : lock.take(draft.revision, base)))) return undefined
  if (isBarred(storage.index)) return (isClaim ? lock.release() : lock.discard()).then(() => undefined)
  const open = new OpenRevision(session, stored, draft, lock, storage)
  try {
    // Whoever held it may be alive, as in a job's container, which a cancel does not reach. Its next heartbeat stops it.
    if (lockedRevision(stored)) await systemClock.sleep(lockTiming.renewMs + 2000, session.cluster.signal)
    return await work(open)
  } finally {
    await open.close()
  }
}
