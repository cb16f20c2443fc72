import { excerptOf, linesToRead } from '../health/log-excerpt.ts'
import { timeOfEvent, type Cause } from '../health/verdict.ts'
import { hasStatus } from '../kube/api-error.ts'
import { tailLog } from '../kube/logs.ts'
import { groupOf } from '../model/identity.ts'
import { isCustomResource, isKind, isWorkload, Kind } from '../model/kinds.ts'
import type { Pod } from '../model/pod-spec.ts'
import { placeOf, type Explanation, type Failure } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import { asSentence, formatDuration } from '../model/wording.ts'
import { warn, withSignal, type ReleaseAccess } from '../session/session.ts'
import { timeLimited } from '../system/signals.ts'
import { hideSecretsOf, warnOfUnreadSecrets } from './pod-secrets.ts'
import type { ReadinessTracker } from './readiness-tracker.ts'

const most = { causes: 5, events: 6 }

async function logsOf(
  { pod, log }: Cause,
  tracker: ReadinessTracker,
  access: ReleaseAccess
): Promise<string[] | undefined> {
  if (!pod || !log) return undefined
  const source = { namespace: tracker.object.metadata.namespace ?? '', pod, container: log.container }
  // The kubelet may have moved on by a restart since the verdict.
  for (const previous of [log.previous, !log.previous]) {
    const lines = await tailLog(access.cluster.with({ attempts: 4 }), source, linesToRead, previous).catch(
      (error: unknown) => {
        if (hasStatus(error, 403)) warn(access, `Without access to pod logs, they are not shown: ${error.message}`)
        return []
      }
    )
    if (lines.length > 0) return excerptOf(lines)
  }
  // Second best, because the kubelet may end a stream before the log's end.
  const streamed = tracker.logs?.tailOf(pod, log.container)
  return streamed && excerptOf(streamed)
}

function nextCommand({ pod, log }: Cause, { id, type }: Resource): string {
  const kubectl = id.namespace ? `kubectl -n ${id.namespace}` : 'kubectl'
  if (pod && log) return `${kubectl} logs ${pod} -c ${log.container}${log.previous ? ' --previous' : ''}`
  const kind = isCustomResource(id) ? `${type.plural}.${groupOf(id)}` : id.kind.toLowerCase()
  return `${kubectl} describe ${pod ? `pod ${pod}` : `${kind} ${id.name}`}`
}

/** One line a reason. Those that an explanation already quotes are left out. */
function eventsOf(tracker: ReadinessTracker, explanations: Explanation[]): string[] {
  const { context, object } = tracker
  const troubled = new Set(tracker.verdict.causes.map(({ pod }) => pod))
  const pods = isWorkload(object) ? tracker.pods.filter(({ metadata }) => troubled.has(metadata.name)) : []
  const sets = isKind(object, Kind.deployment) ? (context.replicaSetsOf(object) ?? []) : []
  const events = [...new Set([object, ...sets, ...pods])]
    .flatMap(context.warningsOf)
    .sort((a, b) => timeOfEvent(a) - timeOfEvent(b))
  const said = explanations.map(({ text }) => text).join()
  const latest = new Map(
    events.map(({ reason, message = '' }) => [`${reason} ${message.slice(0, 12)}`, { reason, message: message.trim() }])
  )
  return [...latest.values()]
    .filter(({ message }) => !said.includes(message.slice(-40).replace(/\.$/, '')) && !/^Error: \w+$/.test(message))
    .slice(-most.events)
    .map(({ reason, message }) => `${reason}: ${message.replace(/ in pod \S+\([\da-f-]{36}\)$/, '')}`)
}

function headlineFor(tracker: ReadinessTracker, timedOutMs: number | undefined): string {
  const { state } = tracker.judgement
  const goal = tracker.logs ? 'complete' : 'become ready'
  if (state === 'failed') return `${tracker.subject} failed`
  if (timedOutMs) return `${tracker.subject} did not ${goal} within ${formatDuration(timedOutMs)}`
  return state === 'hopeless' ? `${tracker.subject} will not ${goal}` : `${tracker.subject} is not healthy either`
}

/** For a check that failed at a pod which is about to be removed, and its log with it. */
export async function withPodLog(
  closing: ReleaseAccess,
  failure: Failure,
  resource: Resource,
  tracker: ReadinessTracker,
  pod: Pod
): Promise<Failure> {
  const access = withSignal(closing, timeLimited(10_000, 'The logs did not arrive.', closing.cluster.signal))
  const containers = pod.spec?.containers ?? []
  const container = (containers.find(({ ports }) => ports?.length) ?? containers[0])?.name ?? ''
  const cause = { key: '', text: '', graceMs: 0 }
  const logs = await logsOf({ ...cause, pod: pod.metadata.name, log: { container, previous: false } }, tracker, access)
  const isSafe = logs !== undefined && (await hideSecretsOf(access.cluster, [pod]))
  const explanations = failure.explanations.map((one, index) => (index === 0 && isSafe ? { ...one, logs } : one))
  return { ...failure, explanations, nextCommand: nextCommand(cause, resource) }
}

/** Collects why an object is not ready, while its pods are still there. */
export async function diagnose(
  closing: ReleaseAccess,
  resource: Resource,
  tracker: ReadinessTracker,
  timedOutMs: number | undefined
): Promise<Failure> {
  const access = withSignal(closing, timeLimited(10_000, 'The logs did not arrive.', closing.cluster.signal))
  const causes = tracker.verdict.causes.slice(0, most.causes)
  const unexplained: Cause = { key: '', text: `Last seen: ${tracker.progress}`, graceMs: 0 }
  const lead = causes.find(({ pod }) => pod) ?? causes[0] ?? unexplained
  const explanations = await Promise.all(
    (causes.length > 0 ? causes : [unexplained]).map(async (cause) => ({
      text: asSentence(cause.text),
      logs: await logsOf(cause, tracker, access)
    }))
  )
  // After the logs, so that no Secret can be newer than what is known of it.
  const signal = timeLimited(10_000, 'The Secrets did not arrive.', closing.cluster.signal)
  if (!(await hideSecretsOf(closing.cluster.with({ signal }), tracker.pods))) {
    warnOfUnreadSecrets(access, tracker.subject)
    for (const explanation of explanations) explanation.logs = undefined
  }
  return {
    headline: headlineFor(tracker, timedOutMs),
    place: placeOf(resource.origin),
    explanations,
    events: eventsOf(tracker, explanations),
    nextCommand: nextCommand(lead, resource)
  }
}
