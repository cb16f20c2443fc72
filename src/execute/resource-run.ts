import type { ResourceChange } from '../changes/change.ts'
import { hashUse, missing, recordedHashes, useName } from '../changes/config-hash.ts'
import { fingerprintOf } from '../changes/diff.ts'
import { isTask } from '../changes/jobs.ts'
import { jobEnd } from '../health/job.ts'
import type { RevisionDraft } from '../history/revision-draft.ts'
import { addressOf, configAddress } from '../kube/address.ts'
import type { Cluster } from '../kube/cluster.ts'
import { displayName, keyOf, type ReleaseId } from '../model/identity.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import type { Fields, KubeObject } from '../model/object.ts'
import { allConfigUsesOf, isScaledToZero } from '../model/pod-spec.ts'
import { UserError } from '../model/problem.ts'
import type { State } from '../model/run-report.ts'
import type { Operation } from '../plan/operation.ts'
import { withConfigCopies } from '../rollout/rules/copies.ts'
import { isSteered } from '../rollout/rules/traffic.ts'
import { note, warn } from '../session/session.ts'
import { Interruption, scopeOf } from '../system/signals.ts'
import { NotReady, type ExecutionContext } from './context.ts'
import { waitForEarlierJob, withoutTtl } from './jobs.ts'
import { ReadinessTracker } from './readiness-tracker.ts'
import { objectWithStatus } from './status-evidence.ts'
import type { Watches } from './watches.ts'
import { write } from './writer.ts'

type ApplyOperation = Extract<Operation, { type: 'apply' }>

/** One object's way through a plan: planned again if need be, written, and waited for. */
export class ResourceRun {
  readonly isAwaited: boolean
  readonly subject: string
  change: ResourceChange
  /** As last seen. Undefined until its turn has come. */
  object?: KubeObject
  tracker?: ReadinessTracker
  state: State = 'skipped'
  /** What it is busy with before it has a tracker. */
  activity?: string
  wasStopped = false
  /** Whether it kept the run waiting before it had a tracker. */
  hasWaited = false
  /** Aborted when the latest wait for its readiness ends. */
  waiting?: AbortSignal

  constructor(release: ReleaseId, change: ResourceChange, isAwaited: boolean) {
    this.change = change
    this.isAwaited = isAwaited
    this.subject = displayName(change.resource.id, release)
  }

  get latest(): KubeObject | undefined {
    return this.tracker?.object ?? this.object
  }

  /** Opens watches ahead of the write, so that the verdict need not wait for them. */
  prepare(watches: Watches): void {
    const { resource, action, body } = this.change
    if (!this.isAwaited || !isWorkload(resource.id) || isKind(resource.id, Kind.cronJob)) return
    if (action !== 'none') watches.watch(addressOf(resource), body)
    if (!isScaledToZero(body) && !(action === 'none' && isTask(resource)))
      watches.watchPods(resource.id.namespace, isKind(resource.id, Kind.deployment))
  }

  async apply(context: ExecutionContext, operation: ApplyOperation): Promise<void> {
    const { store } = context
    try {
      if (!this.change.isSkipped) await this.#replan(context, operation)
      this.object =
        this.change.action === 'none' ? this.change.result : await this.#write(context, operation.configNames)
    } catch (error) {
      if (error instanceof Interruption) throw error
      // Nothing was changed by a write that the server refused.
      this.change = { ...this.change, outcome: 'unchanged', restartedBy: [], overwrites: [] }
      this.state = 'failed'
      throw error
    }
    const { change, object } = this
    this.tracker?.see(object)
    this.activity = undefined
    this.state = 'applied'
    if (!store || change.isSkipped) return
    store.draft.record(change)
    store.draft.update(change.resource.id, {
      hash: change.hash,
      fingerprint: isStored(object) ? fingerprintOf(object) : undefined,
      ...(change.restartedBy.length > 0 && { configSeen: undefined })
    })
    if (!this.isAwaited || change.action === 'none') this.recordJob(context)
  }

  async waitUntilReady(context: ExecutionContext): Promise<void> {
    const { session, watches, store, stopped } = context
    const { resource, action, outcome, isEstablished, live } = this.change
    if (!isStored(this.object)) return
    const isFresh = action !== 'none' && outcome !== 'unchanged'
    const before = isEstablished && !isFresh ? live : undefined
    const showsAllLogs = session.settings.command === 'run'
    this.tracker ??= new ReadinessTracker(
      { access: session, watches, resource, isFresh, before, showsAllLogs },
      this.object
    )
    const wasReady = this.state === 'ready'
    this.state = 'pending'
    const { signal, abort } = scopeOf()
    this.waiting = signal
    let isReady = await this.tracker.wait(stopped, session.settings.failFast).finally(abort)
    if (isReady && this.tracker.verdict.lacksStatus && !isEstablished) {
      this.tracker.withStatus = await objectWithStatus(session, this.change, this.tracker.object)
      if (this.tracker.withStatus) isReady = await this.tracker.wait(stopped, session.settings.failFast)
    }
    this.state = isReady ? 'ready' : 'failed'
    this.recordJob(context)
    if (!isReady) throw new NotReady()
    if (wasReady) return
    const { verdict } = this.tracker
    if (verdict.note) note(session, `${this.subject}: ${verdict.note}`)
    if (verdict.warning) warn(session, `${this.subject}: ${verdict.warning}`)
    if (store) await this.#noteLateConfig(session.cluster, store.draft)
  }

  recordJob({ store }: ExecutionContext): void {
    const { jobHash: hash, resource } = this.change
    const job = this.latest
    if (hash === undefined || !isStored(job)) return
    const state = jobEnd(job) ?? (this.isAwaited && this.state !== 'ready' ? 'failed' : 'started')
    store?.draft.update(resource.id, {
      job: { hash, state, uid: job.metadata.uid, status: job.status as Fields | undefined }
    })
  }

  async #replan(
    { session, watches, replanner, runs, stopped }: ExecutionContext,
    { mayBeOutdated, mayBecome }: ApplyOperation
  ): Promise<void> {
    const address = addressOf(this.change.resource)
    if (this.change.action === 'await') {
      this.activity = 'waiting for it to exist'
      this.hasWaited = true
      await watches.until(() => watches.watch(address, undefined).objects.get(address.name), stopped)
    }
    const latest = (key: string): KubeObject | undefined => runs.get(key)?.latest ?? runs.get(key)?.change.result
    const planned = this.change
    const decided = await replanner(planned, { cluster: session.cluster, mayBeOutdated, latest })
    if (!mayBecome.includes(decided.action))
      throw new UserError(
        `It now needs a ${decided.action}, which the approved plan did not have. Plan again, and approve the new plan.`
      )
    this.change = decided
    // Taking a rollout's own steering back is no change to the release, and an object that this run made stays new.
    if (isSteered(this.change.live) || this.object) this.change = { ...this.change, outcome: planned.outcome }
  }

  async #write(context: ExecutionContext, configNames?: Record<string, string>): Promise<KubeObject> {
    const { session, watches, store, stopped } = context
    const { change, subject } = this
    const { resource, action, outcome } = change
    if (isTask(resource) && action !== 'tag') await waitForEarlierJob(context, this, change.live)
    stopped.throwIfAborted()
    this.state = 'pending'
    this.activity = 'being written'
    this.hasWaited ||= change.live !== undefined && (action === 'replace' || action === 'create')
    if (outcome === 'created') store?.draft.update(resource.id, { createdIn: store.draft.number })
    const onNoAnswer = (): void =>
      store?.draft.update(resource.id, { unansweredAt: new Date(session.cluster.connection.now()).toISOString() })
    const sent = configNames && isWorkload(change.body) ? withConfigCopies(change.body, configNames) : change.body
    const body = change.jobHash !== undefined && this.isAwaited ? withoutTtl(sent) : sent
    const object = await write({ ...session, cluster: session.cluster.with({ onNoAnswer }) }, watches, change, body)
    if (outcome !== 'unchanged') session.tell({ type: 'changed', subject, change: outcome, text: this.#reasons() })
    for (const edit of change.overwrites) warn(session, `${subject}: overwrote a manual edit of ${edit}.`)
    return object
  }

  #reasons(): string | undefined {
    const { restartedBy, isAdopted } = this.change
    if (restartedBy.length > 0) return `restarts because ${restartedBy.join(' and ')} changed`
    return isAdopted ? 'adopted' : undefined
  }

  /** Pods that needed a missing Secret started with the one that came, which is then no reason to restart them. */
  async #noteLateConfig(cluster: Cluster, draft: RevisionDraft): Promise<void> {
    const { resource, body, action } = this.change
    const { hashKey } = draft.data
    const recorded = recordedHashes(body, hashKey)
    const late = allConfigUsesOf(body).filter((use) => !use.optional && recorded[useName(use)] === missing)
    if (late.length === 0 || (action === 'none' && draft.inventory.get(keyOf(resource.id))?.configSeen)) return
    const hashes = late.map(
      async (use) => [useName(use), hashUse(use, await cluster.get(configAddress(use.source)), hashKey)] as const
    )
    draft.update(resource.id, { configSeen: Object.fromEntries(await Promise.all(hashes)) })
  }
}

/** False for a Job that its TTL has removed, and that is known from the history alone. */
function isStored(object: KubeObject | undefined): object is KubeObject {
  return object?.metadata.resourceVersion !== undefined
}
