import type { ExecutionContext } from '../execute/context.ts'
import { isServing } from '../health/pods.ts'
import { jsonPointer } from '../kube/address.ts'
import type { JsonPatch } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { valueAt } from '../model/field-path.ts'
import { displayName, keyOf } from '../model/identity.ts'
import { isKind, isService, Kind } from '../model/kinds.ts'
import { isSubset } from '../model/object.ts'
import { Label } from '../model/ownership.ts'
import { problemOf, UserError, type Problem } from '../model/problem.ts'
import { count } from '../model/wording.ts'
import { note, warn } from '../session/session.ts'
import { pause } from '../system/signals.ts'
import { replicasOf, rollingUpdate, stableVersionOf, type StableVersion } from '../workloads/held-deployment.ts'
import { selects } from './rules/fronts.ts'
import type { HeldObject, Target } from './rules/rollout.ts'
import { drainMs, drainMsFor, settlingMs } from './rules/timing.ts'
import { heldByText, isSteered, pinnedHashOf, pinnedTo, stableSelectorOf } from './rules/traffic.ts'
import {
  deploymentTemplateOf,
  otherThan,
  releasingPatch,
  stableStateOf,
  type StableState,
  type Version
} from './rules/versions.ts'
import { servicesBehind } from './rules/weights.ts'
import { patchAsApplied, readAll, serviceTargets, steer, tryAll, unsteer } from './steer-traffic.ts'
import { awaitVersions, hasEndpoints } from './watch-versions.ts'

// The way back, for a rollout of this run or of any earlier one. Each part can be repeated after a kill.

/** A held Deployment with all that leads to it. */
interface Hold extends HeldObject {
  stable: StableVersion
  services: HeldObject[]
  routes: HeldObject[]
  versions: Version[]
  state: StableState
}

async function readHolds(context: ExecutionContext, objects: HeldObject[], waitMs = 0): Promise<Hold[]> {
  const read = async (deployment: HeldObject): Promise<Hold[]> => {
    const { live, id } = deployment
    const stable = stableVersionOf(live)
    if (!stable) return []
    const services = await readAll(context.session.cluster, serviceTargets(id.namespace, stable.services))
    const routes = objects.filter(
      (one) =>
        isKind(one.id, Kind.httpRoute) &&
        isSteered(one.live) &&
        one.id.namespace === id.namespace &&
        servicesBehind(one.live).some((name) => stable.services.includes(name))
    )
    const hasNewTraffic =
      stable.isExposed || routes.length > 0 || services.some((one) => pinnedHashOf(one.live) !== stable.hash)
    const stateOf = (all: Version[]): StableState => stableStateOf(live, stable, all, hasNewTraffic)
    const versions = await awaitVersions(context, live, (all) => stateOf(all) !== 'unready', waitMs)
    return [{ ...deployment, stable, services, routes, versions, state: stateOf(versions) }]
  }
  return (await Promise.all(objects.map(read))).flat()
}

function cannotServe({ session }: ExecutionContext, { id, stable, versions }: Hold): Problem {
  const own = versions.find(({ hash }) => hash === stable.hash)
  const pods = `${own?.ready ?? 0} of ${count(replicasOf(own?.set), 'pod')} ready`
  return problemOf(displayName(id, session.release), `: its stable version cannot serve (${pods})`)
}

const leftAsItIs = (problem: Problem): Problem => ({
  ...problem,
  message: `${problem.message}, so the traffic was left where it is. Repair those pods and try again, or go forward with promote or a deploy.`
})

/** Format 2 gave a Service a selector of its own, which led to a Deployment's copy. */
async function awaitStableBehindCopy(context: ExecutionContext, { id, live }: HeldObject): Promise<void> {
  const selector = stableSelectorOf(live)
  if (!isService(id) || isSubset(selector, valueAt(live, 'spec', 'selector'))) return
  const deadline = performance.now() + settlingMs
  const hasStablePod = await context.watches.until(() => {
    const pods = context.watches.objectsIn({ type: knownTypes.pod, namespace: id.namespace }) ?? []
    const stable = pods.filter(({ metadata: { labels = {} } }) => selects(selector, labels) && !labels[Label.canary])
    return stable.some(isServing) || (performance.now() < deadline ? undefined : false)
  }, context.stopped)
  const advice = 'so the traffic was left where it is. Repair or scale up its Deployment, and try again.'
  if (!hasStablePod)
    throw new UserError([
      problemOf(displayName(id, context.session.release), `: its stable version cannot serve, ${advice}`)
    ])
}

/** Writes nothing. Without `mustServe`, a held Deployment's stable version that stays unready is passed over. */
export async function awaitStable(context: ExecutionContext, targets: Target[], mustServe: boolean): Promise<void> {
  const objects = await readAll(context.session.cluster, targets)
  await Promise.all(objects.map((one) => awaitStableBehindCopy(context, one)))
  const unready = (await readHolds(context, objects, settlingMs)).filter(({ state }) => state === 'unready')
  const problems = unready.map((hold) => cannotServe(context, hold))
  if (mustServe && problems.length > 0) throw new UserError(problems.map(leftAsItIs))
  for (const problem of problems)
    warn(context.session, { ...problem, message: `${problem.message}, so this run goes on from the pods that do.` })
}

async function pinBack({ session, stopped }: ExecutionContext, { stable, services }: Hold): Promise<void> {
  const { cluster, release } = session
  const pin = async (service: HeldObject): Promise<void> => {
    const isSwitched = ![undefined, stable.hash].includes(pinnedHashOf(service.live) as string | undefined)
    const overlapMs = isSwitched ? (stable.overlapMs ?? 0) : 0
    const live = overlapMs > 0 ? await unsteer(cluster, service) : service.live
    await pause(overlapMs, stopped)
    await steer(cluster, { ...service, live }, pinnedTo(live, stable.hash), heldByText(release, stable.revision))
  }
  await tryAll(services.map(pin))
}

/** Where the stable version cannot take all of it, both versions serve. */
export async function returnTraffic(context: ExecutionContext, targets: Target[], mustServe: boolean): Promise<void> {
  const { cluster } = context.session
  const objects = await readAll(cluster, targets)
  const holds = await readHolds(context, objects)
  const stuck = holds.filter(({ state }) => mustServe && state === 'unready')
  const ready = holds.filter(({ state }) => state === 'ready')
  const spared = [...stuck.flatMap(({ routes }) => routes), ...[...stuck, ...ready].flatMap(({ services }) => services)]
  const others = objects.filter((one) => !spared.some(({ id }) => keyOf(id) === keyOf(one.id)))
  const unsteerAll = (kind: string): Promise<void> =>
    tryAll(others.filter(({ id }) => isKind(id, kind)).map((one) => unsteer(cluster, one)))
  await tryAll([
    ...ready.map((hold) => pinBack(context, hold)),
    unsteerAll(Kind.service).finally(() => unsteerAll(Kind.httpRoute))
  ])
  context.rollout.isAllReturned = holds.every(({ state, stable }) => state === 'ready' && !stable.isExposed)
  if (stuck.length > 0) throw new UserError(stuck.map((hold) => leftAsItIs(cannotServe(context, hold))))
}

async function restoreTemplate(context: ExecutionContext, hold: Hold): Promise<void> {
  const { stable, versions, live, services } = hold
  const { cluster } = context.session
  const { set } = versions.find(({ hash }) => hash === stable.hash) as Version
  const others = (all: Version[]): Version[] => otherThan(stable.hash, all)
  const isTooSmall = hold.state === 'too small'
  const mayHaveServed = stable.overlapMs !== undefined && services.length > 0 && !isTooSmall
  const serving = others(versions).flatMap(({ pods }) => pods.filter(isServing))
  if (mayHaveServed) {
    const isShown = (all: Version[]): boolean => services.every((one) => hasEndpoints(context.watches, one.live, all))
    await awaitVersions(context, live, isShown, 2 * drainMs)
    await pause(drainMsFor(serving), context.stopped)
  }
  // The stable ReplicaSet is the new one again, which the controller never scales down. So 100% takes only the others.
  const spec = {
    template: deploymentTemplateOf(set),
    strategy: isTooSmall ? rollingUpdate('100%', 0) : rollingUpdate(1, '100%'),
    minReadySeconds: stable.spec.minReadySeconds ?? 0,
    paused: false
  }
  const restoring: JsonPatch = Object.entries(spec).map(([field, value]) => ({
    op: 'add',
    path: jsonPointer('spec', field),
    value
  }))
  if (isTooSmall)
    note(
      context.session,
      `${displayName(hold.id, context.session.release)} has too few stable pods, so its new ones serve until those have started.`
    )
  await patchAsApplied(cluster, hold, restoring)
  await awaitVersions(context, live, (all) => others(all).every((one) => one.pods.length + replicasOf(one.set) === 0))
  await patchAsApplied(cluster, hold, releasingPatch(stable, true))
  await endSteering(context, services)
}

/** As pods of an old ReplicaSet that are not available, they would be the first that the next rolling update removes. */
async function makeNewPodsAvailable(context: ExecutionContext, hold: Hold): Promise<void> {
  const spec = { paused: true, minReadySeconds: hold.stable.spec.minReadySeconds ?? 0 }
  await patchAsApplied(context.session.cluster, hold, { spec })
  const isCounted = ({ set, ready }: Version): boolean =>
    Number(valueAt(set, 'status', 'availableReplicas') ?? 0) >= ready
  await awaitVersions(context, hold.live, (all) => all.every(isCounted), settlingMs)
}

export async function restoreTemplates(context: ExecutionContext, targets: Target[]): Promise<void> {
  const holds = await readHolds(context, await readAll(context.session.cluster, targets))
  const restore = async (hold: Hold): Promise<void> => {
    if (hold.state === 'unready' || hold.state === 'gone') return makeNewPodsAvailable(context, hold)
    await restoreTemplate(context, hold)
    context.rollout.restored.add(keyOf(hold.id))
  }
  await tryAll(holds.map(restore))
}

/** Routes last, so that a weight's requests go to a Service that already leads to both versions. */
export async function endSteering({ session: { cluster } }: ExecutionContext, targets: Target[]): Promise<void> {
  const steerable = targets.filter(({ id }) => !isKind(id, Kind.deployment))
  const { routes = [], others = [] } = Object.groupBy(await readAll(cluster, steerable), ({ id }) =>
    isKind(id, Kind.httpRoute) ? 'routes' : 'others'
  )
  for (const some of [others, routes]) await tryAll(some.map((one) => unsteer(cluster, one)))
}
