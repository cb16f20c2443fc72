import type { V1Job } from '@kubernetes/client-node'
import { valueAt } from '../model/field-path.ts'
import type { KubeObject, Typed } from '../model/object.ts'
import { isOver } from '../model/pod-spec.ts'
import { count } from '../model/wording.ts'
import { creationCause } from './pod-set.ts'
import { groupCauses, isRunning } from './pods.ts'
import { conditionOf, isTrue } from './status.ts'
import { failed, GracePeriod, passed, pending, ready, type HealthContext, type Verdict } from './verdict.ts'

export type Job = Typed<V1Job>

/** FailureTarget is the decision; Failed follows only once the pods have ended. */
const failureTypes = ['Failed', 'FailureTarget']

export function jobEnd(job: KubeObject): 'complete' | 'failed' | undefined {
  if (isTrue(job, 'Complete')) return 'complete'
  return failureTypes.some((type) => isTrue(job, type)) ? 'failed' : undefined
}

function assessSuspended(job: Job, { declared = job }: HealthContext): Verdict {
  if (valueAt(declared, 'spec', 'suspend') === true)
    return passed('It is suspended, so it does not run until it is resumed.')
  const text =
    'It is suspended, though not by its manifest. A queue such as Kueue may be holding it until there is room'
  return pending('suspended', [{ key: 'suspended', text, graceMs: GracePeriod.endless }])
}

export function assessJob(job: Job, context: HealthContext): Verdict {
  const end = jobEnd(job)
  if (end === 'complete') return ready('complete')
  if (!end && job.spec?.suspend) return assessSuspended(job, context)

  const newestFirst = (context.podsOf(job) ?? []).toSorted((a, b) =>
    (b.metadata.creationTimestamp ?? '').localeCompare(a.metadata.creationTimestamp ?? '')
  )
  const share = (pods: number): string =>
    newestFirst.length > 1 ? ` (${pods} of ${count(newestFirst.length, 'pod')})` : ''
  const causes = groupCauses(newestFirst, context, true, share)
  if (end) {
    const { reason, message } =
      failureTypes.map((type) => conditionOf(job, type)).find((one) => one?.status === 'True') ?? {}
    const text = [reason, message].filter(Boolean).join(': ')
    return failed('failed', [{ key: 'job', text, graceMs: GracePeriod.none }, ...causes])
  }

  const { active = 0, succeeded = 0, failed: failures = 0 } = job.status ?? {}
  // A pod that runs now outweighs what happened to those before it.
  const pastPods = new Set(
    newestFirst.some(isRunning) ? newestFirst.filter(isOver).map(({ metadata }) => metadata.name) : []
  )
  const present = causes.map((cause) =>
    pastPods.has(cause.pod ?? '') ? { ...cause, graceMs: GracePeriod.endless } : cause
  )
  const blocked =
    active === 0 && newestFirst.length === 0 ? creationCause(job, context, succeeded + failures, false) : []
  const parts = [`${active} active`, succeeded > 0 && `${succeeded} succeeded`, failures > 0 && `${failures} failed`]
  return pending(parts.filter(Boolean).join(', '), [...blocked, ...present])
}
