import { assess } from '../health/assess.ts'
import { exceptOldTrouble } from '../health/custom-resource.ts'
import { isAtWork } from '../health/pods.ts'
import { VerdictTimer, type Judgement } from '../health/verdict-timer.ts'
import { failed, GracePeriod, pending, type Cause, type HealthContext, type Verdict } from '../health/verdict.ts'
import { addressOf } from '../kube/address.ts'
import type { Address } from '../kube/cluster.ts'
import { displayName } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isLeaving, type KubeObject } from '../model/object.ts'
import { isScaledToZero, type Pod } from '../model/pod-spec.ts'
import type { Resource } from '../model/resource.ts'
import { formatDuration } from '../model/wording.ts'
import type { ReleaseAccess } from '../session/session.ts'
import { isHeld } from '../workloads/held-deployment.ts'
import { JobLogs } from './job-logs.ts'
import { hideSecretsOf } from './pod-secrets.ts'
import type { Watches } from './watches.ts'

export interface Tracked {
  access: ReleaseAccess
  watches: Watches
  resource: Resource
  /** Whether this run changed the object. */
  isFresh: boolean
  /** For a Job that is removed afterwards. */
  showsAllLogs?: boolean
  /** The object before the run, where trouble that it had then is no failure of the run's. */
  before?: KubeObject
}

const unread = pending('its pods or events have not been read yet')

/** Keeps one object under watch, and says when it is ready or cannot be. */
export class ReadinessTracker {
  readonly subject: string
  readonly logs?: JobLogs
  object: KubeObject
  verdict: Verdict = unread
  judgement: Judgement = { state: 'pending', isSettling: false }
  /** An object that is ready as it was read needs no watch. */
  isWatched = false
  /** Whether it has kept the run waiting for more than its controller's first look. */
  hasWaited = false
  /** See HealthContext. */
  withStatus?: string
  readonly #tracked: Tracked
  readonly #address: Address
  readonly #timer = new VerdictTimer()
  #isGone = false
  #isGivenUp = false
  #told = ''

  constructor(tracked: Tracked, object: KubeObject) {
    this.#tracked = tracked
    this.#address = addressOf(tracked.resource)
    this.object = object
    this.subject = displayName(tracked.resource.id, tracked.access.release)
    if (isKind(object, Kind.job, Kind.pod) && (isKind(object, Kind.job) || tracked.resource.directives.runsAlways)) {
      this.logs = new JobLogs(tracked.access, tracked.watches, this.subject, tracked.showsAllLogs ?? false)
    }
  }

  get progress(): string {
    const { summary, hold, causes } = this.verdict
    if (this.judgement.isSettling) return `${summary}; watching it for ${formatDuration(hold?.ms ?? 0)}`
    const trouble = causes.find(({ isRunning, hasFailedProbe }) => !isRunning || hasFailedProbe)
    return trouble ? `${summary}. ${trouble.text}` : summary
  }

  get context(): HealthContext {
    return this.#tracked.watches.healthContext(this.#tracked.isFresh)
  }

  get pods(): Pod[] {
    const { context, object } = this
    if (isKind(object, Kind.pod)) return [object]
    const owners = isKind(object, Kind.deployment) ? (context.replicaSetsOf(object) ?? []) : [object]
    return owners.flatMap((owner) => context.podsOf(owner) ?? [])
  }

  get isInTrouble(): boolean {
    return this.verdict.causes.some(({ graceMs }) => graceMs < Infinity)
  }

  get hasRunningPod(): boolean {
    return this.pods.some((pod) => isAtWork(pod) && !isLeaving(pod))
  }

  /** Resolves once the object is ready, has failed, or (with `failFast`) is hopeless. */
  async wait(signal: AbortSignal, failFast: boolean): Promise<boolean> {
    const { access, watches } = this.#tracked
    const isReady = await watches.until(() => {
      const state = this.look()
      if (state === 'ready' || state === 'failed' || (state === 'hopeless' && failFast)) return state === 'ready'
      this.hasWaited ||= this.verdict !== unread && !isScaledToZero(this.object)
      if (this.verdict !== unread && this.progress !== this.#told) void this.#tellProgress()
      return undefined
    }, signal)
    await this.logs?.close()
    if (this.#told !== '' || !isReady)
      access.tell({ type: 'settled', subject: this.subject, isReady, text: this.verdict.summary })
    this.#told = ''
    return isReady
  }

  /** For an object that was read or written again. */
  see(object: KubeObject | undefined): void {
    this.#isGone = !object || isLeaving(object)
    this.object = object ?? this.object
  }

  /** Ends the tracking with a failure that was found elsewhere. */
  giveUp(cause: Cause | undefined): void {
    this.verdict = failed('failed', [...(cause ? [cause] : []), ...this.verdict.causes])
    this.judgement = { state: 'failed', isSettling: false }
    this.#isGivenUp = true
  }

  look(): Judgement['state'] {
    if (this.#isGivenUp) return 'failed'
    const { watches, resource, isFresh, before } = this.#tracked
    const { object, isGone } =
      this.isWatched && !this.#isGone
        ? watches.latest(this.#address, this.object)
        : { object: this.object, isGone: this.#isGone }
    const context = Object.assign(watches.healthContext(isFresh), {
      declared: resource.object,
      withStatus: this.withStatus
    })
    this.object = object
    this.verdict = assess(object, resource.directives, context)
    if (before) this.verdict = exceptOldTrouble(this.verdict, assess(before, resource.directives, context))
    const denial = this.isWatched ? watches.watch(this.#address, object).denial : undefined
    const hasEnded = this.logs && this.verdict.state !== 'pending'
    if ((isGone && !hasEnded) || (denial && this.verdict.state === 'pending')) {
      const text = denial ?? 'Someone deleted it, or removed its tags, during the deploy'
      this.verdict = failed(denial ? 'cannot be read' : 'deleted', [{ key: 'gone', text, graceMs: GracePeriod.none }])
    } else if (!context.isComplete && !hasEnded) this.verdict = unread
    this.judgement = this.#timer.consider(this.verdict, performance.now())

    if (this.logs && (this.isWatched || isFresh)) this.logs.follow(this.pods)

    if ((this.judgement.state !== 'ready' || isHeld(object)) && !this.isWatched) {
      this.isWatched = true
      watches.watch(this.#address, object)
    }
    return this.judgement.state
  }

  /** A cause can quote a probe's answer or a termination message. */
  async #tellProgress(): Promise<void> {
    const { access } = this.#tracked
    const text = (this.#told = this.progress)
    const named = new Set(this.verdict.causes.map(({ pod }) => pod))
    const pods = named.size > 0 ? this.pods.filter(({ metadata }) => named.has(metadata.name)) : []
    const isSafe = pods.length === 0 || (await hideSecretsOf(access.cluster, pods))
    if (this.#told === text)
      access.tell({ type: 'waiting', subject: this.subject, text: isSafe ? text : this.verdict.summary })
  }
}
