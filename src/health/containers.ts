import type { V1ContainerStateTerminated, V1ContainerStatus } from '@kubernetes/client-node'
import type { Raw } from '../model/object.ts'
import { isOver, pullSecretNamesIn, type Pod } from '../model/pod-spec.ts'
import { asSentence, formatDuration } from '../model/wording.ts'
import { missingSecretCause } from './missing-secret.ts'
import { GracePeriod, type Cause, type HealthContext, type KubeEvent } from './verdict.ts'

export type ContainerStatus = Raw<V1ContainerStatus>

type TopicAndCause = [topic: string, Omit<Cause, 'key'>]

type Termination = Raw<V1ContainerStateTerminated>

export interface ContainerView {
  pod: Pod
  status: ContainerStatus
  role: 'Container' | 'Init container' | 'Sidecar'
  /** The Job's backoffLimit, not we, decides how many exits are too many. */
  isRetriedByJob: boolean
  /** When the deploy began. The kubelet backs off for minutes, so trouble from before may have been fixed since. */
  startedAt: number
  warnings: KubeEvent[]
  graceForMissingSecret?: HealthContext['graceForMissingSecret']
}

/** Two crashes still heal often: the kubelet restarts at once, and then after 10 s. */
const hopelessExits = 3

const lastingPullError =
  /not ?found|manifest unknown|name unknown|unauthorized|denied|forbidden|\b40[134] [A-Z]|authorization failed|authentication required|no basic auth|no match(ing manifest)? for/i

const passingPullError =
  /too ?many ?requests|\b(429|5\d\d) [A-Z]|timeout|timed out|connection re(set|fused)|no such host/i

const lastMessage = (events: KubeEvent[], pattern: RegExp): string | undefined =>
  events.findLast(({ message }) => pattern.test(message ?? ''))?.message

const isOldPod = ({ pod, startedAt }: ContainerView): boolean =>
  Date.parse(pod.metadata.creationTimestamp ?? '') < startedAt - 1000

function pullCause(view: ContainerView, message: string): Omit<Cause, 'key'> {
  const { pod, status, warnings } = view
  // Before Kubernetes 1.32, a back-off does not repeat why the pull failed.
  const isBare = /^Back-off pulling image "[^"]*"$/.test(message)
  const event = warnings.findLast((one) => one.message?.startsWith(`Failed to pull image "${status.image}"`))
  const full = (isBare ? event?.message : undefined) ?? message
  const reason = full.replace(/^.*(?:failed to resolve reference "[^"]*"|ErrImagePull|desc =):? ?/s, '')
  const verdict = reason.replaceAll(status.image, '')
  const isFresh = !isOldPod(view) || event !== undefined
  const isRefused = isFresh && lastingPullError.test(verdict) && !passingPullError.test(verdict)
  for (const name of isRefused ? pullSecretNamesIn(pod.spec) : []) {
    const graceMs = view.graceForMissingSecret?.(pod.metadata.namespace ?? '', name, 'pull')
    const advice = `Its pull secret ${name} is missing from this namespace. Bring it along with copy: Secret/NAMESPACE/${name}`
    if (graceMs !== undefined)
      return { text: `cannot pull the image ${status.image}: ${asSentence(reason)} ${advice}`, graceMs }
  }
  // A pull secret may have come late, and the kubelet's next attempt may be long after that.
  const missing = /^Unable to retrieve some image pull secrets \((.*?)\)/.exec(
    warnings.findLast((one) => one.reason === 'FailedToRetrieveImagePullSecret')?.message ?? ''
  )?.[1]
  return {
    text: `cannot pull the image ${status.image}${missing ? ` (the pull secret ${missing} was missing)` : ''}: ${reason}`,
    graceMs: isRefused && !missing ? GracePeriod.persistent : GracePeriod.endless
  }
}

const hasNotStarted = (reason: string | undefined): boolean =>
  reason === 'StartError' || reason === 'ContainerCannotRun'

function describeExit({ reason, exitCode, message }: Termination): string {
  if (reason === 'OOMKilled') return `ran out of memory (OOMKilled, exit code ${exitCode})`
  if (hasNotStarted(reason)) return `cannot start: ${message?.trim() ?? reason}`
  return `exited with code ${exitCode}`
}

function exitCause(view: ContainerView, exit: Termination): Omit<Cause, 'key'> {
  const { pod, status } = view
  const isRunning = status.state?.running !== undefined
  const exits = status.restartCount + (isRunning ? 0 : 1)
  const span = Date.parse(exit.finishedAt ?? '') - Date.parse(pod.status?.startTime ?? '')
  const times = exits > 1 ? `, ${exits} times${span > 0 ? ` in ${formatDuration(span)}` : ''}` : ''
  const probe = lastMessage(view.warnings, /^(Liveness|Startup) probe (failed|errored)/)
  const text = describeExit(exit) + times + (probe ? `. ${probe.trim()}` : '')
  if (hasNotStarted(exit.reason)) return { text: describeExit(exit), graceMs: GracePeriod.brief }

  const isStale = Date.parse(exit.finishedAt ?? '') < view.startedAt
  const isLooping = !isRunning && !isStale && exits >= hopelessExits && !view.isRetriedByJob
  const graceMs = isLooping ? (isOldPod(view) ? GracePeriod.persistent : GracePeriod.none) : GracePeriod.endless
  return { text, graceMs, log: { container: status.name, previous: status.state?.terminated === undefined } }
}

function waitingCause(view: ContainerView, reason: string, message: string): TopicAndCause | undefined {
  const cannotStart = (mayPass: RegExp): Omit<Cause, 'key'> => ({
    text: `cannot start: ${message}`,
    graceMs: mayPass.test(message) ? GracePeriod.endless : GracePeriod.brief
  })
  switch (reason) {
    case 'InvalidImageName':
      return ['image', { text: `has an invalid image name: ${message}`, graceMs: GracePeriod.none }]
    case 'ErrImageNeverPull':
      return ['image', { text: `has no image: ${message}`, graceMs: GracePeriod.brief }]
    case 'ErrImagePull':
    case 'ImagePullBackOff':
    case 'ImageInspectError':
    case 'RegistryUnavailable':
      return ['image', pullCause(view, message)]
    case 'CreateContainerConfigError':
      // A Secret or key often arrives late, from an operator.
      return [
        'config',
        missingSecretCause(`cannot start: ${message}`, view.pod, view.graceForMissingSecret) ??
          cannotStart(/not found|couldn't find key|failed to sync/)
      ]
    case 'CreateContainerError':
    case 'RunContainerError':
    case 'PostStartHookError':
      // A busy node says these.
      return ['exit', cannotStart(/deadline exceeded|is reserved for|already in use/)]
    default:
      return undefined
  }
}

function findCause(view: ContainerView): TopicAndCause | undefined {
  const { status, role, pod } = view
  const { waiting, terminated, running } = status.state ?? {}
  const blocked = waitingCause(view, waiting?.reason ?? '', waiting?.message ?? '')
  if (blocked) return blocked
  const mayEnd =
    role === 'Init container' || (role === 'Container' && (pod.spec?.restartPolicy ?? 'Always') !== 'Always')
  // For a Job's container, "ready" only means that it has not ended.
  const isServing = status.ready && !(view.isRetriedByJob && running)
  if (isServing || (mayEnd && terminated?.exitCode === 0) || (role === 'Sidecar' && isOver(pod))) return undefined

  const exit = terminated ?? status.lastState?.terminated
  const probe = lastMessage(
    view.warnings.filter(({ involvedObject }) => involvedObject.fieldPath?.endsWith(`{${status.name}}`) ?? true),
    /^(Readiness|Startup) probe (failed|errored)/
  )
  if (exit && !(running && probe && status.restartCount < 2)) return ['exit', exitCause(view, exit)]
  if (!running) return undefined
  const isTask = role === 'Init container' || view.isRetriedByJob
  const text = isTask ? 'is still running' : `is running but not ready${probe ? `. ${probe.trim()}` : ''}`
  const log = { container: status.name, previous: false }
  return ['running', { text, graceMs: GracePeriod.endless, log, isRunning: true, hasFailedProbe: !isTask && !!probe }]
}

export function containerCause(view: ContainerView): Cause | undefined {
  const [topic, cause] = findCause(view) ?? []
  if (!cause) return undefined
  const { name } = view.status
  return { ...cause, key: `${topic}/${name}`, text: `${view.role} ${name} ${cause.text}`, pod: view.pod.metadata.name }
}
