import { isLeaving, type KubeObject } from '../model/object.ts'
import { isOver, podTemplateOf, type Pod } from '../model/pod-spec.ts'
import { count } from '../model/wording.ts'
import { groupCauses, hasStarted, isPodReady, stability, stableMsFor } from './pods.ts'
import { conditionOf } from './status.ts'
import { GracePeriod, pending, ready, type Cause, type HealthContext, type Verdict } from './verdict.ts'

/** What Deployments, StatefulSets, DaemonSets and ReplicaSets have in common. */
export interface PodSet {
  workload: KubeObject
  /** The object that creates the current pods. */
  creator?: KubeObject
  /** How many current pods there should be. */
  wanted: number
  /** By the workload's own status. */
  available: number
  isComplete: boolean
  /** Undefined where pods may not be read. */
  pods?: Pod[]
  isCurrent: (pod: Pod) => boolean
  /** The old pods are meant to stay. */
  isHeld?: boolean
}

/** `existing` is in the key, so that each pod that does get created restarts the grace period. */
export function creationCause(
  creator: KubeObject,
  context: HealthContext,
  existing: number,
  isMakingRoom: boolean
): Cause[] {
  const condition = conditionOf(creator, 'ReplicaFailure')
  const event = context.warningsOf(creator).findLast(({ reason }) => reason === 'FailedCreate')
  const message = condition?.reason === 'FailedCreate' ? condition.message : event?.message
  if (message === undefined) return []
  // The controller backs off, and may not have tried since this deploy fixed the cause.
  const isStale = !event && Date.parse(condition?.lastTransitionTime ?? '') < context.startedAt
  const isBeingMended = isMakingRoom && /exceeded quota/.test(message)
  const isTransient = isStale || isBeingMended || /failed calling webhook|status unknown for quota/.test(message)
  const text = `Pods cannot be created: ${message.replace(/^.*?is forbidden: |^Error creating: /, '')}`
  const graceMs = isTransient ? GracePeriod.endless : GracePeriod.persistent
  return [{ key: `create/${existing}`, text, graceMs, isBeingMended }]
}

function oldPodsNote(old: Pod[]): string {
  const serving = old.filter(isPodReady).length
  if (serving === 0) return old.length > 0 ? '; no old pod is serving' : ''
  return serving === 1 ? '; the old pod still serves' : `; the ${serving} old pods still serve`
}

export function assessPodSet(context: HealthContext, set: PodSet): Verdict {
  const { workload, wanted, pods } = set
  const staying = pods?.filter((pod) => !isLeaving(pod)) ?? []
  const current = staying.filter(set.isCurrent)
  const old = staying.filter((pod) => !set.isCurrent(pod) && !isOver(pod))
  const isReady = set.isHeld ? hasStarted : isPodReady
  const serving = current.filter(isReady)
  const tally = `${Math.min(wanted, pods ? serving.length : set.available)} of ${count(wanted, set.isHeld ? 'new pod' : 'pod')} ready`
  const summary = wanted === 0 && set.isComplete ? 'no new pod to wait for' : tally

  if (set.isComplete && !pods) {
    const ms = context.isFresh ? stableMsFor(podTemplateOf(workload)?.spec.containers ?? [], context) : 0
    return ready(summary, { hold: { key: 'status', ms } })
  }
  // The pods are asked too, because a status lags behind a crash.
  if (set.isComplete && serving.length >= wanted) return ready(summary, { hold: stability(serving, context) })

  const alive = current.filter((pod) => !isOver(pod))
  const share = (affected: number): string => ` (${affected} of ${count(current.length, 'new pod')}${oldPodsNote(old)})`
  const unready = current.filter((pod) => !isReady(pod))
  const causes = groupCauses(unready, context, false, share)
  const existing = pods ? alive.length : set.available
  if (set.creator && existing < wanted) {
    const blocked = creationCause(set.creator, context, existing, pods?.some(isLeaving) ?? false)
    causes.unshift(...blocked.map((cause) => ({ ...cause, text: cause.text + oldPodsNote(old) })))
  }
  return pending(old.length > 0 && !set.isHeld ? `${summary}, ${count(old.length, 'old pod')} left` : summary, causes)
}
