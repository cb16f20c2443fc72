import type { ExecutionContext } from '../execute/context.ts'
import type { ResourceRun } from '../execute/resource-run.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { isScaledToZero, podTemplateOf } from '../model/pod-spec.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { note } from '../session/session.ts'
import { refreshedImages, runningImages, showsDigest, type Workload } from './rules/running-images.ts'

/** Pods come on a watch of their own, which may be a little behind that of their workload. */
const mostLagMs = 1500

/** Asking for the pods of anything else would open a watch for nothing. */
const mayHavePods = ({ tracker, change: { body } }: ResourceRun): boolean =>
  tracker !== undefined && podTemplateOf(body) !== undefined && !isKind(body, Kind.cronJob) && !isScaledToZero(body)

/** Notes the digests that the release's pods run, for the `images` output and the revision. */
export async function recordImages(context: ExecutionContext, desired: DesiredRelease): Promise<void> {
  const { session, watches, store, result, stopped } = context
  const runs = [...context.runs.values()].filter(({ change }) => change.resource.directives.mode !== 'external')
  // A change may keep a tag in place of the digest that was asked for.
  const asked = new Map(desired.imageRules ? desired.resources.map(({ key, object }) => [key, object]) : [])
  const workloadOf = (run: ResourceRun): Workload => ({
    object: asked.get(run.change.resource.key) ?? run.change.resource.object,
    pods: mayHavePods(run) ? (run.tracker?.pods ?? []) : []
  })
  const isBehind = (run: ResourceRun): boolean => {
    if (!run.latest || !mayHavePods(run)) return false
    const health = watches.healthContext(false)
    health.podsOf(run.latest)
    const workload = workloadOf(run)
    const hasUntold = workload.pods.some(({ status }) => !status?.containerStatuses?.[0]?.imageID)
    return !health.isComplete || (isRolledOut(run.latest) && hasUntold && !showsDigest(workload))
  }
  const deadline = performance.now() + mostLagMs
  await watches.until(() => !runs.some(isBehind) || performance.now() > deadline || undefined, stopped)

  // The `images` input also reaches the hooks that did not fire.
  const workloads = [...runs.map(workloadOf), ...desired.dormant.map(({ object }) => ({ object, pods: [] }))]
  const stored = desired.restores?.data?.images
  const { lines, notes } = stored
    ? { lines: refreshedImages(stored, workloads), notes: [] }
    : runningImages(workloads, desired.imageRules)
  for (const text of notes) note(session, text)
  result.images = lines
  if (store) store.draft.data.images = lines
}
