import { keyOf } from '../../model/identity.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'
import { allConfigUsesOf } from '../../model/pod-spec.ts'
import type { Resource } from '../../model/resource.ts'
import type { Edge, Graph, Snapshot } from '../../plan/snapshot.ts'
import { configCopy, deploymentCopy, networkPolicyCopies, serviceCopy } from './copies.ts'
import { deferredKeys, earlyKeys } from './early-changes.ts'
import { findParticipants } from './participants.ts'
import type { RolloutLayout } from './rollout.ts'
import { podsFor } from './shares.ts'
import { copyName } from './traffic.ts'

/** Undefined where no Deployment can take part. */
export function layOutRollout(
  { desired, changes, graph, history }: Snapshot,
  otherServices: KubeObject[]
): RolloutLayout | undefined {
  const participants = findParticipants(changes, otherServices)
  if (!desired.rollout || participants.length === 0) return undefined
  const { strategy, steps, resumed } = desired.rollout
  const revision = (history.at(-1)?.number ?? 0) + (resumed ? 0 : 1)
  const deferred = deferredKeys(changes)
  const early = earlyKeys(changes, graph, participants, deferred)

  const starting = [
    ...participants.map(({ change }) => change),
    ...changes.filter(({ resource }) => early.has(resource.key))
  ]
  const read = new Set(
    starting.flatMap(({ resource }) => allConfigUsesOf(resource.object)).map(({ source }) => keyOf(source))
  )
  const resources = changes.map(({ resource }) => resource)
  const configs = resources.filter(
    ({ key, directives }) => deferred.has(key) && read.has(key) && directives.mode === 'owned'
  )
  const configNames = Object.fromEntries(configs.map(({ key, id }) => [key, copyName(id.name, revision)]))
  const firstShare = strategy === 'blue-green' ? 100 : (steps.find(({ percent }) => percent)?.percent ?? 0)
  const copies = [
    ...configs.map((resource) => configCopy(resource, revision)),
    ...[...new Set(participants.flatMap(({ services }) => services))].map(({ resource }) =>
      serviceCopy(resource, revision)
    ),
    ...resources
      .filter(({ id }) => isKind(id, Kind.networkPolicy))
      .flatMap((policy) => networkPolicyCopies(policy, participants, revision)),
    ...participants.map((one) => deploymentCopy(one, revision, podsFor(one, firstShare), configNames))
  ]
  return { revision, participants, early, configNames, copies }
}

/** The graph with each copy in its original's place. */
export function graphWithCopies(graph: Graph, copies: Resource[]): Graph {
  const byOriginal = Map.groupBy(copies, ({ copyOf }) => copyOf)
  const redirect = (edges: Edge[]): Edge[] =>
    edges.flatMap((edge) => [edge, ...(byOriginal.get(edge.on) ?? []).map(({ key }) => ({ ...edge, on: key }))])
  const all = [...graph, ...copies.map(({ key, copyOf = '' }): [string, Edge[]] => [key, graph.get(copyOf) ?? []])]
  return new Map(all.map(([key, edges]) => [key, redirect(edges)]))
}
