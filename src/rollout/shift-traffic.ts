import { awaitReady } from '../execute/await-ready.ts'
import { runOf, type ExecutionContext } from '../execute/context.ts'
import type { ResourceRun } from '../execute/resource-run.ts'
import type { KubeObject } from '../model/object.ts'
import { problemOf, UserError } from '../model/problem.ts'
import type { Sharing } from '../plan/operation.ts'
import { pause } from '../system/signals.ts'
import { heldPodsOf, replicasOf, stableVersionOf, type StableVersion } from '../workloads/held-deployment.ts'
import { heldByOf } from './hold-deployment.ts'
import type { HeldObject } from './rules/rollout.ts'
import { describeShares, shareOfPods, weightedShare } from './rules/shares.ts'
import { drainMsFor, overlapMsFor, overlapMsOf } from './rules/timing.ts'
import { pinnedHashOf, pinnedTo } from './rules/traffic.ts'
import { otherThan, readyPodsOf, releasingPatch, type Version } from './rules/versions.ts'
import { patchAsApplied, readAll, serviceTargets, steer, unsteer } from './steer-traffic.ts'
import { awaitVersions, hasEndpoints, newVersionOf, selectedPods } from './watch-versions.ts'

/** A held Deployment at one moment at which its new pods are ready, and are as many as it now needs. */
interface Held {
  deployment: KubeObject
  stable: StableVersion
  fresh: Version
  versions: Version[]
  services: HeldObject[]
}

export async function readHeld(context: ExecutionContext, run: ResourceRun): Promise<Held> {
  await awaitReady(context, run)
  const deployment = run.latest as KubeObject
  const versions = await awaitVersions(context, deployment)
  const [stable, fresh] = [stableVersionOf(deployment), newVersionOf(deployment, versions)]
  if (!stable || !fresh) throw new UserError([problemOf(run.subject, ': someone else ended its rollout.')])
  const services = await readAll(
    context.session.cluster,
    serviceTargets(run.change.resource.id.namespace, stable.services)
  )
  return { deployment, stable, fresh, versions, services }
}

/** Waits until the Services' endpoints are what their selectors say, with all the new pods that are due among them. */
async function awaitEndpoints(context: ExecutionContext, run: ResourceRun, services: KubeObject[]): Promise<void> {
  const isShown = (versions: Version[]): boolean => {
    const deployment = run.latest as KubeObject
    return (
      (services.length === 0 || (newVersionOf(deployment, versions)?.ready ?? 0) >= heldPodsOf(deployment)) &&
      services.every((one) => hasEndpoints(context.watches, one, versions))
    )
  }
  run.activity = "waiting for its new pods to be among its Services' ready endpoints"
  await awaitVersions(context, run.latest as KubeObject, isShown)
  run.activity = undefined
}

/** Lets both versions serve. */
async function unpin(context: ExecutionContext, run: ResourceRun, services: HeldObject[]): Promise<HeldObject[]> {
  const lives = await Promise.all(services.map((one) => unsteer(context.session.cluster, one)))
  await awaitEndpoints(context, run, lives)
  return services.map((one, index) => ({ ...one, live: lives[index] as KubeObject }))
}

export async function shiftTraffic(context: ExecutionContext, run: ResourceRun, sharing: Sharing): Promise<void> {
  const { cluster, settings } = context.session
  const { percent, strategy, isWeighted, key } = sharing
  const { deployment, fresh, versions, services } = await readHeld(context, run)
  if (percent < 100) return isWeighted ? undefined : void (await unpin(context, run, services))
  if (services.every(({ live }) => pinnedHashOf(live) === fresh.hash)) return

  const isOpen = services.every(({ live }) => pinnedHashOf(live) === undefined)
  const overlapMs = overlapMsFor(
    strategy,
    settings.overlap,
    versions.flatMap(({ pods }) => pods),
    isOpen
  )
  // A pod with a load balancer's readiness gate becomes ready only once the Service selects it.
  const overlaps = overlapMs > 0 || fresh.ready < replicasOf(deployment)
  const before = overlaps ? await unpin(context, run, services) : services
  await pause(overlapMs, context.stopped)
  await awaitReady(context, run)
  const pinning = before.map((one) => steer(cluster, one, pinnedTo(one.live, fresh.hash), heldByOf(context)))
  await awaitEndpoints(context, run, await Promise.all(pinning))
  context.rollout.switchedAt.set(key, performance.now())
}

/** The share that the new version really has. */
export async function readShare(context: ExecutionContext, all: Sharing[]): Promise<string> {
  const shareOf = async (run: ResourceRun, { percent, isWeighted }: Sharing): Promise<string> => {
    const { deployment, stable, services } = await readHeld(context, run)
    const service = services[0]?.live
    // A promotion that was killed may have given the Service itself to the new pods.
    if (isWeighted && percent > 0 && service && pinnedHashOf(service) === stable.hash) return weightedShare(percent)
    const isShown = (versions: Version[]): boolean => !service || hasEndpoints(context.watches, service, versions)
    const versions = await awaitVersions(context, deployment, isShown)
    const fresh = newVersionOf(deployment, versions)
    if (!service) return shareOfPods(fresh?.ready ?? 0, readyPodsOf(versions))
    return shareOfPods(selectedPods(service, fresh ? [fresh] : []).length, selectedPods(service, versions).length)
  }
  const shares = all.map(async (sharing): Promise<[string, string]> => {
    const run = runOf(context, sharing.key)
    return [run.change.resource.id.name, await shareOf(run, sharing)]
  })
  return describeShares(await Promise.all(shares))
}

/** At full size no request meets a pod that is ending, or goes back to the stable version. Else both versions serve. */
export async function handOverTraffic(context: ExecutionContext, run: ResourceRun, sharing: Sharing): Promise<void> {
  const { deployment, stable, fresh, versions, services } = await readHeld(context, run)
  if (services.length === 0) return
  if (heldPodsOf(deployment) < replicasOf(deployment)) {
    await unpin(context, run, services)
    return pause(overlapMsOf(context.session.settings.overlap, run.tracker?.pods ?? []), context.stopped)
  }
  await shiftTraffic(context, run, sharing)
  const oldPodsOf = (all: Version[]): Version['pods'] => otherThan(fresh.hash, all).flatMap(({ pods }) => pods)
  const drainedAt = (context.rollout.switchedAt.get(sharing.key) ?? -Infinity) + drainMsFor(oldPodsOf(versions))
  await pause(Math.max(0, drainedAt - performance.now()), context.stopped)
  run.see(await patchAsApplied(context.session.cluster, run.change.resource, releasingPatch(stable, false)))
  await awaitVersions(context, deployment, (now) => oldPodsOf(now).length === 0)
}
