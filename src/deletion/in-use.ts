import { jobEnd } from '../health/job.ts'
import { isAtWork, isLeaving } from '../health/pods.ts'
import type { LiveState } from '../kube/live-state.ts'
import { valueAt } from '../model/field-path.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import { isCustomResource, isKind, isWorkload, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import type { Deletion } from '../plan/snapshot.ts'
import { holdBackOf } from '../workloads/held-back-pods.ts'
import { isPodOf } from '../workloads/pods.ts'
import type { DeletionScope } from './decide-deletions.ts'
import { spareContainers } from './rules/decide-deletion.ts'
import { neededBy, podsThatStay } from './rules/guards/in-use.ts'

async function readWorkloads(state: LiveState, ids: ObjectId[]): Promise<KubeObject[]> {
  const workloads = ids.filter((id) => isWorkload(id) || isCustomResource(id))
  state.expect(workloads)
  return (await Promise.all(workloads.map((id) => state.find(id)))).filter((live) => live !== undefined)
}

/** Deleting it would cut a migration off halfway. */
async function spareRunningJob(state: LiveState, deletion: Deletion): Promise<Deletion> {
  const { action, entry, live } = deletion
  if (action !== 'delete' || !live || !isKind(entry, Kind.job) || jobEnd(live) || isLeaving(live)) return deletion
  if (valueAt(live, 'spec', 'suspend') === true) return deletion
  const pods = await state.runningPods(entry.namespace)
  const isRunning = pods ? pods.some((pod) => isPodOf(pod, live) && isAtWork(pod)) : valueAt(live, 'status', 'active')
  return isRunning ? { ...deletion, action: 'protect', reason: 'it is still running' } : deletion
}

/**
 * Keeps for a later run what running pods use, unless they go too, or their owners are among the `replaced`. With `sparesTemplates`, for a cleanup, also what a
 * surviving workload would use, since its template is not rolled back.
 */
export async function spareWhatIsUsed(
  given: Deletion[],
  { session, state, declared, isUninstall }: DeletionScope,
  { sparesTemplates = false, replaced = [] }: { sparesTemplates?: boolean; replaced?: KubeObject[] } = {}
): Promise<Deletion[]> {
  const deletions = isUninstall ? given : await Promise.all(given.map((one) => spareRunningJob(state, one)))
  const going = deletions.flatMap(({ action, live }) => (action === 'delete' && live ? live : []))
  const kept = deletions.flatMap(({ action, live }) => (action === 'keep' || action === 'protect' ? (live ?? []) : []))
  const usable = going.filter((object) => isKind(object, Kind.configMap, Kind.secret, Kind.pvc, Kind.serviceAccount))
  const namespaces = new Set(usable.map(({ metadata }) => metadata.namespace ?? ''))
  if (usable.length === 0 && !sparesTemplates) return deletions
  const lists = await Promise.all([...namespaces].map((namespace) => state.runningPods(namespace)))
  const pods = podsThatStay(
    lists.flatMap((list) => list ?? []),
    [...going, ...replaced],
    kept
  )
  const workloads = sparesTemplates || lists.includes(undefined) ? await readWorkloads(state, declared) : []
  const users = [...pods, ...kept.filter(isWorkload), ...(sparesTemplates ? [...workloads, ...kept] : [])]
  const needed = neededBy(
    users,
    going.filter((object) => sparesTemplates || !isKind(object, Kind.namespace))
  )
  // Without sight of the pods, the old ones of a workload that holds them back may use anything.
  const holder = lists.includes(undefined) ? workloads.find(holdBackOf) : undefined
  const spared = deletions.map((deletion): Deletion => {
    const user = needed.get(keyOf(deletion.entry))
    const mayBeUsed = holder && usable.includes(deletion.live as KubeObject)
    const reason = user
      ? `${user.kind}/${user.metadata.name} ${isKind(user, Kind.pod) ? 'still' : 'now'} uses it`
      : mayBeUsed && `the old pods of ${holder.kind}/${holder.metadata.name} may use it`
    return reason ? { ...deletion, action: 'protect', reason } : deletion
  })
  return spareContainers(spared, declared, { release: session.release, isUninstall })
}
