import { withSpec } from '../changes/body.ts'
import type { ResourceChange } from '../changes/change.ts'
import { ttlOf } from '../changes/jobs.ts'
import { jobEnd } from '../health/job.ts'
import { addressOf } from '../kube/address.ts'
import { hasStatus, ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { textAt, valueAt } from '../model/field-path.ts'
import { displayName } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, isFields, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { messageOf } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { InventoryEntry } from '../model/revision.ts'
import type { JobOutput } from '../model/run-report.ts'
import { note, warn, type Session } from '../session/session.ts'
import type { ExecutionContext } from './context.ts'
import { ReadinessTracker } from './readiness-tracker.ts'
import type { ResourceRun } from './resource-run.ts'
import type { Watches } from './watches.ts'

/**
 * A Job that is waited for gets its TTL only once its result is stored. Otherwise it could finish and vanish
 * during a network fault or after a kill, and the next deploy would run it again.
 */
export function withoutTtl(job: KubeObject): KubeObject {
  return withSpec(job, { ttlSecondsAfterFinished: undefined })
}

export async function restoreTtl(
  { session, store }: ExecutionContext,
  { change, latest: job }: ResourceRun
): Promise<void> {
  const ttlSecondsAfterFinished = ttlOf(change.body)
  if (ttlSecondsAfterFinished === undefined || !job?.metadata.resourceVersion || ttlOf(job) !== undefined) return
  // A run that holds no lock cannot store a result, and can only rely on one that is stored.
  if (store) await store.save()
  else if (!change.isResultStored) return
  const patch = { metadata: { uid: job.metadata.uid }, spec: { ttlSecondsAfterFinished } }
  await session.cluster.patch(addressOf(change.resource), patch).catch(ignoring(404, 409, 422))
}

export async function stopAbandonedJob(context: ExecutionContext, run: ResourceRun): Promise<void> {
  run.wasStopped = run.latest !== undefined && (await stopJob(context.session, run.change.resource, run.latest))
  if (run.wasStopped) run.recordJob(context)
}

/** Two runs of one migration must never overlap. One whose pods cannot start, or have ended, is not running. */
export async function waitForEarlierJob(
  session: Session,
  watches: Watches,
  change: ResourceChange,
  inventory: Iterable<InventoryEntry>
): Promise<void> {
  const { resource, live } = change
  const namesakes = [...inventory].filter(
    (entry) =>
      entry.generateName === resource.declaredName &&
      entry.namespace === resource.id.namespace &&
      entry.name !== resource.id.name &&
      entry.job?.state !== 'complete'
  )
  const earlier = await Promise.all(
    namesakes
      .filter((entry) => isKind(entry, Kind.job))
      .map(({ namespace, name }) => session.cluster.get({ type: knownTypes.job, namespace, name }))
  )
  for (const job of [live, ...earlier]) {
    if (!job || !isKind(job, Kind.job) || jobEnd(job)) continue
    if (valueAt(job, 'spec', 'suspend') === true) continue
    const old: Resource = { ...resource, id: { ...resource.id, name: job.metadata.name } }
    const tracker = new ReadinessTracker({ session, watches, resource: old, isFresh: false, mayRepair: false }, job)
    note(session, `${tracker.subject} from an earlier deploy has not ended. Waiting for it first.`)
    const isBlocked = (): boolean =>
      tracker.verdict.causes.some(({ key }) => !key.startsWith('running/')) && !tracker.hasRunningPod
    await watches.until(() => (tracker.look() !== 'pending' || isBlocked() ? true : undefined), session.cluster.signal)
    await tracker.logs?.close()
    if (job !== live && !jobEnd(tracker.object)) await stopJob(session, old, tracker.object)
  }
}

/** Suspending ends its pods but keeps the Job to look at. */
async function stopJob(session: Session, resource: Resource, job: KubeObject): Promise<boolean> {
  const patch = {
    metadata: { uid: job.metadata.uid, annotations: { [Annotation.stopped]: 'true' } },
    spec: { suspend: true }
  }
  try {
    await session.cluster.patch(addressOf(resource), patch)
    return true
  } catch (error) {
    if (!hasStatus(error, 404))
      warn(
        session,
        `${displayName(resource.id, session.release)} could not be stopped, and may still run: ${messageOf(error)}`
      )
    return false
  }
}

export function jobOutput(job: KubeObject, wasStopped: boolean): JobOutput {
  const isStopped = wasStopped || annotationOf(job, Annotation.stopped) !== undefined
  const unfinished = valueAt(job, 'spec', 'suspend') === true ? 'suspended' : 'running'
  return {
    name: job.metadata.name,
    uid: job.metadata.uid,
    state: jobEnd(job) ?? (isStopped ? 'stopped' : unfinished),
    startTime: textAt(job, 'status', 'startTime'),
    completionTime: textAt(job, 'status', 'completionTime'),
    status: isFields(job.status) ? job.status : {}
  }
}
