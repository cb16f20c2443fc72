import { withSpec } from '../changes/body.ts'
import type { ResourceChange } from '../changes/change.ts'
import { holdsReplicasAlone } from '../changes/managers.ts'
import { apply } from '../execute/apply.ts'
import type { ExecutionContext } from '../execute/context.ts'
import type { ResourceRun } from '../execute/resource-run.ts'
import { addressOf } from '../kube/address.ts'
import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { valueAt } from '../model/field-path.ts'
import { annotationOf, namespaceOf, omit, overlay, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { templateOf } from '../model/pod-spec.ts'
import { UserError } from '../model/problem.ts'
import type { Operation, Sharing } from '../plan/operation.ts'
import {
  heldFields,
  heldPodsOf,
  holdOf,
  replicasOf,
  rollingUpdate,
  stableVersionOf,
  type StableVersion
} from '../workloads/held-deployment.ts'
import { withConfigCopies } from './rules/copies.ts'
import { selects } from './rules/fronts.ts'
import { isExposed, type Fronts } from './rules/rollout.ts'
import { maxSurgeFor, newPodsFor } from './rules/shares.ts'
import { longestOverlapBackMs, overlapMsFor, settlingMs } from './rules/timing.ts'
import { heldByText, pinnedTo, stableSelectorOf } from './rules/traffic.ts'
import { servingVersion, type Version } from './rules/versions.ts'
import { patchAsApplied, readAll, steer, tryAll } from './steer-traffic.ts'
import { awaitVersions } from './watch-versions.ts'

export const heldByOf = ({ session, store }: ExecutionContext): string =>
  heldByText(session.release, store?.draft.number ?? 0)

/** The version to keep the traffic on, or why there is none. */
export async function findStable(context: ExecutionContext, live: KubeObject): Promise<Version | string> {
  const isSettled = (versions: Version[]): boolean => versions.length === 0 || !!servingVersion(live, versions)
  const versions = await awaitVersions(context, live, isSettled, settlingMs)
  if (versions.length === 0) return 'its pods and ReplicaSets may not be listed'
  return servingVersion(live, versions) ?? 'it is in the middle of another rolling update'
}

/** Pins the Services, which changes none of their endpoints, and gives what the Deployment is to remember. */
export async function pinToStable(
  context: ExecutionContext,
  live: KubeObject,
  { set, hash }: Version,
  fronts: Fronts
): Promise<StableVersion> {
  const { cluster } = context.session
  const services = (await readAll(cluster, fronts.services)).filter((service) =>
    selects(stableSelectorOf(service.live), templateOf(set).labels)
  )
  await tryAll(services.map((one) => steer(cluster, one, pinnedTo(one.live, hash), heldByOf(context))))
  return {
    revision: context.store?.draft.number ?? 0,
    hash,
    replicas: replicasOf(live),
    services: services.map(({ id }) => id.name),
    isExposed: isExposed({ ...fronts, services }),
    // An earlier rollout still holds a Deployment whose stable version could not take the traffic back.
    spec: stableVersionOf(live)?.spec ?? omit(live.spec as Fields, (field) => !heldFields.includes(field)),
    configSources: annotationOf(set, Annotation.configSources)
  }
}

/** A new number of replicas waits for the hold's end, or the stable version would be scaled first. */
export function heldBody(
  context: ExecutionContext,
  { body, isAutoscaled }: ResourceChange,
  live: KubeObject,
  stable: StableVersion,
  maxSurge: number | string
): KubeObject {
  const setsReplicas = !isAutoscaled && (valueAt(body, 'spec', 'replicas') !== undefined || holdsReplicasAlone(live))
  const sized = setsReplicas ? withSpec(body, { replicas: replicasOf(live) }) : body
  return overlay(sized, holdOf(stable, maxSurge, heldByOf(context)))
}

async function readDeployment({ session }: ExecutionContext, run: ResourceRun): Promise<KubeObject> {
  const live = await session.cluster.get(addressOf(run.change.resource))
  if (!live) throw new UserError('Someone deleted it during the rollout.')
  return live
}

export async function holdDeployment(
  context: ExecutionContext,
  run: ResourceRun,
  operation: Extract<Operation, { type: 'holdDeployment' }>
): Promise<void> {
  const { fronts, configNames, percent, strategy, isWeighted } = operation
  const { cluster, settings } = context.session
  const live = await readDeployment(context, run)
  const bodyOf = (change: ResourceChange, stable: StableVersion): KubeObject => {
    const maxSurge = maxSurgeFor(replicasOf(live), percent, isWeighted)
    return withConfigCopies(heldBody(context, change, live, stable, maxSurge), configNames)
  }
  const paused = stableVersionOf(live)
  if (paused && operation.goesOn) {
    // Its template is not written again: any difference would replace the pods that have the traffic.
    run.noteInterim(bodyOf(run.change, paused))
    run.object = await patchAsApplied(cluster, run.change.resource, { spec: { paused: null } })
    return growNewVersion(context, run, operation)
  }
  await apply(context, run, { ...operation, mayBeOutdated: false }, async (change) => {
    const version = await findStable(context, live)
    if (typeof version === 'string') throw new UserError(`It cannot run two versions, because ${version}.`)
    const overlapMs = Math.min(overlapMsFor(strategy, settings.overlap, version.pods, false), longestOverlapBackMs)
    return bodyOf(change, { ...(await pinToStable(context, live, version, fronts)), overlapMs })
  })
}

/**
 * Scaling is shared out between the ReplicaSets and rounds, and the controller never grows an old one again. Without
 * the permission, the share that is reported is still the real one.
 */
async function refillStable(context: ExecutionContext, live: KubeObject): Promise<void> {
  const stable = (await awaitVersions(context, live)).find(({ hash }) => hash === stableVersionOf(live)?.hash)
  if (!stable || replicasOf(stable.set) >= replicasOf(live)) return
  const address = { type: knownTypes.replicaSet, namespace: namespaceOf(live), name: stable.set.metadata.name }
  const isScaled = await context.session.cluster
    .patch(address, { spec: { replicas: replicasOf(live) } })
    .catch(ignoring(403))
  const isFull = (all: Version[]): boolean =>
    all.some(({ hash, ready }) => hash === stable.hash && ready >= replicasOf(live))
  if (isScaled) await awaitVersions(context, live, isFull, settlingMs)
}

/** By the replicas of this moment. It never shrinks: a smaller maxSurge would remove no pod. */
export async function growNewVersion(
  context: ExecutionContext,
  run: ResourceRun,
  { percent, isWeighted }: Sharing
): Promise<void> {
  const live = await readDeployment(context, run)
  const replicas = replicasOf(live)
  const spec = { strategy: rollingUpdate(maxSurgeFor(replicas, percent, isWeighted), 0) }
  const grows = newPodsFor(replicas, percent, isWeighted) > heldPodsOf(live) || percent === 100
  run.see(grows ? await patchAsApplied(context.session.cluster, run.change.resource, { spec }) : live)
  if (percent < 100) await refillStable(context, live)
}
