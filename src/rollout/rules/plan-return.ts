import type { Deletion } from '../../deletion/rules/deletion.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { deleteOperations } from '../../plan/delete-operations.ts'
import { inSequence, toOperation, type Operation } from '../../plan/operation.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { targetOf, type Target } from './rollout.ts'
import { drainMs } from './timing.ts'

export const awaitStableId = 'await the stable version'

/** With `mustServe`, a stable version that is not ready is a failure. Otherwise both versions are left to serve. */
export const trafficReturn = (objects: Target[], mustServe: boolean): Operation =>
  toOperation('return traffic', { type: 'returnTraffic', objects: objects.map(targetOf), mustServe })

/** Once the traffic is back: the new pods go, and only then the pins. */
export const endHolds = (objects: Target[]): Operation[] =>
  objects.length === 0
    ? []
    : inSequence(
        [toOperation('restore templates', { type: 'restoreTemplates', objects: objects.map(targetOf) })],
        [toOperation('end steering', { type: 'endSteering', objects: objects.map(targetOf) })]
      )

/** Pods may read a copy of their configuration until the run's end. Nothing needs the other copies that long. */
export const isConfigCopy = ({ entry }: Deletion): boolean => isKind(entry, Kind.configMap, Kind.secret)

/** Puts the end of an earlier rollout, paused or killed, before a plan's own operations. */
export function afterEarlierRollout({ held, earlierCopies, desired }: Snapshot, operations: Operation[]): Operation[] {
  const mustServe = desired.restores !== undefined
  const removal = deleteOperations(
    'earlier copies',
    earlierCopies.filter((copy) => !isConfigCopy(copy)),
    true
  )
  if (held.length === 0) return inSequence(removal, operations)
  return inSequence(
    desired.action === 'delete'
      ? []
      : [toOperation(awaitStableId, { type: 'awaitStable', objects: held.map(targetOf), mustServe })],
    [trafficReturn(held, mustServe)],
    endHolds(held),
    // Format 2 ran the new version as a copy of the Deployment, whose pods have only just lost their traffic.
    earlierCopies.some(({ entry }) => isKind(entry, Kind.deployment))
      ? [toOperation('drain copies', { type: 'wait', ms: drainMs })]
      : [],
    removal,
    operations
  )
}
