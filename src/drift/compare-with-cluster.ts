import { fingerprintOf } from '../changes/diff.ts'
import { isDenied } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { bareId, displayName, keyOf, keyOfObject, type ReleaseId } from '../model/identity.ts'
import { isLeaving, namespaceOf, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { messageOf, problemOf, type Problem } from '../model/problem.ts'
import type { InventoryEntry, WorkloadImages } from '../model/revision.ts'
import type { Drift, FieldDrift, ResourceResult, State } from '../model/run-report.ts'
import { withoutSleep } from '../preview/rules/sleep.ts'
import { withoutRollout } from '../rollout/held-objects.ts'
import { isSteered } from '../rollout/rules/traffic.ts'
import { autoscalingOf, isSwitchedOff } from '../workloads/autoscalers.ts'
import { isEditedSincePause, isHeld } from '../workloads/held-deployment.ts'
import { withoutAccepted } from './rules/accepted-changes.ts'
import { addedFields } from './rules/added-fields.ts'
import { driftedFields, lostFields } from './rules/drifted-fields.ts'
import { driftedImages } from './rules/drifted-images.ts'
import { withoutPlatformAdditions } from './rules/platform-additions.ts'

/** The replicas are an autoscaler's, unless someone has set them to zero, from where it never scales up. */
async function driftOf(
  state: LiveState,
  expected: KubeObject,
  live: KubeObject,
  release: ReleaseId
): Promise<FieldDrift[]> {
  const fields = driftedFields(expected, live, release, false)
  if (!isSwitchedOff(expected, live) && !fields.some(({ field }) => field === 'spec.replicas')) return fields
  const scalers = await state.autoscalers(namespaceOf(live))
  const { isAutoscaled, startsAt } = autoscalingOf(expected, live, scalers ?? [], scalers !== undefined)
  const others = isAutoscaled ? driftedFields(expected, live, release, true) : fields
  return startsAt ? [...others, { field: 'spec.replicas', expected: `${startsAt} or more`, found: '0' }] : others
}

export interface Comparison {
  resources: ResourceResult[]
  found: Drift[]
  problems: Problem[]
  /** Changed objects of which the history holds no manifest. */
  uncompared: string[]
  /** By object: what others have added beside the manifest's fields. */
  added: Map<string, string[]>
}

/** Whether a run is under way, and may be replacing or pruning an object that is missing; or a rollout is paused. */
export type Activity = 'running' | 'paused' | undefined

const editedInPause: FieldDrift = { field: 'spec.template', expected: '(the paused version)', found: '(edited)' }

const leftByRollout: FieldDrift = {
  field: `metadata.annotations[${Annotation.heldBy}]`,
  expected: '(absent)',
  found: '(left by a rollout that did not end)'
}

export async function compareWithCluster(
  state: LiveState,
  release: ReleaseId,
  entries: InventoryEntry[],
  { objects, workloads = [] }: { objects: KubeObject[]; workloads?: WorkloadImages[] },
  activity: Activity
): Promise<Comparison> {
  const manifests = new Map(objects.map((object) => [keyOfObject(object), object]))
  const uncompared: string[] = []
  const added = new Map<string, string[]>()
  const compare = async (entry: InventoryEntry, live: KubeObject): Promise<FieldDrift[]> => {
    if (entry.mode === 'create-only') return []
    if (entry.mode === 'images') return driftedImages(entry, live, workloads)
    const isAsDeployed = [live, withoutPlatformAdditions(live)].some((one) => fingerprintOf(one) === entry.fingerprint)
    // Helm's manifests may leave the namespace out.
    const declared = manifests.get(keyOf(entry)) ?? manifests.get(keyOf({ ...entry, namespace: '' }))
    if (declared) {
      const [expected, found] = [withoutAccepted(declared, declared), withoutAccepted(live, declared)]
      // An addition outlasts a deploy, and is then part of the fingerprint.
      const additions = addedFields(expected, found, release)
      if (additions.length > 0) added.set(displayName(entry, release), additions)
      return isAsDeployed ? [] : driftOf(state, expected, found, release)
    }
    if (isAsDeployed) return []
    const lost = lostFields(live, release)
    if (lost.length === 0) uncompared.push(displayName(entry, release))
    return lost
  }
  const examine = async (entry: InventoryEntry): Promise<[State, FieldDrift[], Problem?]> => {
    try {
      const live = await state.find(entry)
      const gone = { expected: '(present)', found: live ? '(being deleted)' : '(missing)' }
      if (!live || isLeaving(live)) return activity === 'running' ? ['unchecked', []] : ['missing', [gone]]
      const isInRollout = isHeld(live) || isSteered(live)
      // Its stable template is in a ReplicaSet, which an account that only compares need not read.
      const hidesTemplate =
        isHeld(live) && !(await state.all({ type: knownTypes.replicaSet, namespace: entry.namespace }))
      if (hidesTemplate && activity) return ['unchecked', []]
      const fields = await compare(entry, withoutSleep(activity ? await withoutRollout(state, live) : live))
      if (isEditedSincePause(live)) fields.push(editedInPause)
      if (isInRollout && !activity) fields.push(leftByRollout)
      return [fields.length > 0 ? 'drifted' : 'in-sync', fields]
    } catch (error) {
      if (!isDenied(error)) throw error
      return ['unchecked', [], problemOf(displayName(entry, release), ` could not be compared: ${messageOf(error)}`)]
    }
  }
  state.expect(entries)
  const examined = await Promise.all(entries.map(async (entry) => [bareId(entry), ...(await examine(entry))] as const))
  return {
    resources: examined.map(([id, how]) => ({ ...id, change: 'unchanged', state: how, details: [] })),
    found: examined.flatMap(([id, , fields]) => fields.map((field) => ({ ...id, ...field }))),
    problems: examined.flatMap(([, , , problem]) => problem ?? []),
    uncompared,
    added
  }
}
