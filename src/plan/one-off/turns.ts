import { isTrue } from '../../health/status.ts'
import { textAt } from '../../model/field-path.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'
import { prefix } from '../../model/ownership.ts'
import { isChildOf } from '../../workloads/pods.ts'

// A CronJob whose Jobs must not overlap takes turns with the tasks that are started from it.

/** On a task's Job: the name of that CronJob. */
export const turnLabel = `${prefix}turn-of`

export function exclusivePolicyOf(source: KubeObject): 'Forbid' | 'Replace' | undefined {
  const policy = isKind(source, Kind.cronJob) ? textAt(source, 'spec', 'concurrencyPolicy') : undefined
  return policy === 'Forbid' || policy === 'Replace' ? policy : undefined
}

const placeInLine = ({ metadata }: KubeObject): string => `${metadata.creationTimestamp} ${metadata.name}`

/** The CronJob's own Jobs, and earlier tasks. One that has only decided to fail still has pods. */
export function jobsAhead(task: KubeObject, cronJob: KubeObject, jobs: KubeObject[]): KubeObject[] {
  const isEarlierTask = (job: KubeObject): boolean =>
    job.metadata.labels?.[turnLabel] === cronJob.metadata.name && placeInLine(job) < placeInLine(task)
  return jobs.filter(
    (job) => (isChildOf(job, cronJob) || isEarlierTask(job)) && !isTrue(job, 'Complete') && !isTrue(job, 'Failed')
  )
}
