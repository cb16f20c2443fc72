import { isKept, type Deletion } from '../deletion/rules/deletion.ts'
import { knownLater } from '../manifest/deferred.ts'
import { valueAt } from '../model/field-path.ts'
import { bareId, keyOf } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { isRolledOut } from '../model/kinds.ts'
import { isSubset, overlay } from '../model/object.ts'
import type { ResourceResult, State } from '../model/run-report.ts'
import { count } from '../model/wording.ts'
import { holdBackOf } from '../workloads/held-back-pods.ts'
import type { ResourceChange } from './change.ts'
import { diffOf } from './diff.ts'
import { asWritten } from './managers.ts'
import { isTask } from './rerun-job.ts'
import { describeRestart, whyRestarted } from './restart-reasons.ts'
import { isShared } from './shared-objects.ts'

export function restartsPods({ resource, live, result, action, keepsPods }: ResourceChange): boolean {
  if (!isRolledOut(resource.id) || !live || !result || action === 'none' || action === 'create') return false
  return keepsPods
    ? !isSubset(valueAt(result, 'spec', 'template'), valueAt(live, 'spec', 'template'))
    : !isSameJson(valueAt(live, 'spec', 'template'), valueAt(result, 'spec', 'template'))
}

/** What a change does to running pods. */
export function effectOnPods(change: ResourceChange): Pick<ResourceResult, 'restarts' | 'details'> {
  const { action, keepsPods, result, live, body, restartedBy } = change
  if (!restartsPods(change) && restartedBy.length === 0) return { restarts: false, details: [] }
  const held = action !== 'replace' || keepsPods ? holdBackOf(result ?? overlay(live ?? body, body)) : undefined
  if (!held) return { restarts: true, details: [] }
  const pods = held.isAll ? 'every pod' : count(held.pods, 'pod')
  return { restarts: !held.isAll, details: [`leaves ${pods} at the old revision, because ${held.reason}`] }
}

export const isHeldBack = ({ outcome }: ResourceChange, state: State): boolean =>
  state === 'skipped' && outcome !== 'unchanged'

/** Each line that it adds stands for a value that is known later, in place of one that it removes. */
function hasOnlyUnknownValues(diff = ''): boolean {
  const added: string[] = diff.match(/^\+.*/gm) ?? []
  const removed = diff.match(/^-.*/gm) ?? []
  return added.length > 0 && added.length === removed.length && added.every((line) => line.includes(knownLater))
}

function describeScaling({ live, result, startsAt }: ResourceChange): string | undefined {
  const [from, to] = [live, result].map((object) => valueAt(object, 'spec', 'replicas'))
  const isScaled = typeof from === 'number' && typeof to === 'number' && from !== to && !startsAt
  return isScaled ? `scales from ${from} to ${to}` : undefined
}

export function plannedResult(change: ResourceChange): ResourceResult {
  const result = changeResult(change, 'planned')
  return change.unchecked || result.mayRestart ? { ...result, state: 'unchecked' } : result
}

export function changeResult(change: ResourceChange, state: State): ResourceResult {
  const { resource, outcome, live, result, body } = change
  const isPlanned = state === 'planned' || state === 'unchecked'
  if (state === 'skipped')
    return { ...resource.id, change: 'unchanged', state, isHeldBack: isHeldBack(change, state), details: [] }
  const pods = effectOnPods(change)
  const restart = outcome === 'unchanged' && !isPlanned ? undefined : whyRestarted(change, restartsPods(change))
  const mayRestart = isPlanned && restart?.isSure === false
  const surprises = [
    isPlanned && describeScaling(change),
    change.startsAt && `scaled from 0 to ${change.startsAt}, which its autoscaler never does`,
    ...pods.details,
    ...change.overwrites.map((edit) => `${isPlanned ? 'overwrites' : 'overwrote'} ${edit}`),
    ...(change.details ?? [])
  ].filter((detail) => typeof detail === 'string')
  const details = [
    change.isAdopted && 'adopted',
    change.action === 'patch' && resource.directives.mode !== 'images' && (isShared(resource) ? 'shared' : 'patched'),
    ...(mayRestart ? restart.reasons : outcome === 'unchanged' ? [] : describeRestart(change)),
    ...surprises,
    isPlanned && change.unchecked && `unchecked: ${change.unchecked}`
  ]
  // Without the server's dry run, the new side has no defaults to cancel those of the old.
  const old = live && (!result || result === body) ? asWritten(live) : live
  // The diff of everything new would bury a deploy's report; a plan is read for it.
  const showsDiff = outcome !== 'unchanged' && change.action !== 'await' && (isPlanned || outcome === 'updated')
  const diff = (showsDiff && diffOf(change.action === 'create' ? undefined : old, result ?? body, body)) || undefined
  return {
    ...resource.id,
    change: mayRestart && outcome === 'unchanged' ? 'updated' : outcome,
    state,
    runs: isTask(resource) && (outcome === 'created' || outcome === 'replaced'),
    restarts: !mayRestart && (pods.restarts || (restart?.isSure && pods.details.length === 0)),
    mayRestart,
    mayUpdate: isPlanned && outcome === 'updated' && hasOnlyUnknownValues(diff),
    isPredicted: change.isPredicted,
    reasons: restart?.reasons,
    surprises,
    details: details.filter((detail) => typeof detail === 'string'),
    diff
  }
}

/** An object that is written at several stages is reported as it was first changed, and as it ended. */
export function onePerObject(results: ResourceResult[]): ResourceResult[] {
  return [...Map.groupBy(results, keyOf).values()].map((all) => {
    const first = all.reduce((a, b) => (a.change === 'unchanged' && b.change !== 'unchanged' ? b : a))
    return { ...first, state: all.find(({ state }) => state === 'failed' || state === 'pending')?.state ?? first.state }
  })
}

export const unpatched = 'it stays, without what this release added to it'

/** Nothing for an object that was gone already. `state` applies where the deletion does something. */
export function deletionResult(deletion: Deletion, state: State, detail?: string): ResourceResult[] {
  const { entry, action, reason } = deletion
  const id = bareId(entry)
  if (action === 'forget') return []
  if (isKept(deletion) || state === 'left') {
    return [{ ...id, change: 'kept', state: 'left', details: [reason ?? detail ?? ''] }]
  }
  const details = [action === 'unpatch' && unpatched, detail].filter((text) => typeof text === 'string')
  return [{ ...id, change: action === 'unpatch' ? 'updated' : 'deleted', state, details }]
}
