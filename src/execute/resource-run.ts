import { jobEnd } from '../health/job.ts'
import { addressOf } from '../kube/address.ts'
import { valueAt } from '../model/field-path.ts'
import { displayName, keyOf } from '../model/identity.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import type { Fields, KubeObject } from '../model/object.ts'
import { allConfigUsesOf } from '../model/pod-spec.ts'
import type { State } from '../model/run-report.ts'
import { usesConfigHash } from '../plan/body.ts'
import { hashUse, missing, recordedHashes, useName } from '../plan/config-hash.ts'
import { fingerprintOf } from '../plan/diff.ts'
import { isTask } from '../plan/jobs.ts'
import type { ResourceChange } from '../plan/snapshot.ts'
import type { PendingChanges } from '../preflight/dry-run.ts'
import { LiveState } from '../preflight/live-state.ts'
import { nodePortHolder } from '../preflight/node-ports.ts'
import type { PlanContext } from '../preflight/plan-context.ts'
import { readConfig, resolveInputs, type DependencyLookup } from '../preflight/resolved-inputs.ts'
import { ResourcePlanner } from '../preflight/resource-planner.ts'
import { note, warn, type Session } from '../session/session.ts'
import type { Lock } from '../store/lock.ts'
import type { RevisionDraft } from '../store/revision-draft.ts'
import { isTtlWithheld, outlastEarlierRuns, restoreTtl, withoutTtl } from './job-keeper.ts'
import { ReadinessTracker } from './readiness-tracker.ts'
import type { Watches } from './watches.ts'
import { write } from './writer.ts'

/** What all the objects of one rollout share. */
export interface ExecutionContext {
  session: Session
  planContext: PlanContext
  lookup: DependencyLookup
  watches: Watches
  draft: RevisionDraft
  /** Absent in a run that changes nothing. */
  lock?: Lock
  /** Aborted when nothing new may start. */
  stopped: AbortSignal
}

/** One object's way through a rollout: examined again if need be, written, and waited for. */
export class ResourceRun {
  readonly isAwaited: boolean
  change: ResourceChange
  /** As last seen. Undefined until its turn has come. */
  object?: KubeObject
  tracker?: ReadinessTracker
  state: State = 'skipped'
  /** What it is busy with before it has a tracker. */
  activity?: string
  readonly #context: ExecutionContext

  constructor(context: ExecutionContext, change: ResourceChange, isAwaited: boolean) {
    this.#context = context
    this.change = change
    this.isAwaited = isAwaited
  }

  get subject(): string {
    return displayName(this.change.resource.id, this.#context.session.release)
  }

  get latest(): KubeObject | undefined {
    return this.tracker?.object ?? this.object
  }

  /** Opens watches ahead of the write, so that the verdict need not wait for them. */
  prepare(): void {
    const { resource, action, body } = this.change
    if (!this.isAwaited || !isWorkload(resource.id) || isKind(resource.id, Kind.cronJob)) return
    if (action !== 'none') this.#context.watches.watch(addressOf(resource), body)
    const hasPods = valueAt(body, 'spec', 'replicas') !== 0 && !(action === 'none' && isTask(resource))
    if (hasPods) this.#context.watches.watchPods(resource.id.namespace, isKind(resource.id, Kind.deployment))
  }

  /** `hasWaited` says that time has passed since the plan, in which the object may have changed. */
  async write(hasWaited: boolean): Promise<void> {
    const { session, watches, draft, planContext, lock } = this.#context
    if (lock) await this.#reconsider(hasWaited)
    const { change } = this
    const { resource, action } = change
    if (action === 'none') this.object = change.result
    else {
      if (isTask(resource) && action !== 'tag') {
        this.activity = 'waiting for its earlier run to end'
        await outlastEarlierRuns(session, watches, change, draft.inventory.values())
      }
      this.#context.stopped.throwIfAborted()
      this.state = 'pending'
      this.activity = 'being written'
      if (change.outcome === 'created') draft.update(resource.key, { createdIn: lock?.number })
      const findPortHolder = (port: number): Promise<KubeObject | undefined> =>
        nodePortHolder(port, { ...planContext, state: new LiveState(session) })
      const body = change.jobHash !== undefined && this.isAwaited ? withoutTtl(change.body) : change.body
      this.object = await write({ session, watches, findPortHolder }, change, body)
      if (change.outcome !== 'unchanged')
        session.tell({ type: 'changed', subject: this.subject, change: change.outcome, text: this.#reasons() })
      for (const edit of change.overwrites) warn(session, `${this.subject}: overwrote a manual edit of ${edit}.`)
    }
    this.activity = undefined
    this.state = 'applied'
    draft.record(change)
    const isStored = this.object?.metadata.resourceVersion !== undefined
    draft.update(resource.key, {
      hash: change.hash,
      fingerprint: isStored && this.object ? fingerprintOf(this.object) : undefined
    })
    if (change.restartedBy.length > 0) draft.update(resource.key, { configSeen: undefined })
    if (!this.isAwaited || action === 'none') this.recordJob()
  }

  async waitUntilReady(): Promise<boolean> {
    const { session, watches, lock, stopped } = this.#context
    const { resource, action, outcome } = this.change
    // A Job that its TTL has removed is known from the history alone.
    if (!this.object?.metadata.resourceVersion) return true
    const isFresh = action !== 'none' && outcome !== 'unchanged'
    this.tracker ??= new ReadinessTracker(
      { session, watches, resource, isFresh, mayRepair: lock !== undefined },
      this.object
    )
    const wasReady = this.state === 'ready'
    this.state = 'pending'
    const isReady = await this.tracker.wait(stopped)
    this.state = isReady ? 'ready' : 'failed'
    this.recordJob()
    if (!isReady || wasReady) return isReady
    if (this.tracker.verdict.note) note(session, `${this.subject}: ${this.tracker.verdict.note}`)
    if (lock) await Promise.all([this.releaseTtl(session), this.#noteLateConfig()])
    return true
  }

  recordJob(): void {
    const { jobHash: hash, resource } = this.change
    const job = this.latest
    if (hash === undefined || !job?.metadata.resourceVersion) return
    const state = jobEnd(job) ?? (this.isAwaited && this.state !== 'ready' ? 'failed' : 'started')
    this.#context.draft.update(resource.key, {
      job: { hash, state, uid: job.metadata.uid, status: job.status as Fields | undefined }
    })
  }

  async releaseTtl(session: Session): Promise<void> {
    const { draft, lock } = this.#context
    if (!lock || !this.latest || !isTtlWithheld(this.change, this.latest)) return
    await lock.save(draft.revision)
    await restoreTtl(session, this.change, this.latest)
  }

  #reasons(): string | undefined {
    const { restartedBy, isAdopted } = this.change
    return restartedBy.length > 0
      ? `restarts because ${restartedBy.join(' and ')} changed`
      : isAdopted
        ? 'adopted'
        : undefined
  }

  async #reconsider(hasWaited: boolean): Promise<void> {
    const { session, lookup, planContext, watches } = this.#context
    const { resource, live, action, isProvisional, isAutoscaled } = this.change
    const isFixed =
      action !== 'await' &&
      (resource.directives.mode === 'external' || (resource.directives.mode === 'create-only' && !isProvisional))
    if (isFixed) return
    const planner = new ResourcePlanner({ ...planContext, session })
    const inputs = await resolveInputs(resource, lookup)
    const mayDiffer =
      usesConfigHash(resource) && [...inputs.config.values()].some(({ before, after }) => before !== after)
    const differs =
      mayDiffer &&
      planner.bodyFor(resource, action === 'create' ? undefined : live, inputs, isAutoscaled).hash !== this.change.hash
    if (!isProvisional && !differs && !(hasWaited && action !== 'none')) return

    const address = addressOf(resource)
    let current = await session.cluster.get(address)
    if (!current && action === 'await') {
      this.activity = 'waiting for it to exist'
      current = await watches.until(
        () => watches.watch(address, undefined).objects.get(address.name),
        this.#context.stopped
      )
    }
    // Whatever was still to come has come. The write itself waits out what lags.
    const pendingChanges: PendingChanges = {
      isNamespaceComing: false,
      isCrdChanging: false,
      usesSomethingNew: true,
      freesNodePort: () => Promise.resolve(true)
    }
    this.change = await planner.examine({ ...resource, isServed: true }, current, inputs, pendingChanges)
  }

  /** Pods that needed a missing Secret started with the one that came, which is then no reason to restart them. */
  async #noteLateConfig(): Promise<void> {
    const { session, draft, planContext } = this.#context
    const { resource, body, action } = this.change
    const recorded = recordedHashes(body, planContext.hashKey)
    const late = allConfigUsesOf(body).filter((use) => !use.optional && recorded[useName(use)] === missing)
    if (late.length === 0 || (action === 'none' && draft.inventory.get(keyOf(resource.id))?.configSeen)) return
    const state = new LiveState(session)
    const seen = await Promise.all(
      late.map(
        async (use) => [useName(use), hashUse(use, await readConfig(state, use.source), planContext.hashKey)] as const
      )
    )
    draft.update(resource.key, { configSeen: Object.fromEntries(seen) })
  }
}
