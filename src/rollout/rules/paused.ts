import { isPaused } from '../../history/revisions.ts'
import { uniqueBy } from '../../model/collections.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { placeOf, UserError } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import type { History, PausedRollout, StoredRevision } from '../../model/revision.ts'
import type { StepSummary } from '../../model/rollout.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'

// What a paused revision stores, so that `promote` needs nothing else.

export function pausedRevision(history: History): StoredRevision | undefined {
  const latest = history.at(-1)
  return latest && isPaused(latest) ? latest : undefined
}

const stored = (resources: Resource[]): PausedRollout['resources'] =>
  // A hook that fires twice is two resources with one object.
  uniqueBy(resources, ({ object }) => object).map(({ object, origin, declaredName }) => ({
    object,
    origin: placeOf(origin),
    declaredName
  }))

export function toPaused(
  desired: DesiredRelease,
  early: string[],
  passed: StepSummary[],
  inputs: NonNullable<PausedRollout['inputs']>
): PausedRollout {
  const { resources, dormant, hooks, checks, values, description, notes, url, imageRules, rollout } = desired
  const hasRun = ({ key, stage, id, directives }: Resource): boolean =>
    early.includes(key) && (stage === 'pre' || (isKind(id, Kind.job) && directives.mode === 'owned'))
  return {
    strategy: rollout?.strategy ?? 'canary',
    steps: rollout?.steps ?? [],
    passed,
    resources: stored(resources),
    dormant: stored(dormant),
    done: resources.filter(hasRun).map(({ key }) => key),
    runsTests: resources.some(({ stage }) => stage === 'test'),
    inputs,
    release: { hooks, checks, values, description, notes, url, imageRules }
  }
}

/** `wanted` is the `revision` input. */
export function requirePaused(history: History, release: ReleaseId, wanted: number | undefined): StoredRevision {
  const paused = pausedRevision(history)
  if (paused && (wanted ?? paused.number) === paused.number) return paused
  throw new UserError(
    paused
      ? `Revision ${wanted} is not the paused one, which is ${paused.number}. Nothing was changed.`
      : `Release ${release.name} in namespace ${release.namespace} has no paused rollout. It may have been promoted, aborted or replaced; see command: status.`
  )
}
