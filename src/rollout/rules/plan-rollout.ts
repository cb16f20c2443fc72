import type { Deletion } from '../../deletion/rules/deletion.ts'
import { entryFor } from '../../history/inventory.ts'
import type { Check } from '../../model/check.ts'
import { valueAt } from '../../model/field-path.ts'
import type { Resource } from '../../model/resource.ts'
import { untilPause, type Step, type StepSummary } from '../../model/rollout.ts'
import { applyOperations, awaitedKeys, withStuckPodDeletion } from '../../plan/apply-operations.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import {
  inSequence,
  toOperation,
  type CanaryTargets,
  type Operation,
  type Plan,
  type Steering
} from '../../plan/operation.ts'
import { checkOperations, commitAndPrune, commitId, verifyOperations } from '../../plan/planners.ts'
import { deletionBasisOf, type Snapshot } from '../../plan/snapshot.ts'
import { graphWithCopies } from './layout.ts'
import { routesOf, servicesOf } from './participants.ts'
import { awaitsPromotion, promotionOperations } from './promotion.ts'
import { afterEarlierRollout, drain, returnTraffic } from './plan-return.ts'
import type { Participant, Rollout } from './rollout.ts'
import { describeShare, podsFor } from './shares.ts'
import { canarySelector, copyName } from './traffic.ts'

const canaryOf = ({ copies }: Rollout, { change }: Participant): Resource =>
  copies.find(({ copyOf }) => copyOf === change.resource.key) as Resource

/** One row a step, between `start` and `promote`. */
function plannedSteps({ participants }: Rollout, steps: Step[]): StepSummary[] {
  const rows = [{ text: 'start', percent: 0 }, ...steps, { text: 'promote', percent: 100 }]
  return rows.map(({ text }, index) => {
    const percent = rows.slice(0, index + 1).findLast((row) => row.percent !== undefined)?.percent ?? 0
    return { name: text, share: describeShare(participants, percent), state: 'planned', checks: [] }
  })
}

function canaryTargets(rollout: Rollout): CanaryTargets {
  const { participants, revision } = rollout
  return {
    canaries: participants.map((one) => canaryOf(rollout, one).key),
    stable: participants.map(({ change }) => change.resource.key),
    aliases: servicesOf(participants).map(({ id }) => [`${id.namespace}/${id.name}`, copyName(id.name, revision)])
  }
}

/** The checks are watched from the first pass on, so later they only have to be passed again. */
const passOnce = (checks: Check[]): Check[] => checks.map((check) => ({ ...check, forMs: 0 }))

function shiftOperations(name: string, rollout: Rollout, percent: number): Operation[] {
  const { participants, revision } = rollout
  const steer = (resource: Resource, to: Steering): Operation =>
    toOperation(`${name}: steer ${resource.key}`, { type: 'steer', key: resource.key, to })
  if (percent === 0) return []
  if (percent === 100)
    return servicesOf(participants).map((service) =>
      steer(service, { selector: canarySelector(service.id.name, revision) })
    )
  const weighted = servicesOf(participants.filter(({ routes }) => routes.length > 0))
  const copiesIn = (namespace: string): Record<string, string> =>
    Object.fromEntries(
      weighted.filter(({ id }) => id.namespace === namespace).map(({ id }) => [id.name, copyName(id.name, revision)])
    )
  return [
    ...routesOf(participants).map((route) => steer(route, { copies: copiesIn(route.id.namespace), percent })),
    ...participants
      .filter(({ routes }) => routes.length === 0)
      .map((one) =>
        toOperation(`${name}: admit ${one.change.resource.key}`, { type: 'admitPods', key: canaryOf(rollout, one).key })
      )
  ]
}

/** Grows the copies, checks them, and only then gives them their share. */
function shareOperations(name: string, rollout: Rollout, percent: number, checks: Check[]): Operation[] {
  const grow = rollout.participants.flatMap((one): Operation[] => {
    const { key } = canaryOf(rollout, one)
    const scale = toOperation(`${name}: scale ${key}`, { type: 'scaleUp', key, replicas: podsFor(one, percent) })
    return [scale, { type: 'awaitReady', id: `${name}: ready ${key}`, after: [scale.id], key }]
  })
  return inSequence(
    grow,
    checkOperations(name, passOnce(checks), canaryTargets(rollout)),
    shiftOperations(name, rollout, percent)
  )
}

/** Watches the new pods and the checks beside these operations. A step has one such part. */
function watching(index: number, rollout: Rollout, checks: Check[], operations: Operation[]): Operation[] {
  return [
    { type: 'watchCanary', id: `step ${index}: watch`, after: [], canary: canaryTargets(rollout), checks },
    ...inSequence(operations, [{ type: 'endWatch', id: `step ${index}: end watch`, after: [] }])
  ]
}

function step(index: number, operations: Operation[]): Operation[] {
  return inSequence([{ type: 'beginStep', id: `step ${index}`, after: [], index }], operations, [
    { type: 'endStep', id: `step ${index}: end`, after: [] }
  ])
}

/** After a pause this is the end of that step: the copies are there, and users may be meeting them. */
function startOperations({ changes, graph }: Snapshot, rollout: Rollout, index: number, checks: Check[]): Operation[] {
  const { early, copies, copyChanges, configNames } = rollout
  const first = [...changes.filter(({ resource }) => early.has(resource.key)), ...copyChanges]
  const order = graphWithCopies(graph, copies)
  const applies = applyOperations(first, order, awaitedKeys(first, order, true), 'start: ').map((one) =>
    one.type === 'apply' && early.has(one.key) ? { ...one, configNames } : one
  )
  const [due, watched] = index === 0 ? [checks, []] : [passOnce(checks), checks]
  const checking = checkOperations('start', due, canaryTargets(rollout))
  return step(index, inSequence(applies, watching(index, rollout, watched, checking)))
}

/** A canary or blue-green rollout, up to its next pause or to its end. */
export function planRollout(snapshot: Snapshot, rollout: Rollout): Plan {
  const { changes, desired, earlierCopies } = snapshot
  const { strategy, steps, resumed } = desired.rollout as NonNullable<DesiredRelease['rollout']>
  const { participants, copies, copyChanges } = rollout
  const steered = [...servicesOf(participants), ...routesOf(participants)]
  const copyIds = copies.map(({ id }) => id)
  const returning = returnTraffic('return traffic', steered, copyIds)
  const checks = desired.checks.filter((check) => !awaitsPromotion(check, changes, rollout))
  const done = resumed?.steps.length ?? 1
  const due = untilPause(steps.slice(done - 1))

  const stages = due.map(({ percent, ms }, offset): Operation[] => {
    const index = done + offset
    if (percent === undefined) {
      const early = [...rollout.early]
      return [toOperation(commitId, { type: 'pause', index, desired, early, howToReach: howToReach(rollout) })]
    }
    const hold: Operation = { type: 'hold', id: `step ${index}: hold`, after: [], ms }
    const sharing = inSequence(shareOperations(`step ${index}`, rollout, percent, checks), [hold])
    return step(index, watching(index, rollout, checks, sharing))
  })
  const promotion = (): Operation[][] => {
    const promoting = inSequence(
      shareOperations('promote', rollout, 100, checks),
      [drain('stable')],
      promotionOperations(snapshot, rollout, returning)
    )
    const gone = [
      ...copies.map((copy): Deletion => ({ entry: entryFor(copy), action: 'delete' })),
      ...(resumed ? earlierCopies : [])
    ]
    const last = [...passOnce(checks), ...desired.checks.filter((check) => !checks.includes(check))]
    const verified = verifyOperations({ ...snapshot, desired: { ...desired, checks: last } }, true)
    const index = steps.length + 1
    return [step(index, watching(index, rollout, checks, promoting)), verified, commitAndPrune(snapshot, true, gone)]
  }
  const start = startOperations(snapshot, rollout, done - 1, checks)
  const sequence = inSequence(start, ...stages, ...(due.at(-1)?.text === 'pause' ? [] : promotion()))
  const operations = withStuckPodDeletion(sequence, changes)
  return {
    changes: [...changes, ...copyChanges],
    operations: resumed ? operations : afterEarlierRollout(snapshot, operations),
    deletionBasis: deletionBasisOf(snapshot),
    stopsOnFailure: true,
    onFailure: [returning],
    rollout: { strategy, steps: plannedSteps(rollout, steps).map((row, index) => resumed?.steps[index] ?? row) }
  }
}

function howToReach({ participants, revision }: Rollout): string[] {
  return servicesOf(participants).map(({ id, object }) => {
    const name = copyName(id.name, revision)
    const port = Number(valueAt(object, 'spec', 'ports', 0, 'port')) || 80
    return `The new version is behind Service/${name}: kubectl -n ${id.namespace} port-forward service/${name} 8080:${port}`
  })
}
