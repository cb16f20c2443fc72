import type { ResourceChange } from '../changes/change.ts'
import { isTask } from '../changes/rerun-job.ts'
import { jobEnd } from '../health/job.ts'
import type { RevisionDraft } from '../history/revision-draft.ts'
import { addressOf } from '../kube/address.ts'
import { displayName, type ReleaseId } from '../model/identity.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import type { Fields, KubeObject } from '../model/object.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import type { State } from '../model/run-report.ts'
import type { ReadinessTracker } from './readiness-tracker.ts'
import type { Watches } from './watches.ts'

/** How far one object has come in a plan. */
export class ResourceRun {
  readonly isAwaited: boolean
  readonly subject: string
  change: ResourceChange
  /** As last seen. Undefined until its turn has come. */
  object?: KubeObject
  /** What a rollout has written in place of the change's body, until that is written. */
  interim?: KubeObject
  /** The change to report, where a rollout's own writes have come between. */
  reported?: ResourceChange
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
    this.reported = change.wasHeld ? change : undefined
    this.isAwaited = isAwaited
    this.subject = displayName(change.resource.id, release)
  }

  get latest(): KubeObject | undefined {
    return this.tracker?.object ?? this.object
  }

  /** For an object that was read or written again. */
  see(object: KubeObject | undefined): void {
    this.object = object
    this.tracker?.see(object)
  }

  noteInterim(body: KubeObject): void {
    this.interim = body
    this.reported ??= this.change
  }

  /** Opens watches ahead of the write, so that the verdict need not wait for them. */
  prepare(watches: Watches): void {
    const { resource, action, body } = this.change
    if (!this.isAwaited || !isWorkload(resource.id) || isKind(resource.id, Kind.cronJob)) return
    if (action !== 'none') watches.watch(addressOf(resource), body)
    if (!isScaledToZero(body) && !(action === 'none' && isTask(resource)))
      watches.watchPods(resource.id.namespace, isKind(resource.id, Kind.deployment))
  }

  recordJob(draft: RevisionDraft | undefined): void {
    const { jobHash: hash, resource } = this.change
    const job = this.latest
    if (hash === undefined || !isStored(job)) return
    const state = jobEnd(job) ?? (this.isAwaited && this.state !== 'ready' ? 'failed' : 'started')
    draft?.update(resource.id, {
      job: { hash, state, uid: job.metadata.uid, status: job.status as Fields | undefined }
    })
  }
}

/** False for a Job that its TTL has removed, and that is known from the history alone. */
export function isStored(object: KubeObject | undefined): object is KubeObject {
  return object?.metadata.resourceVersion !== undefined
}
