import { jobEnd } from '../health/job.ts'
import { valueAt } from '../model/field-path.ts'
import { hashOf } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, isSubset, omit, type KubeObject } from '../model/object.ts'
import { Annotation, prefix } from '../model/ownership.ts'
import type { Resource } from '../model/resource.ts'
import type { JobResult } from '../model/revision.ts'

/** Whether it is run, and so replaced rather than updated. */
export function isTask({ id, directives }: Resource): boolean {
  return directives.runsAlways ? directives.mode === 'owned' : isKind(id, Kind.job) && directives.mode === 'owned'
}

/** Labels are left out: the `labels` input often holds the commit, and must not repeat a migration. */
export function jobHashOf(job: KubeObject): string {
  return hashOf([
    job.spec,
    omit(job.metadata.annotations, (name) => name.startsWith(prefix) || name.startsWith('meta.helm.sh/'))
  ])
}

export function ttlOf(job: KubeObject | undefined): unknown {
  return valueAt(job, 'spec', 'ttlSecondsAfterFinished')
}

/** The live Job decides. The history is used only for one that its TTL has removed. */
export function mustRun(
  resource: Resource,
  body: KubeObject,
  live: KubeObject | undefined,
  last: JobResult | undefined
): boolean {
  if (resource.directives.runsAlways) return true
  const hash = jobHashOf(body)
  if (!live) return last?.hash !== hash || last.state === 'failed'
  const liveHash = annotationOf(live, Annotation.jobHash)
  const isSame = liveHash === undefined ? isSubset(body.spec, live.spec) : liveHash === hash
  const end = jobEnd(live)
  return !isSame || end === 'failed' || (!end && annotationOf(live, Annotation.stopped) !== undefined)
}

/** Stands in for a Job that is gone, so that references to it and the `jobs` output still work. */
export function rememberedJob(body: KubeObject, last: JobResult | undefined): KubeObject {
  return { ...body, metadata: { ...body.metadata, uid: last?.uid }, status: last?.status }
}
