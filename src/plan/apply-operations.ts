import type { ResourceChange } from '../changes/change.ts'
import { possibleActions } from '../changes/decide-change.ts'
import { withControllerFields } from '../changes/foreign-fields.ts'
import { isTask, ttlOf } from '../changes/rerun-job.ts'
import { keyOf } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isBarrier } from './graph.ts'
import { barrier, idsOf, toOperation, type Operation } from './operation.ts'
import type { Edge, Graph } from './snapshot.ts'

/** The keys that are waited for: all that ask for it, and whatever another depends on. */
export function awaitedKeys(changes: ResourceChange[], graph: Graph, waits: boolean): Set<string> {
  const needed = new Set([...graph.values()].flat().flatMap(({ on, until }) => (until === 'ready' ? on : [])))
  const isAwaited = ({ resource: { key, directives }, isSkipped }: ResourceChange): boolean =>
    !isSkipped && (needed.has(key) || directives.hook !== undefined || (directives.wait && waits))
  return new Set(changes.filter(isAwaited).map(({ resource }) => resource.key))
}

/**
 * Writes these changes in the order of the graph, and waits for the awaited ones. Edges to other objects are left out.
 * `name` keeps the ids apart where a plan goes through the graph twice.
 */
export function applyOperations(changes: ResourceChange[], graph: Graph, awaited: Set<string>, name = ''): Operation[] {
  const byKey = new Map(changes.map((change) => [change.resource.key, change]))
  const instances = Map.groupBy(changes, ({ resource }) => keyOf(resource.id))
  const idFor = ({ on, until }: Edge): string | [] => {
    if (isBarrier(on)) return name + on
    if (!byKey.has(on)) return []
    return until === 'ready' && awaited.has(on) ? `${name}ready ${on}` : `${name}apply ${on}`
  }
  const operationsFor = (change: ResourceChange): Operation[] => {
    const { key, id } = change.resource
    const edges = graph.get(key) ?? []
    const hasWaited = edges.some(
      ({ on, isExplicit }) => isExplicit && (isBarrier(on) || byKey.get(on)?.action !== 'none')
    )
    // A hook of the same name may have written the object by then.
    const isShared = instances.get(keyOf(id))?.some((other) => other !== change && other.action !== 'none') ?? false
    // A controller may change a selector that it steers at any time.
    const isShifting = withControllerFields(change.body, change.live) !== change.body && change.action !== 'none'
    const mayBeOutdated = isShared || isShifting || change.wasHeld === true || (hasWaited && change.action !== 'none')
    const after = edges.flatMap(idFor)
    const first = (change.takesNodePorts ?? []).map((taken) =>
      toOperation(`${name}free node port ${taken.port}`, { type: 'freeNodePort', ...taken }, after)
    )
    if (isTask(change.resource) && change.resource.declaredName !== id.name && change.action === 'create')
      first.push({ type: 'stopEarlierJobs', id: `${name}stop earlier ${key}`, after, key })
    const task = { type: 'apply', key, mayBeOutdated, mayBecome: possibleActions(change) } as const
    const operations = [toOperation(`${name}apply ${key}`, task, [...after, ...idsOf(first)]), ...first]
    if (!awaited.has(key)) return operations
    operations.push({ type: 'awaitReady', id: `${name}ready ${key}`, after: [`${name}apply ${key}`], key })
    if (change.jobHash !== undefined && ttlOf(change.body) !== undefined)
      operations.push({ type: 'restoreTtl', id: `${name}ttl ${key}`, after: [`${name}ready ${key}`], key })
    return operations
  }
  const barriers = [...graph].filter(([key]) => isBarrier(key))
  return [
    ...barriers.map(([key, edges]) => barrier(name + key, edges.flatMap(idFor))),
    ...changes.flatMap(operationsFor)
  ]
}

/** Only for a run that holds the lock, and only for the StatefulSets that the release writes. */
export function withStuckPodDeletion(operations: Operation[], changes: ResourceChange[]): Operation[] {
  const sets = changes.filter(
    ({ resource: { id, directives } }) => isKind(id, Kind.statefulSet) && directives.mode !== 'external'
  )
  const keys = new Set(sets.map(({ resource }) => resource.key))
  return operations.flatMap((one) =>
    one.type === 'awaitReady' && keys.has(one.key)
      ? [one, { ...one, type: 'deleteStuckPods', id: `${one.id}: stuck pods` }]
      : one
  )
}
