import { isTask } from '../../changes/rerun-job.ts'
import { isDue } from '../../deletion/rules/deletion.ts'
import { inSequence, toOperation, type Plan } from '../../plan/operation.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import type { Target } from '../../rollout/rules/rollout.ts'
import { isAsleep } from './sleep.ts'

/** A sleeping preview wakes first. A Job or a hook may need the database, and so waits until that runs again. */
export function afterWaking({ changes, deletions, desired }: Snapshot, plan: Plan): Plan {
  const isAwaited = changes.some(({ resource, action }) => isTask(resource) && action !== 'none')
  const going = desired.action === 'delete' && isAwaited ? deletions.filter(isDue) : []
  const objects: Target[] = [
    ...changes.flatMap(({ resource: { type, id }, live }) => (isAsleep(live) ? { type, id } : [])),
    ...going.flatMap(({ type, entry, live }) => (type && isAsleep(live) ? { type, id: entry } : []))
  ]
  if (objects.length === 0) return plan
  return {
    ...plan,
    operations: inSequence([toOperation('wake', { type: 'wake', objects, isAwaited })], plan.operations)
  }
}
