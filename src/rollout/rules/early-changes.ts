import type { ResourceChange } from '../../changes/change.ts'
import { isTask } from '../../changes/rerun-job.ts'
import { hashUse } from '../../changes/restart-on-config-change.ts'
import { keyOf } from '../../model/identity.ts'
import { isCustomResource, isKind, isService, isWorkload, Kind, Tier, tierOf } from '../../model/kinds.ts'
import { isSubset } from '../../model/object.ts'
import { allConfigUsesOf, templateOf } from '../../model/pod-spec.ts'
import { preHooks } from '../../plan/explicit-edges.ts'
import { isBarrier } from '../../plan/graph.ts'
import type { Graph } from '../../plan/snapshot.ts'
import { selectorOf } from '../../workloads/selectors.ts'
import type { Participant } from './rollout.ts'
import { mayWiden } from './widening.ts'

const isLasting = ({ resource }: ResourceChange): boolean => isWorkload(resource.id) && !isTask(resource)

/** A workload that runs already stays on the originals, or it would restart. */
export const startsOnCopies = (change: ResourceChange): boolean =>
  isWorkload(change.resource.id) && (isTask(change.resource) || !change.live)

/** What the running version has or reads, and so stays as it is until promotion. */
export function deferredKeys(changes: ResourceChange[]): Set<string> {
  const running = changes
    .filter((change) => isLasting(change) || isCustomResource(change.resource.id))
    .flatMap(({ live }) => live ?? [])
  const read = new Set(running.flatMap(allConfigUsesOf).map(({ source }) => keyOf(source)))
  const byKey = new Map(changes.map((change) => [change.resource.key, change]))
  // Only a Deployment can move from copies of its configuration to the originals without a gap.
  const wouldRestart = (change: ResourceChange): boolean =>
    isLasting(change) &&
    !isKind(change.resource.id, Kind.deployment) &&
    allConfigUsesOf(change.body).some((use) => {
      const config = read.has(keyOf(use.source)) ? byKey.get(keyOf(use.source)) : undefined
      return config && hashUse(use, config.live, '') !== hashUse(use, config.result ?? config.body, '')
    })
  const isDeferred = (change: ResourceChange): boolean => {
    const { resource, action, live, isProvisional } = change
    if (action === 'none' && !isProvisional) return false
    if (mayWiden(change)) return false
    if (read.has(keyOf(resource.id)) || isKind(resource.id, Kind.networkPolicy) || wouldRestart(change)) return true
    const isRelied = isKind(resource.id, Kind.service, Kind.disruptionBudget, Kind.roleBinding, Kind.clusterRoleBinding)
    return live !== undefined && (isLasting(change) || isRelied || tierOf(resource.id) > Tier.workload)
  }
  return new Set(changes.filter(isDeferred).map(({ resource }) => resource.key))
}

/** What the new version needs before it can start: hooks and `before` Jobs, accounts and new configuration, and new backends. */
export function earlyKeys(
  changes: ResourceChange[],
  graph: Graph,
  participants: Participant[],
  deferred: Set<string>
): Set<string> {
  const services = changes.filter(({ resource }) => isService(resource.id))
  const isNewBackend = (change: ResourceChange): boolean => {
    const selecting = services.filter(({ body }) =>
      isSubset(selectorOf(body) ?? { none: '' }, templateOf(change.body).labels)
    )
    return isLasting(change) && !change.live && selecting.length > 0 && selecting.every(({ live }) => !live)
  }
  const isWanted = (change: ResourceChange): boolean => {
    const { key, id, stage, directives } = change.resource
    const waits = graph.get(key)?.some(({ on, isExplicit }) => isExplicit && on !== preHooks)
    if (stage !== 'main') return stage === 'pre'
    return directives.phase === 'before' || isNewBackend(change) || (tierOf(id) <= Tier.configuration && !waits)
  }
  const sources = new Set(participants.map(({ change }) => change.resource.key))
  const isConfig = new Set(
    changes
      .filter(({ resource }) => isKind(resource.id, Kind.configMap, Kind.secret))
      .map(({ resource }) => resource.key)
  )
  const reached = new Set([
    ...sources,
    ...changes
      .filter(isWanted)
      .map(({ resource }) => resource.key)
      .filter((key) => !deferred.has(key))
  ])
  for (const key of reached) {
    // A copy, and a held Deployment, need what the original needs.
    if (deferred.has(key) && !sources.has(key) && !isConfig.has(key)) continue
    for (const { on, isExplicit } of graph.get(key) ?? []) if (isExplicit || !isBarrier(on)) reached.add(on)
  }
  return new Set([...reached].filter((key) => !isBarrier(key) && !deferred.has(key)))
}
