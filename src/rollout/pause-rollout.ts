import { stubOf, withSpec } from '../changes/body.ts'
import { isHeldBack } from '../changes/results.ts'
import type { ExecutionContext } from '../execute/context.ts'
import type { ResourceRun } from '../execute/resource-run.ts'
import { storedObjectOf } from '../history/revision-draft.ts'
import type { Cluster } from '../kube/cluster.ts'
import { valueAt } from '../model/field-path.ts'
import { displayName } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import { omit, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import type { StepSummary } from '../model/rollout.ts'
import { listSome } from '../model/wording.ts'
import type { Operation } from '../plan/operation.ts'
import { isHeld, stableVersionOf, templateFingerprintOf } from '../workloads/held-deployment.ts'
import { toPaused } from './rules/paused.ts'
import { isSteered, steeredSpecOf, steeringAnnotations } from './rules/traffic.ts'
import { patchAsApplied, readAll } from './steer-traffic.ts'

type Pause = Extract<Operation, { type: 'pause' }>

const mostNamed = 100

/** What has been written in place of a manifest. Its replicas stay the manifest's, or Helm 3 would reset them. */
function interimOf({ interim, change }: ResourceRun): KubeObject | [] {
  if (change.resource.copyOf) return interim ?? change.body
  if (!interim || !isHeld(interim)) return []
  return withSpec(interim, { paused: true, replicas: valueAt(storedObjectOf(change), 'spec', 'replicas') })
}

function steeringOf(live: KubeObject): KubeObject {
  const stub = stubOf(live)
  const annotations = omit(live.metadata.annotations, (name) => !steeringAnnotations.includes(name))
  return withSpec({ ...stub, metadata: { ...stub.metadata, uid: undefined, annotations } }, steeredSpecOf(live))
}

function describeWaiting({ runs, session }: ExecutionContext, { going }: Pause): string[] {
  const own = [...runs.values()].filter(({ change }) => !change.resource.copyOf)
  const waiting = [
    ...own.filter(({ interim }) => isHeld(interim)).map(({ subject }) => `the rest of ${subject}`),
    ...own.filter(({ change, state }) => isHeldBack(change, state)).map(({ subject }) => subject),
    ...going.map((id) => `the deletion of ${displayName(id, session.release)}`)
  ]
  return waiting.length > 0 ? [`Waiting for promotion: ${listSome([...new Set(waiting)], mostNamed)}.`] : []
}

/** An edit of the template would replace the very pods that a Service is pinned to, and `promote` must notice one. */
function leaveUnwatched(cluster: Cluster, { change, latest }: ResourceRun, toPause: string[]): Promise<KubeObject> {
  const stable = { ...stableVersionOf(latest), judgedTemplate: templateFingerprintOf(latest as KubeObject) }
  const metadata = { annotations: { [Annotation.stableVersion]: toJson(stable) } }
  const spec = toPause.includes(change.resource.key) ? { paused: true } : {}
  return patchAsApplied(cluster, change.resource, { metadata, spec })
}

export async function pauseRollout(context: ExecutionContext, operation: Pause): Promise<void> {
  const { session, store, result, rollout, runs } = context
  const { index, desired, early, howToReach, objects } = operation
  const held = [...runs.values()].filter(({ interim }) => isHeld(interim))
  await Promise.all(held.map((run) => leaveUnwatched(session.cluster, run, operation.deployments)))
  const steered = (await readAll(session.cluster, objects)).map(({ live }) => live).filter(isSteered)

  const step = rollout.steps[index] as StepSummary
  step.share = rollout.steps[index - 1]?.share ?? step.share
  const passed = [...rollout.steps.slice(0, index), { ...step, state: 'approved' as const }]
  const { prune, adopt, overlap } = session.settings
  const paused = toPaused(desired, early, passed, { prune, adopt, overlap })
  const written = [...[...runs.values()].flatMap(interimOf), ...steered.map(steeringOf)]
  await store?.commit(() => store.draft.pause(paused, step.share, written), false)
  step.state = 'paused'
  result.asides = howToReach
  result.remarks = [
    ...describeWaiting(context, operation),
    'Continue with command: promote, or return to the stable version with command: abort.'
  ]
}
