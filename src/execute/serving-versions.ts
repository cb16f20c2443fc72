import { restartsPods } from '../changes/results.ts'
import { isServing } from '../health/pods.ts'
import { isObserved } from '../health/status.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { containersIn, type Pod } from '../model/pod-spec.ts'
import { count, listSome } from '../model/wording.ts'
import { isUpToDate } from '../workloads/up-to-date.ts'
import type { ResourceRun } from './resource-run.ts'

/** Where an image tells the two versions apart, it is named. */
function nameOf(version: string, own: KubeObject, other: KubeObject): string {
  const others = containersIn(other)
  // A pod may have more containers than its template.
  const images = containersIn(own)
    .filter(({ name }) => !isKind(own, Kind.pod) || others.some((one) => one.name === name))
    .flatMap(({ image }) => (image && !others.some((one) => one.image === image) ? image : []))
  return images.length > 0 ? `${version} (${listSome([...new Set(images)], 2)})` : version
}

/** How many ready pods have the template that the workload has now, and how many an earlier one. */
function readyPods({ tracker }: ResourceRun): { fresh: number; stale: number; stalePod?: Pod } | undefined {
  if (!tracker?.context.podsOf(tracker.object)) return undefined
  const { object, context } = tracker
  const sets = isKind(object, Kind.deployment) ? context.replicaSetsOf(object) : undefined

  const isFresh = (pod: Pod): boolean =>
    (isKind(object, Kind.deployment) || isObserved(object)) && isUpToDate(pod, object, sets)
  const { fresh = [], stale = [] } = Object.groupBy(tracker.pods.filter(isServing), (pod) =>
    isFresh(pod) ? 'fresh' : 'stale'
  )
  return { fresh: fresh.length, stale: stale.length, stalePod: stale[0] }
}

function describe(run: ResourceRun, before: KubeObject): string {
  const { change, state } = run
  const pods = readyPods(run)
  // After an earlier failure, the template that this run found is not what the old pods have.
  const [newer, older] = [
    nameOf('the new version', change.body, before),
    nameOf('the old version', pods?.stalePod ?? before, change.body)
  ]
  if (!run.object || run.interim) return `serves ${older}`
  if (state === 'ready') return `serves ${newer}`
  if (!pods) return `was updated to ${newer}, which is not ready`
  const goesOn = state === 'failed' || run.tracker?.isInTrouble ? '' : ', and is still rolling out'
  if (pods.stale === 0) return pods.fresh === 0 ? `has no ready pod${goesOn}` : `serves ${newer}`
  if (pods.fresh === 0) return `serves ${older}${goesOn}`
  return `serves ${newer} on ${count(pods.fresh, 'pod')}, and ${older} on ${pods.stale}${goesOn}`
}

/** After a failure, a line for each workload whose pods the run was to replace. */
export function servingVersions(runs: ResourceRun[]): string[] {
  const lines = runs.flatMap((run) => {
    const { change, subject, state } = run
    const { live, resource, restartedBy } = change
    const wasDue = restartsPods(change) || restartedBy.length > 0 || (state === 'failed' && isRolledOut(resource.id))
    return live && wasDue ? `${subject} ${describe(run, live)}.` : []
  })
  return lines.length > 20 ? [...lines.slice(0, 20), `${lines.length - 20} more workloads were to change.`] : lines
}
