import { withSpec } from '../changes/body.ts'
import { ttlOf } from '../changes/rerun-job.ts'
import { jobEnd } from '../health/job.ts'
import { addressOf } from '../kube/address.ts'
import { hasStatus, ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { textAt, valueAt } from '../model/field-path.ts'
import { displayName, idOf } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, isFields, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { messageOf } from '../model/problem.ts'
import type { JobOutput } from '../model/run-report.ts'
import { note, warn, type ReleaseAccess } from '../session/session.ts'
import type { ExecutionContext } from './context.ts'
import { ReadinessTracker } from './readiness-tracker.ts'
import type { ResourceRun } from './resource-run.ts'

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
  run.wasStopped = run.latest !== undefined && (await stopJob(context.session, run.latest))
  if (run.wasStopped) run.recordJob(context.store?.draft)
}

/** Two runs of one migration must never overlap. One whose pods cannot start is not running, and is returned. */
export async function waitForEarlierJob(
  { session, watches }: ExecutionContext,
  run: ResourceRun,
  job: KubeObject | undefined
): Promise<KubeObject | undefined> {
  if (!job || !isKind(job, Kind.job) || jobEnd(job) || valueAt(job, 'spec', 'suspend') === true) return undefined
  const resource = { ...run.change.resource, id: idOf(job) }
  const tracker = new ReadinessTracker({ access: session, watches, resource, isFresh: false }, job)
  run.activity = 'waiting for its earlier run to finish'
  note(session, `${tracker.subject} from an earlier deploy has not finished. Waiting for it first.`)
  const isBlocked = (): boolean => tracker.verdict.causes.some(({ isRunning }) => !isRunning) && !tracker.hasRunningPod
  await watches.until(() => tracker.look() !== 'pending' || isBlocked() || undefined, session.cluster.signal)
  await tracker.logs?.close()
  run.activity = undefined
  return jobEnd(tracker.object) ? undefined : tracker.object
}

export async function stopEarlierJobs(context: ExecutionContext, run: ResourceRun): Promise<void> {
  const { session, store } = context
  const { id, declaredName } = run.change.resource
  for (const entry of [...(store?.draft.inventory.values() ?? [])]) {
    const isEarlier = entry.generateName === declaredName && entry.namespace === id.namespace && entry.name !== id.name
    if (!isEarlier || !isKind(entry, Kind.job) || entry.job?.state === 'complete') continue
    const blocked = await waitForEarlierJob(context, run, await session.cluster.get({ ...entry, type: knownTypes.job }))
    if (blocked) await stopJob(session, blocked)
  }
}

/** Suspending ends its pods but keeps the Job to look at. */
async function stopJob(access: ReleaseAccess, job: KubeObject): Promise<boolean> {
  const patch = {
    metadata: { uid: job.metadata.uid, annotations: { [Annotation.stopped]: 'true' } },
    spec: { suspend: true }
  }
  try {
    await access.cluster.patch({ ...idOf(job), type: knownTypes.job }, patch)
    return true
  } catch (error) {
    if (!hasStatus(error, 404))
      warn(
        access,
        `${displayName(idOf(job), access.release)} could not be stopped, and may still run: ${messageOf(error)}`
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
