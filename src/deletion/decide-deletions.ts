import type { ResourceChange } from '../changes/change.ts'
import { entryFor } from '../history/inventory.ts'
import { ApiError } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { uniqueBy } from '../model/collections.ts'
import { listAt } from '../model/field-path.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import { isCustomResource, isKind, isWorkload, Kind } from '../model/kinds.ts'
import { namespaceOf, type KubeObject } from '../model/object.ts'
import { withOwnership } from '../model/ownership.ts'
import type { Resource } from '../model/resource.ts'
import type { InventoryEntry } from '../model/revision.ts'
import { listData } from './list-namespace.ts'
import { decidePreviewNamespace, isPreviewNamespace } from './preview-namespace.ts'
import {
  allowsLossOf,
  isDue,
  isKept,
  isPreviewTeardown,
  objectsToDelete,
  type Deletion,
  type DeletionBasis,
  type DeletionPolicy
} from './rules/deletion.ts'
import { spareAddressedServices } from './rules/guards/addressed-service.ts'
import { spareContainers } from './rules/guards/contains-survivor.ts'
import { isUsedByPods, replacedWorkloads, spareWhatIsUsed } from './rules/guards/in-use.ts'
import { whyNamespaceStays } from './rules/guards/namespace-contents.ts'
import { isUnfinishedJob, spareRunningJobs } from './rules/guards/running-job.ts'
import { isClaimOfDeclared, pvcsOf } from './rules/guards/stateful-set-claims.ts'
import { decideDeletion } from './rules/object-guards.ts'

// The one way to a deletion, for prune, cleanup, rollback, replace and uninstall. This file reads what the guards in
// rules/ ask about, and they decide.

export interface DeletionRequest {
  /** From the history. Nothing else is ever deleted. */
  candidates: InventoryEntry[]
  /** Never removed, whatever the candidates say. */
  declared: ObjectId[]
  /** What the run is going to write, for deletions that are decided beforehand. */
  changes?: Promise<ResourceChange[]>
  /** It takes back what a failed run created, and restores nothing. */
  isCleanup?: boolean
}

async function claimsOf(state: LiveState, set: KubeObject | undefined, isCleanup = false): Promise<InventoryEntry[]> {
  if (!set || !isKind(set, Kind.statefulSet) || listAt(set, 'spec', 'volumeClaimTemplates').length === 0) return []
  return pvcsOf(set, (await state.all({ type: knownTypes.pvc, namespace: namespaceOf(set) })) ?? [], isCleanup)
}

/** Each candidate by itself. One that cannot be read stays in the history. */
async function decideEach(state: LiveState, policy: DeletionPolicy, request: DeletionRequest): Promise<Deletion[]> {
  const { candidates, declared, isCleanup } = request
  const spared = new Set([...declared, ...candidates.filter((one) => isClaimOfDeclared(one, declared))].map(keyOf))
  const decideAll = async (entries: InventoryEntry[]): Promise<Deletion[]> =>
    (await Promise.all(entries.filter((entry) => !spared.has(keyOf(entry))).map(decide))).flat()
  const decide = async (entry: InventoryEntry): Promise<Deletion[]> => {
    try {
      // A kind that is no longer served has no objects left.
      const type = entry.mode === 'external' ? undefined : await state.discovery.anyVersion(entry)
      if (type && !type.namespaced && entry.namespace !== '')
        return [{ entry, action: 'forget' }, ...(await decideAll([{ ...entry, namespace: '' }]))]
      const live = type && (await state.get(type, entry))
      const claims = await claimsOf(state, live, isCleanup)
      const deletion: Deletion = { entry, type, live, ...decideDeletion(entry, live, policy, claims) }
      if (deletion.action !== 'delete') return [deletion]
      const contents = isKind(entry, Kind.namespace) && (await listData(state.cluster, entry.name))
      const reason = contents && whyNamespaceStays(entry.name, contents, policy.release)
      return reason ? [{ ...deletion, action: 'protect', reason }] : [deletion, ...(await decideAll(claims))]
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      // A CRD stays anyway, and an account that is confined to its namespace cannot read one.
      const isUnreadable = !isKind(entry, Kind.crd) || allowsLossOf(entry, policy)
      return [{ entry, action: 'protect', isUnreadable, reason: `it cannot be read: ${error.message}` }]
    }
  }
  const distinct = uniqueBy(await decideAll(candidates), ({ entry }) => keyOf(entry))
  return spareContainers(distinct, declared, policy)
}

/** Against all that stays or still runs. */
async function spareNeeded(
  state: LiveState,
  policy: DeletionPolicy,
  { declared, changes: coming, isCleanup = false }: DeletionRequest,
  decided: Deletion[]
): Promise<Deletion[]> {
  const changes = (await coming) ?? []
  const bodies = changes.map(({ body }) => body)
  const unaddressed = policy.isUninstall ? decided : spareAddressedServices(decided, bodies, policy)
  const asking = objectsToDelete(unaddressed).filter(
    (one) => isUsedByPods(one) || (!policy.isUninstall && isUnfinishedJob(one))
  )
  const lists = [...new Set(asking.map(namespaceOf))].map(
    async (name) => [name, await state.runningPods(name)] as const
  )
  const pods = new Map(await Promise.all(lists))
  const needsWorkloads = isCleanup || asking.some((one) => isUsedByPods(one) && !pods.get(namespaceOf(one)))
  const ids = needsWorkloads ? declared.filter((id) => isWorkload(id) || isCustomResource(id)) : []
  state.expect(ids)
  const workloads = (await Promise.all(ids.map((id) => state.find(id)))).filter((live) => live !== undefined)

  const idle = policy.isUninstall ? unaddressed : spareRunningJobs(unaddressed, pods)
  const unused = spareWhatIsUsed(idle, { pods, workloads, isCleanup, replaced: replacedWorkloads(changes) })
  return spareContainers(unused, declared, policy)
}

export async function decideDeletions(
  state: LiveState,
  policy: DeletionPolicy,
  request: DeletionRequest
): Promise<Deletion[]> {
  const candidates = request.candidates.filter((entry) => !isPreviewNamespace(entry, policy))
  const decided = await decideEach(state, policy, { ...request, candidates })
  const [deletions, home] = await Promise.all([
    spareNeeded(state, policy, request, decided),
    isPreviewTeardown(policy) ? decidePreviewNamespace(state, policy, decided) : undefined
  ])
  if (!home) return deletions
  // What a pod still uses goes with the namespace, as the pod does.
  const goesAlong = (one: Deletion): boolean => one.action === 'protect' && isDue(home)
  return [...deletions.map((one): Deletion => (goesAlong(one) ? { ...one, action: 'forget' } : one)), home]
}

/** On the cluster as it is now, just before the deletions. One can only be called off. */
export async function decideDeletionsAgain(
  state: LiveState,
  policy: DeletionPolicy,
  planned: Deletion[],
  { declared, decided }: DeletionBasis
): Promise<Deletion[]> {
  if (planned.some(({ entry }) => isPreviewNamespace(entry, policy)))
    return [await decidePreviewNamespace(state, policy, decided)]
  const due = planned.filter(isDue)
  const keys = new Set(due.map(({ entry }) => keyOf(entry)))
  const request = {
    // Once its run is over, a hook is like any other object.
    candidates: due.map(({ entry, isHookPolicy }) => (isHookPolicy ? { ...entry, isHook: undefined } : entry)),
    declared: [...declared, ...decided.filter(isKept).map(({ entry }) => entry)].filter((id) => !keys.has(keyOf(id)))
  }
  state.expect(request.candidates)
  const again = await spareNeeded(state, policy, request, await decideEach(state, policy, request))
  return [...planned.filter((deletion) => !isDue(deletion)), ...again]
}

/** A replace deletes the object first, so the same guards hold. */
export async function whyNotReplaceable(
  state: LiveState,
  policy: DeletionPolicy,
  resource: Resource,
  live: KubeObject
): Promise<string | undefined> {
  // Ownership has been checked, and an adopted object has no tags yet.
  const tagged = withOwnership(live, policy.release)
  return decideDeletion({ ...entryFor(resource), isHook: undefined }, tagged, policy, await claimsOf(state, live))
    .reason
}
