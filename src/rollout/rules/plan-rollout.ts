import { isDue, objectsToDelete, type Deletion } from '../../deletion/rules/deletion.ts'
import { entryFor } from '../../history/inventory.ts'
import type { Check } from '../../model/check.ts'
import { idOf, keyOf } from '../../model/identity.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { untilPause, type Step, type StepSummary } from '../../model/rollout.ts'
import { withStuckPodDeletion } from '../../plan/apply-operations.ts'
import { deleteOperations } from '../../plan/delete-operations.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import { inSequence, toOperation, type Operation, type Plan } from '../../plan/operation.ts'
import { checkOperations, commitAndPrune, commitId, verifyOperations } from '../../plan/planners.ts'
import { deletionBasisOf, type Snapshot } from '../../plan/snapshot.ts'
import { isEditedSincePause, stableVersionOf } from '../../workloads/held-deployment.ts'
import { afterEarlierRollout, endHolds, isConfigCopy, trafficReturn } from './plan-return.ts'
import { passOnce, StepPlanner } from './plan-steps.ts'
import { promotionOperations } from './promotion.ts'
import { isExposed, type HeldObject, type Rollout, type Target } from './rollout.ts'
import { plannedShare } from './shares.ts'

/** The share that is asked for once this many steps have begun. */
const percentAfter = (steps: Step[], begun: number): number =>
  steps.slice(0, begun).findLast(({ percent }) => percent !== undefined)?.percent ?? 0

/** One row a step, between `start` and `promote`. */
function plannedSteps({ participants }: Rollout, steps: Step[]): StepSummary[] {
  return [{ text: 'start' }, ...steps, { text: 'promote' }].map((row, index) => {
    const share = index > steps.length ? '100%' : plannedShare(participants, percentAfter(steps, index))
    const isIdle = participants.length === 0 && row.text !== 'pause' && row.text !== 'promote'
    return { name: row.text, share, state: isIdle ? 'skipped' : 'planned', checks: [] }
  })
}

/** Whether the cluster is as the pause left it. Otherwise the rollout starts again, at the share that it had. */
function isAsPaused({ desired, held, earlierCopies }: Snapshot, revision: number, own: Target[]): boolean {
  const keys = new Set(own.map(({ id }) => keyOf(id)))
  const deployments = held.filter(({ id }) => isKind(id, Kind.deployment))
  const isIntact = ({ live }: HeldObject): boolean =>
    stableVersionOf(live)?.revision === revision && !isEditedSincePause(live)
  return (
    desired.rollout?.resumed !== undefined &&
    deployments.length > 0 &&
    deployments.every(isIntact) &&
    held.every(({ id }) => keys.has(keyOf(id))) &&
    earlierCopies.every((copy) => isConfigCopy(copy) || !isDue(copy))
  )
}

function step(index: number, operations: Operation[]): Operation[] {
  return inSequence([{ type: 'beginStep', id: `step ${index}`, after: [], index }], operations, [
    { type: 'endStep', id: `step ${index}: end`, after: [] }
  ])
}

/** A canary or blue-green rollout, up to its next pause or to its end. */
export function planRollout(snapshot: Snapshot, rollout: Rollout): Plan {
  const { changes, desired, earlierCopies, deletions, removes } = snapshot
  const { strategy, steps, resumed } = desired.rollout as NonNullable<DesiredRelease['rollout']>
  const { participants, copies, copyChanges } = rollout
  const planner = new StepPlanner(snapshot, rollout, strategy)
  const { objects } = planner
  const goesOn = isAsPaused(snapshot, rollout.revision, objects)
  const done = resumed?.steps.length ?? 1
  const due = untilPause(steps.slice(done - 1))
  const deletionBasis = deletionBasisOf(snapshot)

  /** Watches the new pods and the checks beside these operations. A step has one such part. */
  const watching = (index: number, percent: number, checks: Check[], operations: Operation[]): Operation[] => [
    toOperation(`step ${index}: watch`, { type: 'watchCanary', canary: planner.targetsAt(percent), checks }),
    ...inSequence(operations, [toOperation(`step ${index}: end watch`, { type: 'endWatch' })])
  ]
  const readShare = (name: string, percent: number): Operation[] => [
    toOperation(name, { type: 'readShare', sharing: planner.sharingAt(percent) })
  ]

  // After a pause this is the end of that step, and users may be meeting the new pods.
  const start = (): Operation[] => {
    const percent = percentAfter(steps, done - 1)
    const size = strategy === 'blue-green' ? 100 : percent || (steps.find((one) => one.percent)?.percent ?? 0)
    const checks = planner.checksAt(percent)
    const checking = checkOperations('start', resumed ? passOnce(checks) : checks, planner.targetsAt(percent))
    const sharing = inSequence(checking, planner.shift('start', percent), readShare('start: share', percent))
    const watched = watching(done - 1, percent, goesOn ? checks : [], sharing)
    return step(done - 1, inSequence(planner.start(percent, size, goesOn), watched))
  }
  const stages = due.map(({ percent, ms }, offset): Operation[] => {
    const index = done + offset
    const before = percentAfter(steps, index - 1)
    if (percent === undefined) {
      const going = removes ? objectsToDelete(deletions).map(idOf) : []
      const pause = { index, desired, early: [...rollout.early], howToReach: planner.howToReach(before), going }
      return inSequence(deleteOperations('earlier config', earlierCopies.filter(isConfigCopy), true, deletionBasis), [
        toOperation(commitId, { type: 'pause', ...pause, objects, deployments: planner.pausedAt(before) })
      ])
    }
    if (participants.length === 0) return []
    const name = `step ${index}`
    const sharing = inSequence(planner.share(name, before, percent), readShare(`${name}: share`, percent))
    const waiting = inSequence(
      [toOperation(`${name}: wait`, { type: 'wait', ms })],
      readShare(`${name}: last share`, percent)
    )
    // A check of pods that only start in this step cannot be watched before they are there.
    const checks = planner.checksAt(percent)
    return checks.length > planner.checksAt(before).length
      ? step(index, inSequence(sharing, watching(index, percent, checks, waiting)))
      : step(index, watching(index, percent, checks, inSequence(sharing, waiting)))
  })
  const promotion = (): Operation[][] => {
    const [index, percent] = [steps.length + 1, percentAfter(steps, steps.length)]
    const checks = participants.length > 0 ? planner.checksAt(percent) : []
    const switching = planner
      .sharingAt(percent)
      .map((one) => toOperation(`promote: switch ${one.key}`, { type: 'handOverTraffic', ...one, percent: 100 }))
    const last = [...passOnce(checks), ...desired.checks.filter((check) => !checks.includes(check))]
    const promoting = inSequence(
      watching(index, percent, checks, switching),
      [toOperation('promote: end steering', { type: 'endSteering', objects })],
      promotionOperations(snapshot, rollout),
      verifyOperations({ ...snapshot, desired: { ...desired, checks: last } }, true)
    )
    const gone = copies.map((copy): Deletion => ({ entry: entryFor(copy), action: 'delete' }))
    return [step(index, promoting), commitAndPrune(snapshot, true, gone)]
  }
  const first = participants.length > 0 ? start() : []
  const sequence = inSequence(first, ...stages, ...(due.at(-1)?.text === 'pause' ? [] : promotion()))
  const held = goesOn ? [] : snapshot.held
  return {
    changes: [...changes, ...copyChanges],
    operations: afterEarlierRollout({ ...snapshot, held }, withStuckPodDeletion(sequence, changes)),
    deletionBasis,
    stopsOnFailure: true,
    onFailure: participants.length > 0 ? [trafficReturn(objects, true)] : [],
    // No pin keeps work from these, so their new pods go at once, and not only with the rollback.
    afterDiagnosis: endHolds(participants.filter(isExposed).map(({ change }) => change.resource)),
    rollout: { strategy, steps: plannedSteps(rollout, steps).map((row, index) => resumed?.steps[index] ?? row) }
  }
}
