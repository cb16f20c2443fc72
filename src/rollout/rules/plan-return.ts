import { isDue } from '../../deletion/rules/deletion.ts'
import type { ObjectId } from '../../model/identity.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import type { Resource } from '../../model/resource.ts'
import { deleteOperations } from '../../plan/delete-operations.ts'
import { inSequence, toOperation, type Operation } from '../../plan/operation.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { isSteered } from './traffic.ts'

/** For proxies to learn that pods are out, and for their requests to end, before those pods do. */
export const drain = (id: string): Operation => ({ type: 'hold', id: `drain ${id}`, after: [], ms: 5000 })

export function returnTraffic(id: string, steered: Pick<Resource, 'type' | 'id'>[], copies: ObjectId[]): Operation {
  const canaries = copies.filter((copy) => isKind(copy, Kind.deployment))
  const addresses = steered.map(({ type, id: object }) => ({ type, id: object }))
  return toOperation(id, { type: 'returnTraffic', steered: addresses, canaries })
}

/** Puts the end of an earlier rollout, paused or killed, before a plan's own operations. */
export function afterEarlierRollout(
  { changes, deletions, earlierCopies }: Snapshot,
  operations: Operation[]
): Operation[] {
  const steered = [
    ...changes.filter(({ live }) => isSteered(live)).map(({ resource }) => resource),
    ...deletions.flatMap(({ live, type, entry }) => (type && isSteered(live) ? { type, id: entry } : []))
  ]
  if (steered.length === 0 && earlierCopies.length === 0) return operations
  const copies = earlierCopies.map(({ entry }) => entry)
  const returning = returnTraffic('return earlier traffic', steered, copies)
  const removal = inSequence(
    earlierCopies.some(isDue) ? [drain('earlier copies')] : [],
    deleteOperations('earlier copies', earlierCopies, true)
  )
  // Nothing waits for the copies to go, so the lock is held past the commit.
  const rest = operations.map((one) => (one.type === 'commit' ? { ...one, isLast: false } : one))
  return inSequence([returning], [...removal, ...rest])
}
