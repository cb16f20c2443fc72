import { jobEnd } from '../../../health/job.ts'
import { isAtWork } from '../../../health/pods.ts'
import { valueAt } from '../../../model/field-path.ts'
import { isKind, Kind } from '../../../model/kinds.ts'
import { isLeaving, namespaceOf, type KubeObject } from '../../../model/object.ts'
import { isPodOf, type PodsByNamespace } from '../../../workloads/pods.ts'
import { protectWhere, type Deletion } from '../deletion.ts'

export const isUnfinishedJob = (live: KubeObject): boolean =>
  isKind(live, Kind.job) && !jobEnd(live) && !isLeaving(live) && valueAt(live, 'spec', 'suspend') !== true

/** Deleting it would cut a migration off halfway. Where pods may not be listed, the Job's status says if it runs. */
export function spareRunningJobs(deletions: Deletion[], pods: PodsByNamespace): Deletion[] {
  const isRunning = (job: KubeObject): unknown =>
    pods.get(namespaceOf(job))?.some((pod) => isPodOf(pod, job) && isAtWork(pod)) ?? valueAt(job, 'status', 'active')
  return protectWhere(deletions, (_entry, live) =>
    isUnfinishedJob(live) && isRunning(live) ? 'it is still running' : undefined
  )
}
