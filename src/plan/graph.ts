import { remembered } from '../model/collections.ts'
import { typesDefinedBy } from '../model/crd.ts'
import { groupKind, keyOf } from '../model/identity.ts'
import { isService, isWebhook, Tier, tierOf } from '../model/kinds.ts'
import { errorAt, type Problem } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import { objectsUsedBy } from '../model/usage.ts'
import { shorten } from '../model/wording.ts'
import { selectsPodsOf } from '../workloads/selectors.ts'
import type { DesiredRelease } from './desired-release.ts'
import { addEdges, explicitEdges, preHooks, reachableFrom } from './explicit-edges.ts'
import type { Edge, Graph } from './snapshot.ts'
import { topologicalOrder } from './topological-order.ts'

export const isBarrier = (key: string): boolean => key.startsWith('#')

const written = (on: string): Edge => ({ on, until: 'written', isExplicit: false })

function refuseCycle(graph: Graph, byKey: Map<string, Resource>): void {
  const { cycle } = topologicalOrder(graph.keys(), (key) => (graph.get(key) ?? []).map(({ on }) => on))
  if (!cycle) return
  const members = cycle.flatMap((key) => byKey.get(key) ?? [])
  const names = [...members, ...members.slice(0, 1)].map(({ id, declaredName }) => `${id.kind}/${declaredName}`)
  const kinds = cycle.some(isBarrier) ? 'depends-on, reference, phase or hook' : 'depends-on or reference'
  throw errorAt(
    members[0]?.origin,
    `These wait for each other: ${shorten(names.join(' → '), 1000)}. Remove one ${kinds}.`
  )
}

/** Each object after what it names. These yield where they would close a cycle. */
function addUsageEdges(graph: Graph, resources: Resource[], byKey: Map<string, Resource>): void {
  const definitions = new Map(
    resources.flatMap(({ key, object }) => typesDefinedBy(object).map((type) => [groupKind(type), key] as const))
  )
  const firstWave = new Map<string, Set<string>>()
  for (const resource of resources) {
    const used = objectsUsedBy(resource.object).flatMap((id) => byKey.get(keyOf(id)) ?? [])
    const services = isWebhook(resource.id) ? used.filter(({ id }) => isService(id)) : []
    for (const service of services)
      used.push(...resources.filter(({ object }) => selectsPodsOf(service.object, object)))
    const edges = [...new Set(used)].map(({ key }) => written(key))
    const definition = definitions.get(groupKind(resource.id))
    if (definition) edges.push({ on: definition, until: 'ready', isExplicit: false })
    // Only what a barrier holds back reaches far, and that part of the graph no longer changes.
    const leadsBack = (on: string): boolean =>
      (graph.get(on) ?? []).some((edge) =>
        (isBarrier(edge.on)
          ? remembered(firstWave, edge.on, () => reachableFrom(graph, [edge.on]))
          : reachableFrom(graph, [edge.on])
        ).has(resource.key)
      )
    const acyclic = edges.filter(({ on }) => on !== resource.key && !leadsBack(on))
    addEdges(graph, resource.key, acyclic)
    if (firstWave.values().some((reached) => reached.has(resource.key))) firstWave.clear()
  }
}

/** Each tier after the ones below, leaving out objects that wait explicitly, which would hold up unrelated ones. */
function addTierBarriers(graph: Graph, resources: Resource[], byKey: Map<string, Resource>): void {
  const ahead = reachableFrom(graph, [preHooks])
  const isFree = new Map<string, boolean>()
  const waitsForNothing = (key: string, tier: number): boolean =>
    remembered(isFree, key, () =>
      (graph.get(key) ?? []).every(({ on, isExplicit }) => {
        const other = byKey.get(on)
        if (ahead.has(on) && (on === preHooks || !isExplicit)) return true
        return !isExplicit && other !== undefined && tierOf(other.id) <= tier && waitsForNothing(on, tierOf(other.id))
      })
    )
  const members = resources.filter(({ key, stage }) => !ahead.has(key) && stage !== 'test')
  const free = members.filter(
    ({ key, id, directives }) => directives.mode !== 'external' && waitsForNothing(key, tierOf(id))
  )
  const below = (tier: number): Edge[] => free.filter(({ id }) => tierOf(id) < tier).map(({ key }) => written(key))
  for (const tier of Object.values(Tier)) graph.set(`#tier-${tier}`, below(tier))
  for (const { key, id } of members) addEdges(graph, key, [written(`#tier-${tierOf(id)}`)])
}

export function buildGraph(desired: DesiredRelease, waits: boolean, problems: Problem[]): Graph {
  const byKey = new Map(desired.resources.map((resource) => [resource.key, resource]))
  const graph = explicitEdges(desired, waits, problems)
  refuseCycle(graph, byKey)
  addUsageEdges(graph, desired.resources, byKey)
  addTierBarriers(graph, desired.resources, byKey)
  return graph
}

/** The objects that one names in `depends-on` or a reference, or follows as a hook. */
export function directDependencies(graph: Graph, key: string): string[] {
  return (graph.get(key) ?? []).filter(({ on, isExplicit }) => isExplicit && !isBarrier(on)).map(({ on }) => on)
}
