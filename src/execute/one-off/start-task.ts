import { withSpec } from '../../changes/body.ts'
import { conditionOf } from '../../health/status.ts'
import { addressOf } from '../../kube/address.ts'
import { knownTypes } from '../../kube/known-types.ts'
import { valueAt } from '../../model/field-path.ts'
import type { Fields, KubeObject } from '../../model/object.ts'
import type { Resource } from '../../model/resource.ts'
import { deadlineSecondsFor } from '../../plan/one-off-job.ts'
import { exclusivePolicyOf } from '../../plan/one-off/turns.ts'
import type { Session } from '../../session/session.ts'
import { isChildOf } from '../../workloads/pods.ts'
import { Watches } from '../watches.ts'
import { takeTurn } from './cron-turn.ts'
import { createPolicies } from './stand-in-policies.ts'

/** A Job that has no pod by then has another trouble, which the wait for its end explains. */
const longestSchedulingMs = 30_000

/** Does what needs the Job to exist, but must come before its pod. Returns what to apply to start it. */
export async function prepareTask(
  session: Session,
  resource: Resource,
  source: KubeObject,
  policies: Fields[]
): Promise<KubeObject> {
  const { cluster, settings } = session
  const { object } = resource
  if (policies.length === 0 && !exclusivePolicyOf(source)) return object
  // Not suspended, because that stops its deadline, and it would outlast a lost runner for good.
  const idle = withSpec(object, { parallelism: 0, activeDeadlineSeconds: deadlineSecondsFor(settings.timeout) })
  const began = performance.now()
  const job = await cluster.apply(addressOf(resource), idle, { force: true })
  await createPolicies(cluster, job, policies)
  if (exclusivePolicyOf(source)) await takeTurn(session, job, source)
  // The wait must not use up a deadline that the Job has from its source.
  const deadline = valueAt(object, 'spec', 'activeDeadlineSeconds') as number
  const waited = deadline === deadlineSecondsFor(settings.timeout) ? 0 : Math.ceil((performance.now() - began) / 1000)
  return withSpec(object, { activeDeadlineSeconds: deadline + waited })
}

/** Starts the Job, and says whether the anti-affinity of other pods leaves its pod no node. Only the scheduler knows. */
export async function isShutOut(session: Session, resource: Resource, body: KubeObject): Promise<boolean> {
  const job = await session.cluster.apply(addressOf(resource), body, { force: true })
  const began = performance.now()
  using watches = new Watches(session, undefined)
  const verdict = (): boolean | undefined => {
    const pods = watches.objectsIn({ type: knownTypes.pod, namespace: resource.id.namespace })
    const pod = pods?.find((one) => isChildOf(one, job))
    const scheduling = pod && conditionOf(pod, 'PodScheduled')
    if (scheduling) return scheduling.status === 'False' && /existing pods anti-affinity/.test(scheduling.message ?? '')
    return performance.now() - began > longestSchedulingMs ? false : undefined
  }
  return await watches.until(verdict, session.cluster.signal)
}
