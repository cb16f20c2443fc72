import { restartsPods } from '../changes/results.ts'
import { check, passesNow } from '../checks/check-operations.ts'
import { oldPodsBehind } from '../checks/old-pods.ts'
import { apply, writeAsDeclared } from '../execute/apply.ts'
import { awaitReady } from '../execute/await-ready.ts'
import { NotReady, type ExecutionContext } from '../execute/context.ts'
import type { ResourceRun } from '../execute/resource-run.ts'
import type { Cause } from '../health/verdict.ts'
import { isRefusal } from '../kube/api-error.ts'
import type { Check } from '../model/check.ts'
import type { KubeObject } from '../model/object.ts'
import { messageOf } from '../model/problem.ts'
import { count } from '../model/wording.ts'
import type { Operation } from '../plan/operation.ts'
import { note, warn } from '../session/session.ts'
import { pause, scopeOf } from '../system/signals.ts'
import { maxUnavailableOf, replicasOf, rollingUpdate } from '../workloads/held-deployment.ts'
import { findStable, heldBody, pinToStable } from './hold-deployment.ts'
import { endSteering } from './return-to-stable.ts'
import { passOnce } from './rules/plan-steps.ts'
import type { Target } from './rules/rollout.ts'
import { overlapMsOf, settlingMs } from './rules/timing.ts'
import { patchAsApplied } from './steer-traffic.ts'

type HoldFirstPod = Extract<Operation, { type: 'holdFirstPod' }>

/** Undefined where there is nothing to protect: the running version passes no check, or keeps its pods after all. */
async function gatedBody(
  context: ExecutionContext,
  run: ResourceRun,
  { checks, fronts }: HoldFirstPod
): Promise<KubeObject | undefined> {
  const { change, subject } = run
  const { live, action, resource } = change
  if (!live || action !== 'apply' || !restartsPods(change)) return undefined
  const [version, ...passes] = await Promise.all([
    findStable(context, live),
    ...checks.map((one) => passesNow(context, one))
  ])
  const passed = checks.filter((_check, index) => passes[index])
  if (typeof version === 'string' || passed.length === 0) {
    const why = typeof version === 'string' ? version : 'its running version passes none of its checks'
    note(context.session, `${subject} is checked only at the end, because ${why}.`)
    return undefined
  }
  context.rollout.gateChecks.set(resource.key, passed)
  return heldBody(context, change, live, await pinToStable(context, live, version, fronts), 1)
}

export async function holdFirstPod(
  context: ExecutionContext,
  run: ResourceRun,
  operation: HoldFirstPod
): Promise<void> {
  const planned = run.change
  try {
    await apply(context, run, operation, () => gatedBody(context, run, operation))
  } catch (error) {
    // An admission policy may refuse a hold or a pin, although it has accepted the manifest.
    if (!isRefusal(error) || !context.rollout.gateChecks.delete(operation.key)) throw error
    warn(context.session, `${run.subject} is checked only at the end, because it cannot be held: ${messageOf(error)}`)
    await endSteering(context, operation.fronts.services)
    run.change = planned
    await apply(context, run, operation)
  }
}

const lacksRoom = ({ key, text }: Cause): boolean => key === 'scheduling' || /exceeded quota|Multi-Attach/.test(text)

/** Where a new pod cannot start beside the old ones, a rolling update goes on by removing some first. So must the gate. */
async function makeRoom(context: ExecutionContext, run: ResourceRun, signal: AbortSignal): Promise<void> {
  const { result, body, live, resource } = run.change
  const replicas = replicasOf(live)
  const mayGo = maxUnavailableOf((result ?? body).spec, replicas)
  if (mayGo === 0) return
  const slowFrom = performance.now() + settlingMs
  const podsToRemove = (): number | undefined => {
    const causes = run.tracker?.verdict.causes ?? []
    if (causes.some(lacksRoom)) return 1
    // A strategy that removes every old pod at once may do so for a lock, which the new one now waits for or dies of.
    const mayBeLocked = causes.some(({ log, isRunning }) => (isRunning ? performance.now() > slowFrom : log))
    return mayGo >= replicas && mayBeLocked ? replicas : undefined
  }
  const pods = await context.watches.until(podsToRemove, signal).catch(() => 0)
  if (pods === 0) return
  note(
    context.session,
    `${run.subject} gives up ${count(pods, 'old pod')} for its first new one, as its strategy allows.`
  )
  // With a surge as well, a second pod would be refused all the while, and its ReplicaSet would back off for minutes.
  run.see(await patchAsApplied(context.session.cluster, resource, { spec: { strategy: rollingUpdate(0, pods) } }))
}

/** A pod that is not there gives a check no verdict, so one that crashes after its start has to end the wait. */
async function failIfHopeless(context: ExecutionContext, run: ResourceRun, signal: AbortSignal): Promise<void> {
  const hopeless = ['failed', ...(context.session.settings.failFast ? ['hopeless'] : [])]
  const isHopeless = (): boolean | undefined => hopeless.includes(run.tracker?.look() ?? '') || undefined
  if (!(await context.watches.until(isHopeless, signal).catch(() => false))) return
  run.state = 'failed'
  throw new NotReady()
}

export async function checkFirstPod(context: ExecutionContext, run: ResourceRun, services: Target[]): Promise<void> {
  const checks = context.rollout.gateChecks.get(run.change.resource.key)
  if (!checks) return
  const starting = scopeOf(context.stopped)
  await Promise.all([awaitReady(context, run).finally(starting.abort), makeRoom(context, run, starting.signal)])

  // Another gate that is being checked is not pending, so two that fail cannot wait for each other.
  const isGraceRunning = (one: Check): boolean =>
    ![...context.runs.values()].some(({ state }) => state === 'pending') && oldPodsBehind(context, one).length === 0
  const checking = scopeOf(context.stopped)
  const scoped = { ...context, stopped: checking.signal }
  const passing = Promise.all(
    passOnce(checks).map((one) => check(scoped, one, { isGraceRunning: () => isGraceRunning(one) }))
  )
  await Promise.all([passing.then(() => checking.abort()), failIfHopeless(context, run, checking.signal)]).finally(
    checking.abort
  )
  context.rollout.gateChecks.delete(run.change.resource.key)
  await endSteering(context, services)
  // Born behind a pin, the pod has no readiness gate that would make the controller wait for the load balancer.
  run.state = 'pending'
  await pause(overlapMsOf(context.session.settings.overlap, run.tracker?.pods ?? []), context.stopped)
  await writeAsDeclared(context, run)
}
