import { isCopied } from '../manifest/copy.ts'
import { referencesIn } from '../manifest/deferred.ts'
import { keyOf } from '../model/identity.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import { Label, prefix } from '../model/ownership.ts'
import { podSpecsOf } from '../model/pod-spec.ts'
import { messageOf, problemAt, type Problem } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { DesiredRelease } from './desired-release.ts'
import { inHookOrder } from './hooks.ts'
import { Names } from './names.ts'
import type { Edge, Graph } from './snapshot.ts'

export const preHooks = '#pre-hooks'

const ready = (on: string): Edge => ({ on, until: 'ready', isExplicit: true })

export function addEdges(graph: Graph, key: string, edges: Edge[]): void {
  graph.set(key, [...(graph.get(key) ?? []), ...edges])
}

export function reachableFrom(graph: Graph, keys: string[]): Set<string> {
  const reached = new Set(keys)
  for (const key of reached) for (const { on } of graph.get(key) ?? []) reached.add(on)
  return reached
}

function dependentsOf(graph: Graph, keys: string[]): Set<string> {
  const reversed: Graph = new Map([...graph.keys()].map((key) => [key, []]))
  for (const [key, edges] of graph) for (const edge of edges) reversed.get(edge.on)?.push({ ...edge, on: key })
  return reachableFrom(reversed, keys)
}

/** `depends-on` and references; for a rollback, the edges that the restored revision recorded. */
function declaredEdges({ resources, dormant, restores, action }: DesiredRelease, problems: Problem[]): Graph {
  const active = new Set(resources.map(({ key }) => key))
  const names = new Names([...resources, ...dormant])
  const stored = new Map(restores?.data?.inventory.map((entry) => [keyOf(entry), entry.after ?? []]))
  const targetsOf = ({ key, id, object, origin, directives }: Resource): string[] => {
    if (restores || action === 'delete') return directives.hook ? [] : (stored.get(key) ?? [])
    const annotation = ['metadata', 'annotations', `${prefix}depends-on`]
    const wanted = [
      ...directives.dependsOn.map((name) => ({ name, path: annotation })),
      ...referencesIn(object).map(({ reference, path }) => ({ name: reference.target, path }))
    ]
    return wanted.flatMap(({ name, path }, index) => {
      try {
        const found = names.find(name, id.namespace).key
        if (active.has(found) || index < directives.dependsOn.length) return found
        throw new Error(`${name.text} is a hook that does not run on this ${action}, so it has no field to read.`)
      } catch (error) {
        problems.push(problemAt(origin, messageOf(error), path))
        return []
      }
    })
  }
  const edgesOf = (one: Resource): Edge[] => [...new Set(targetsOf(one))].filter((key) => active.has(key)).map(ready)
  return new Map(resources.map((resource) => [resource.key, edgesOf(resource)]))
}

const keysOf = (resources: Resource[]): string[] => resources.map(({ key }) => key)

/** One barrier instead of an edge from each waiting object to each awaited one. */
function addBarrier(graph: Graph, barrier: string, edges: Edge[], waiting: Resource[]): void {
  if (edges.length === 0 || waiting.length === 0) return
  graph.set(barrier, edges)
  for (const { key } of waiting) addEdges(graph, key, [ready(barrier)])
}

/** Edges to "everything else", which leave out the wait for those that opted out of it. */
const settled = (resources: Resource[], waits: boolean): Edge[] =>
  resources.map(({ key, directives }) => ({ ...ready(key), until: waits && directives.wait ? 'ready' : 'written' }))

function addPhases(graph: Graph, main: Resource[], all: Resource[]): void {
  const before = keysOf(main.filter(({ directives }) => directives.phase === 'before'))
  const needed = reachableFrom(graph, before)
  const runsPods = ({ id, object, directives }: Resource): boolean =>
    directives.mode !== 'external' && (isWorkload(id) || podSpecsOf(object).length > 0)
  const waiting = main.filter((one) => runsPods(one) && !needed.has(one.key))
  addBarrier(graph, '#before', before.map(ready), waiting)

  const after = main.filter(({ directives }) => directives.phase === 'after')
  const later = dependentsOf(graph, keysOf(after))
  const earlier = all.filter(({ key }) => !later.has(key))
  addBarrier(graph, '#all-else', settled(earlier, true), after)
}

function addOneByOne(graph: Graph, hooks: Resource[]): void {
  for (const [index, hook] of hooks.entries())
    addEdges(graph, hook.key, keysOf(hooks.slice(Math.max(0, index - 1), index)).map(ready))
}

function addHooks(graph: Graph, pre: Resource[], main: Resource[], post: Resource[], waits: boolean): void {
  const groundwork = main.filter(
    ({ id, object }) =>
      isKind(id, Kind.namespace, Kind.crd) ||
      isCopied(object) ||
      (!isWorkload(id) && object.metadata.labels?.[Label.scripts])
  )
  for (const { key } of pre) addEdges(graph, key, settled(groundwork, false))
  const needed = reachableFrom(graph, keysOf(pre))
  const waiting = [...main, ...post].filter(({ key }) => !needed.has(key))
  addBarrier(graph, preHooks, keysOf(pre).map(ready), waiting)

  const later = dependentsOf(graph, [
    ...keysOf(post),
    ...keysOf(main.filter(({ directives }) => directives.phase === 'after'))
  ])
  const earlier = main.filter(({ key }) => !later.has(key))
  addBarrier(graph, '#main', settled(earlier, waits), post)
}

/** The edges that users asked for. */
export function explicitEdges(desired: DesiredRelease, waits: boolean, problems: Problem[]): Graph {
  const graph = declaredEdges(desired, problems)
  const { pre = [], main = [], post = [], test = [] } = Object.groupBy(desired.resources, ({ stage }) => stage)
  for (const hooks of [pre, post, test]) addOneByOne(graph, inHookOrder(hooks))
  addHooks(graph, pre, main, post, waits)
  addPhases(graph, main, [...pre, ...main, ...post])
  return graph
}
