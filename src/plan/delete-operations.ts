import { isDue, type Deletion, type DeletionBasis } from '../deletion/rules/deletion.ts'
import { deletionWaves } from '../deletion/rules/order.ts'
import { keyOf } from '../model/identity.ts'
import { isCustomResource } from '../model/kinds.ts'
import { inSequence, type Operation } from './operation.ts'

/** Deletes group by group. A group that does not go holds back the next, so an operator outlives its resources. */
export function deleteOperations(
  name: string,
  deletions: Deletion[],
  waits: boolean,
  basis?: DeletionBasis
): Operation[] {
  if (deletions.length === 0) return []
  const operationsFor = ({ entry, action }: Deletion): Operation[] => {
    const key = keyOf(entry)
    // Even without `wait`, an operator has to outlive its resources.
    const isAwaited = action === 'delete' && (waits || isCustomResource(entry))
    const deleting: Operation = { type: 'delete', id: `delete ${key}`, after: [], key, isAwaited }
    return isAwaited ? [deleting, { type: 'awaitGone', id: `gone ${key}`, after: [deleting.id], key }] : [deleting]
  }
  return inSequence(
    [{ type: 'confirmDeletions', id: name, after: [], deletions, basis }],
    ...deletionWaves(deletions.filter(isDue)).map((wave) => wave.flatMap(operationsFor))
  )
}
