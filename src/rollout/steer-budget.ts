import { runOf, type ExecutionContext } from '../execute/context.ts'
import type { Sharing } from '../plan/operation.ts'
import { heldPodsOf, replicasOf } from '../workloads/held-deployment.ts'
import { heldByOf } from './hold-deployment.ts'
import { budgetSpecFor, type CountedDeployment } from './rules/budgets.ts'
import type { Target } from './rules/rollout.ts'
import { pinnedHashOf } from './rules/traffic.ts'
import { readHeld } from './shift-traffic.ts'
import { readAll, steer, unsteer } from './steer-traffic.ts'

/** `sharing` has the Deployments whose pods the budget counts. */
export async function steerBudget(context: ExecutionContext, budget: Target, sharing: Sharing[]): Promise<void> {
  const { cluster } = context.session
  const describe = async ({ key, percent, isWeighted }: Sharing): Promise<CountedDeployment> => {
    const { deployment, stable, fresh, services } = await readHeld(context, runOf(context, key))
    const pinned = services[0] && pinnedHashOf(services[0].live)
    const hasWeight = isWeighted && percent > 0 && pinned === stable.hash
    return {
      replicas: replicasOf(deployment),
      replicasAtHold: stable.replicas,
      idleHashes: pinned && !hasWeight ? [stable.hash, fresh.hash].filter((hash) => hash !== pinned) : [],
      weightedPods: hasWeight ? heldPodsOf(deployment) : 0
    }
  }
  const counted = await Promise.all(sharing.map(describe))
  for (const found of await readAll(cluster, [budget])) {
    const spec = budgetSpecFor(found.live, counted)
    await (spec ? steer(cluster, found, spec, heldByOf(context)) : unsteer(cluster, found))
  }
}
