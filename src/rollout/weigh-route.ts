import { runOf, type ExecutionContext } from '../execute/context.ts'
import { ReadinessTracker } from '../execute/readiness-tracker.ts'
import type { ResourceRun } from '../execute/resource-run.ts'
import { hasBadStatus } from '../health/custom-resource.ts'
import { GracePeriod } from '../health/verdict.ts'
import { keyOf } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { problemOf, UserError } from '../model/problem.ts'
import { asSentence } from '../model/wording.ts'
import type { Operation } from '../plan/operation.ts'
import { heldByOf } from './hold-deployment.ts'
import { weightedRules } from './rules/weights.ts'
import { readAll, steer, unsteer } from './steer-traffic.ts'

/** A controller may refuse a backend for a moment, until it has seen that new Service. */
async function awaitAccepted(context: ExecutionContext, run: ResourceRun, weighed: KubeObject): Promise<void> {
  const { session, watches, stopped } = context
  const { resource, live } = run.change
  const before = live && hasBadStatus(live) ? live : undefined
  const tracker = new ReadinessTracker({ access: session, watches, resource, isFresh: true, before }, weighed)
  let refusedAt: number | undefined
  run.activity = 'waiting for its controller to accept the new weights'
  const isAccepted = await watches.until(() => {
    const state = tracker.look()
    if (state !== 'pending') return state === 'ready'
    refusedAt = hasBadStatus(tracker.object) ? (refusedAt ?? performance.now()) : undefined
    return performance.now() - (refusedAt ?? Infinity) >= GracePeriod.brief ? false : undefined
  }, stopped)
  run.activity = undefined
  const causes = tracker.verdict.causes.map(({ text }) => asSentence(text)).join(' ')
  if (!isAccepted) throw new UserError([problemOf(run.subject, ` was not accepted with the new weights. ${causes}`)])
}

/** At 100% the Service itself leads to the new pods. A weight counts only once the route's controller has accepted it. */
export async function weighRoute(
  context: ExecutionContext,
  { route, copies, percent }: Extract<Operation, { type: 'weighRoute' }>
): Promise<void> {
  const { cluster } = context.session
  const run = runOf(context, keyOf(route.id))
  const [found] = await readAll(cluster, [route])
  if (!found) throw new UserError([problemOf(run.subject, ': someone deleted it during the rollout.')])
  if (percent === 100) return void (await unsteer(cluster, found))
  const weighed = await steer(cluster, found, { rules: weightedRules(found.live, copies, percent) }, heldByOf(context))
  if (run.change.resource.directives.wait) await awaitAccepted(context, run, weighed)
}
