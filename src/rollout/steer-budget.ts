import { runOf, type ExecutionContext } from '../execute/context.ts'
import type { Sharing } from '../plan/operation.ts'
import { heldPodsOf, isHeld, replicasOf } from '../workloads/held-deployment.ts'
import { heldByOf } from './hold-deployment.ts'
import type { Target } from './rules/rollout.ts'
import { newPodsFor } from './rules/shares.ts'
import { raisedBy } from './rules/traffic.ts'
import { readAll, steer } from './steer-traffic.ts'

/** `sharing` has the Deployments whose pods the budget counts. */
export async function raiseBudget(context: ExecutionContext, budget: Target, sharing: Sharing[]): Promise<void> {
  const { cluster } = context.session
  let [added, least] = [0, 0]
  for (const { key, percent, isWeighted } of sharing) {
    for (const { live } of await readAll(cluster, [runOf(context, key).change.resource])) {
      const pods = Math.max(newPodsFor(replicasOf(live), percent, isWeighted), isHeld(live) ? heldPodsOf(live) : 0)
      added += pods
      // Behind a weight, the evictions must never take every new pod at once.
      if (isWeighted && pods > 1) least += replicasOf(live) + 1
    }
  }
  const [found] = await readAll(cluster, [budget])
  if (found) await steer(cluster, found, raisedBy(found.live, added, least), heldByOf(context))
}
