import { containersOf, type Pod } from '../../model/pod-spec.ts'
import type { Strategy } from '../../model/rollout.ts'

/** As long as Argo Rollouts keeps an old version for a load balancer that lags. */
const loadBalancerMs = 30_000

/** For a proxy to hear of new endpoints before it hears that the old ones have gone. */
const proxyMs = 1000

/** A version that may be bad is not left serving for a whole overlap. */
export const longestOverlapBackMs = 5000

/** For another rolling update to end, and for stable pods that are starting. */
export const settlingMs = 30_000

/**
 * How long both versions serve before a stable pod may go. `given` is the `overlap` input. A pod that starts while its
 * Service is pinned gets no readiness gate from AWS's or GKE's webhook, and this time stands in for it.
 */
export const overlapMsOf = (given: number | undefined, pods: Pod[]): number =>
  given ?? (pods.some(({ spec }) => spec?.readinessGates?.length) ? loadBalancerMs : 0)

/** The same, when a Service goes from one version to the other. */
export function overlapMsFor(strategy: Strategy, given: number | undefined, pods: Pod[], isOpen: boolean): number {
  const overlap = overlapMsOf(given, pods)
  return strategy === 'canary' && !isOpen ? Math.max(overlap, proxyMs) : overlap
}

/** How long pods outlive their traffic, so that proxies learn of it and requests end. */
export const drainMs = 5000

/** A preStop hook sees to that itself. */
export function drainMsFor(pods: Pod[]): number {
  const hasPreStop = ({ spec }: Pod): boolean => !spec || containersOf(spec).some(({ lifecycle }) => lifecycle?.preStop)
  return pods.every(hasPreStop) ? 0 : drainMs
}
