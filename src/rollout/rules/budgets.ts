import { listAt } from '../../model/field-path.ts'
import type { Fields, KubeObject } from '../../model/object.ts'
import { templateHashLabel } from '../../workloads/held-deployment.ts'
import { podsFor } from '../../workloads/int-or-percent.ts'
import { stableBudgetOf, type StableBudget } from './traffic.ts'

// A disruption budget counts the ready pods of both versions, and expects only the Deployment's replicas. So each pod that
// serves nobody would let one more that serves be evicted. See getExpectedPodCount:
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/controller/disruption/disruption.go

export interface CountedDeployment {
  replicas: number
  replicasAtHold: number
  /** The versions that no Service leads to. */
  idleHashes: string[]
  /** The new pods, where a weight leads to them alone. */
  weightedPods: number
}

function desiredHealthy({ minAvailable, maxUnavailable }: StableBudget, expected: number): number {
  const podsIn = (value: number | string = 0): number => podsFor(value, expected, Math.ceil)
  return maxUnavailable === undefined ? podsIn(minAvailable) : Math.max(0, expected - podsIn(maxUnavailable))
}

/** Undefined where the budget is right as it is, because both versions share their Service. */
export function budgetSpecFor(budget: KubeObject, counted: CountedDeployment[]): Fields | undefined {
  const stable = stableBudgetOf(budget)
  const sumOf = (pods: (one: CountedDeployment) => number): number => counted.reduce((sum, one) => sum + pods(one), 0)
  const values = counted.flatMap(({ idleHashes }) => idleHashes)
  const weighted = sumOf(({ weightedPods }) => weightedPods)
  if (values.length + weighted === 0) return undefined

  const withoutIdle = [
    ...listAt(stable.selector, 'matchExpressions'),
    { key: templateHashLabel, operator: 'NotIn', values }
  ]
  const selector = values.length > 0 ? { ...stable.selector, matchExpressions: withoutIdle } : stable.selector
  if (weighted === 0) return { selector, minAvailable: stable.minAvailable, maxUnavailable: stable.maxUnavailable }
  const expected = stable.expectedPods + sumOf(({ replicas, replicasAtHold }) => replicas - replicasAtHold)
  // The evictions must never take all of a weight's pods at once.
  const least = sumOf(({ replicas, weightedPods }) => (weightedPods > 1 ? replicas + 1 : 0))
  return { selector, minAvailable: Math.max(least, desiredHealthy(stable, expected) + weighted) }
}
