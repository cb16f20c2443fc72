import type { ResourceChange } from '../../changes/change.ts'
import { isTask } from '../../changes/rerun-job.ts'
import { restartsPods } from '../../changes/results.ts'
import { objectsToDelete } from '../../deletion/rules/deletion.ts'
import { keyOf } from '../../model/identity.ts'
import { isCustomResource, isKind, isWorkload, Kind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'
import { allConfigUsesOf, isScaledToZero } from '../../model/pod-spec.ts'
import type { Resource } from '../../model/resource.ts'
import type { Edge, Graph, Snapshot } from '../../plan/snapshot.ts'
import { isRoute } from '../../wiring/rules/links.ts'
import { configCopy, copyName, serviceCopy } from './copies.ts'
import { deferredKeys, earlyKeys, startsOnCopies } from './early-changes.ts'
import type { Surroundings } from './fronts.ts'
import { findParticipants } from './participants.ts'
import type { RolloutLayout } from './rollout.ts'

/** An operator may restart its pods for any change of its resource. */
const mayHavePods = (object: KubeObject): boolean =>
  isCustomResource(object)
    ? !isRoute(object)
    : isWorkload(object) && !isKind(object, Kind.job, Kind.cronJob) && !isScaledToZero(object)

function touchesRunningPods({ changes, deletions, removes }: Snapshot): boolean {
  const replaces = (change: ResourceChange): boolean => {
    const { resource, live, action, outcome, isProvisional, result } = change
    if (!live || !mayHavePods(live) || isTask(resource) || resource.directives.mode === 'external') return false
    if (isProvisional || action === 'replace' || restartsPods(change)) return true
    return outcome !== 'unchanged' && (isCustomResource(live) || (result !== undefined && isScaledToZero(result)))
  }
  return changes.some(replaces) || (removes && objectsToDelete(deletions).some(mayHavePods))
}

/** Undefined where no Deployment takes part, and there is nothing that a pause must hold back. */
export function layOutRollout(snapshot: Snapshot, around: Surroundings): RolloutLayout | undefined {
  const { desired, changes, graph, history } = snapshot
  if (!desired.rollout) return undefined
  const { steps, resumed } = desired.rollout
  const revision = (history.at(-1)?.number ?? 0) + (resumed ? 0 : 1)
  const { participants, whyWaiting } = findParticipants(snapshot, around, steps, revision)
  if (participants.length === 0) {
    const needsApproval = steps.some(({ text }) => text === 'pause') && touchesRunningPods(snapshot)
    const nothing = { early: new Set<string>(), configNames: {}, copies: [] }
    return needsApproval || resumed ? { revision, participants, whyWaiting, ...nothing } : undefined
  }
  const deferred = deferredKeys(changes)
  const early = earlyKeys(changes, graph, participants, deferred)

  const held = participants.map(({ change }) => change)
  const starting = [...held, ...changes.filter((one) => early.has(one.resource.key) && startsOnCopies(one))]
  const read = new Set(
    starting.flatMap(({ resource }) => allConfigUsesOf(resource.object)).map(({ source }) => keyOf(source))
  )
  const configs = changes.filter(
    ({ resource: { key, directives } }) => deferred.has(key) && read.has(key) && directives.mode === 'owned'
  )
  const configNames = Object.fromEntries(configs.map(({ resource: { key, id } }) => [key, copyName(id.name, revision)]))
  const ownerFor = ({ resource, live }: ResourceChange): KubeObject | undefined =>
    held.find((one) => one.resource.id.namespace === resource.id.namespace)?.live ?? live
  const serviceCopies = participants.flatMap(({ change, services }) =>
    changes
      .filter(({ resource }) => services.some(({ id }) => keyOf(id) === resource.key))
      .map(({ resource }) => serviceCopy(resource, revision, change.live as KubeObject))
  )
  const copies = [...configs.map((one) => configCopy(one.resource, revision, ownerFor(one))), ...serviceCopies]
  return { revision, participants, whyWaiting, early, configNames, copies }
}

/** The graph with each copy in its original's place. */
export function graphWithCopies(graph: Graph, copies: Resource[]): Graph {
  const byOriginal = Map.groupBy(copies, ({ copyOf }) => copyOf)
  const redirect = (edges: Edge[]): Edge[] =>
    edges.flatMap((edge) => [edge, ...(byOriginal.get(edge.on) ?? []).map(({ key }) => ({ ...edge, on: key }))])
  const all = [...graph, ...copies.map(({ key, copyOf = '' }): [string, Edge[]] => [key, graph.get(copyOf) ?? []])]
  return new Map(all.map(([key, edges]) => [key, redirect(edges)]))
}
