import { isLeaving } from '../model/object.ts'
import { isOver, type Pod } from '../model/pod-spec.ts'
import { containerCause, type ContainerStatus, type ContainerView } from './containers.ts'
import { missingSecretCause } from './missing-secret.ts'
import { conditionOf, describeCondition, isTrue } from './status.ts'
import {
  failed,
  GracePeriod,
  pending,
  ready,
  type Cause,
  type HealthContext,
  type Hold,
  type Verdict
} from './verdict.ts'

/** Without a readiness probe a container is "ready" the instant it starts, even if it then crashes. */
const defaultStableMs = 5000

export const isPodReady = (pod: Pod): boolean => isTrue(pod, 'Ready')

export function statusesOf(pod: Pod): ContainerStatus[] {
  return [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])]
}

export const isRunning = (pod: Pod): boolean => !isOver(pod) && statusesOf(pod).some(({ state }) => state?.running)

/** More than a sidecar runs, and no container is stuck before its start. */
export function isAtWork(pod: Pod): boolean {
  const states = statusesOf(pod).flatMap(({ name, state }) => (roleOf(pod, name) === 'Sidecar' ? [] : (state ?? [])))
  const isStuck = states.some(({ waiting }) => /Err|Invalid|ImagePull/.test(waiting?.reason ?? ''))
  return !isOver(pod) && !isStuck && states.some(({ running }) => running)
}

function roleOf(pod: Pod, name: string): ContainerView['role'] {
  const init = pod.spec?.initContainers?.find((container) => container.name === name)
  if (!init) return 'Container'
  return init.restartPolicy === 'Always' ? 'Sidecar' : 'Init container'
}

export function podCauses(pod: Pod, context: HealthContext, isOfJob = false): Cause[] {
  const waitingFor = (key: string, text: string, isGate?: boolean): Cause[] => [
    { key, text, isGate, graceMs: GracePeriod.endless, pod: pod.metadata.name }
  ]
  const { reason, message, phase } = pod.status ?? {}
  if (phase === 'Failed' && reason)
    return waitingFor(reason, `The pod was stopped (${reason})${message ? `: ${message}` : ''}`)
  const scheduling = conditionOf(pod, 'PodScheduled')
  if (scheduling?.status === 'False') {
    const whyNot = (scheduling.message ?? scheduling.reason ?? '').replace(/\s*(no new claims|preemption:).*/s, '')
    return waitingFor('scheduling', `The pod cannot be scheduled: ${whyNot}`)
  }

  const warnings = context.warningsOf(pod)
  const causes = statusesOf(pod).flatMap((status) => {
    const role = roleOf(pod, status.name)
    const isRetriedByJob = isOfJob && role !== 'Sidecar'
    const { startedAt, graceForMissingSecret } = context
    return containerCause({ pod, status, role, warnings, startedAt, isRetriedByJob, graceForMissingSecret }) ?? []
  })
  const setUp = warnings.findLast((event) => /^Failed(Mount|AttachVolume|CreatePodSandBox)$/.test(event.reason ?? ''))
  if (causes.length > 0) return causes
  if (phase === 'Pending' && setUp) {
    const text = `The pod cannot be set up: ${setUp.message}`
    const missing = missingSecretCause(text, pod, context.graceForMissingSecret)
    return waitingFor('set-up', text).map((cause) => ({ ...cause, ...missing }))
  }
  if (phase !== 'Running' || isOfJob) return []
  return (pod.spec?.readinessGates ?? []).flatMap(({ conditionType }) => {
    const gate = conditionOf(pod, conditionType)
    if (gate?.status === 'True') return []
    const why = gate ? describeCondition(gate) : `no controller has set ${conditionType}`
    return waitingFor(`gate/${conditionType}`, `The pod's readiness gate is not met: ${why}`, true)
  })
}

/** One entry a cause, the most hopeless first. `share` words how many pods have it. */
export function groupCauses(
  pods: Pod[],
  context: HealthContext,
  isOfJob: boolean,
  share: (pods: number) => string
): Cause[] {
  const urgency = (cause: Cause): number => Math.min(cause.graceMs, cause.isRunning ? 2e9 : 1e9)
  const causes = pods.flatMap((pod) => podCauses(pod, context, isOfJob)).sort((a, b) => urgency(a) - urgency(b))
  const groups = Map.groupBy(causes, ({ key }) => key)
  return [...groups.values()].map((group) => {
    const first = group[0] as Cause
    return { ...first, text: first.text.replace(/[.\s]+$/, '') + share(group.length) }
  })
}

export function stableMsFor(containers: { readinessProbe?: unknown }[], context: HealthContext): number {
  return context.stableForMs ?? (containers.every(({ readinessProbe }) => readinessProbe) ? 0 : defaultStableMs)
}

/** Any restart or replacement changes the key. Time that the pods were ready before the deploy counts. */
export function stability(pods: Pod[], context: HealthContext): Hold {
  const containers = pods.flatMap((pod) => pod.spec?.containers ?? [])
  const needed = stableMsFor(containers, context)
  const starts = pods.flatMap((pod) => [
    conditionOf(pod, 'Ready')?.lastTransitionTime,
    ...statusesOf(pod).map(({ state }) => state?.running?.startedAt)
  ])
  const latest = Math.max(0, ...starts.map((time) => Date.parse(time ?? '') || 0))
  const key = pods.map((pod) => [pod.metadata.uid, ...statusesOf(pod).map(({ restartCount }) => restartCount)].join())
  return { key: key.sort().join(), ms: Math.max(0, needed - Math.max(0, context.startedAt - latest)) }
}

export function assessPod(pod: Pod, context: HealthContext, mustComplete: boolean): Verdict {
  if (pod.status?.phase === 'Succeeded') return ready('completed')
  if (isPodReady(pod) && !mustComplete) return ready('ready', { hold: stability([pod], context) })
  const causes = groupCauses([pod], context, mustComplete, () => '')
  return pod.status?.phase === 'Failed'
    ? failed('failed', causes)
    : pending(pod.status?.phase?.toLowerCase() ?? 'pending', causes)
}

/** A load balancer's readiness gate opens only for a pod that its Service selects, which a held one need not be. */
export const hasStarted = (pod: Pod): boolean => isTrue(pod, 'ContainersReady')

export const isServing = (pod: Pod): boolean => isPodReady(pod) && !isLeaving(pod)
