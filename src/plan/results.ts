import { valueAt } from '../model/field-path.ts'
import { isSameJson } from '../model/json.ts'
import { isRolledOut } from '../model/kinds.ts'
import type { ResourceResult, State } from '../model/run-report.ts'
import { diffOf } from './diff.ts'
import { isTask } from './jobs.ts'
import { asWritten } from './managers.ts'
import type { Deletion, ResourceChange } from './plan.ts'

function restarts({ resource, live, result, action }: ResourceChange): boolean {
  if (!isRolledOut(resource.id) || !live || !result || action === 'none' || action === 'create') return false
  return !isSameJson(valueAt(live, 'spec', 'template'), valueAt(result, 'spec', 'template'))
}

export const isHeldBack = ({ change }: ResourceChange, state: State): boolean =>
  state === 'skipped' && change !== 'unchanged'

export function stepResult(step: ResourceChange, state: State): ResourceResult {
  const { resource, change, live, result, body } = step
  const isPlanned = state === 'planned' || state === 'unchecked'
  if (state === 'skipped')
    return { ...resource.id, change: 'unchanged', state, isHeldBack: isHeldBack(step, state), details: [] }
  const details = [
    step.isAdopted && 'adopted',
    step.action === 'patch' && 'patched',
    step.restartedBy.length > 0 && `because ${step.restartedBy.join(' and ')} changed`,
    ...step.overwrites.map((edit) => `${isPlanned ? 'overwrites' : 'overwrote'} ${edit}`),
    isPlanned && step.unchecked && `unchecked: ${step.unchecked}`
  ]
  // Without the server's dry run, the new side has no defaults to cancel those of the old.
  const old = live && (!result || result === body) ? asWritten(live) : live
  // The diff of everything new would bury a deploy's report; a plan is read for it.
  const showsDiff = change !== 'unchanged' && step.action !== 'await' && (isPlanned || change === 'updated')
  return {
    ...resource.id,
    change,
    state,
    runs: isTask(resource) && (change === 'created' || change === 'replaced'),
    restarts: restarts(step) || step.restartedBy.length > 0,
    details: details.filter((detail) => typeof detail === 'string'),
    diff: (showsDiff && diffOf(step.action === 'create' ? undefined : old, result ?? body, body)) || undefined
  }
}

/** Nothing for an object that was gone already. `state` applies where the removal does something. */
export function removalResult({ entry, action, reason }: Deletion, state: State, detail?: string): ResourceResult[] {
  const { apiVersion, kind, namespace, name } = entry
  const id = { apiVersion, kind, namespace, name }
  if (action === 'forget') return []
  if (action === 'keep' || action === 'protect' || state === 'left') {
    return [{ ...id, change: 'kept', state: 'left', details: [reason ?? detail ?? ''] }]
  }
  const details = [action === 'unpatch' && 'patch removed', detail].filter((text) => typeof text === 'string')
  return [{ ...id, change: action === 'unpatch' ? 'updated' : 'deleted', state, details }]
}
