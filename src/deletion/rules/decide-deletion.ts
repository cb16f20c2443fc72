import { typesDefinedBy } from '../../model/crd.ts'
import { listAt, textAt, valueAt } from '../../model/field-path.ts'
import { groupKind, keyOf, matchesName, type ObjectId, type ObjectName, type ReleaseId } from '../../model/identity.ts'
import { isCustomResource, isKind, Kind } from '../../model/kinds.ts'
import { annotationOf, isSubset, type KubeObject } from '../../model/object.ts'
import { isMarkedKeep, isOwnedBy, ownerOf, patchManager } from '../../model/ownership.ts'
import type { InventoryEntry } from '../../model/revision.ts'
import { listSome } from '../../model/wording.ts'
import { isHelmsHook } from '../../changes/ownership.ts'
import { sharerAnnotation, sharersOf } from '../../changes/shared-objects.ts'
import type { Deletion } from '../../plan/snapshot.ts'

// The one rule for prune, cleanup, rollback, replace and uninstall. It sees only what the history lists and the
// manifests no longer declare.

export interface DeletionPolicy {
  release: ReleaseId
  isUninstall: boolean
  isPreviewTeardown?: boolean
  allowDataLoss: boolean | ObjectName[]
}

type Decision = Pick<Deletion, 'action' | 'reason'>

export function isCovered(id: ObjectId, { allowDataLoss }: DeletionPolicy): boolean {
  return typeof allowDataLoss === 'boolean' ? allowDataLoss : allowDataLoss.some((name) => matchesName(name, id))
}

function whyProtected(entry: InventoryEntry, live: KubeObject, policy: DeletionPolicy): string | undefined {
  if (isKind(entry, Kind.namespace)) return 'deleting it deletes everything in it'
  if (isKind(entry, Kind.crd)) return 'deleting it deletes all its resources'
  if (isKind(entry, Kind.pvc, Kind.volume)) return 'it holds data'
  if (entry.mode === 'create-only') return 'it is create-only and cannot be made again'
  const hasFinalizers = (live.metadata.finalizers?.length ?? 0) > 0
  if (isCustomResource(entry) && hasFinalizers && !policy.isUninstall) return 'its finalizer may delete what it manages'
  return undefined
}

const protect = (id: ObjectId, why: string): Decision => ({
  action: 'protect',
  reason: `${why}; to delete it, set allow-data-loss: ${id.kind}/${id.name}`
})

/** `claims` are those that a StatefulSet made. */
export function decideDeletion(
  entry: InventoryEntry,
  live: KubeObject | undefined,
  policy: DeletionPolicy,
  claims: InventoryEntry[] = []
): Decision {
  if (!live || entry.mode === 'external') return { action: 'forget' }
  const owner = ownerOf(live)
  const isOurs =
    isOwnedBy(live, policy.release) ||
    (!owner && entry.claimUid !== undefined && entry.claimUid === live.metadata.uid) ||
    (entry.isHook === true && isHelmsHook(live))
  if (entry.mode === 'patch' || !isOurs) {
    // An object that the release owned was never patched by it, whatever its field managers say.
    const isPatched =
      entry.mode !== 'owned' &&
      live.metadata.managedFields?.some(({ manager }) => manager === patchManager(policy.release))
    if (annotationOf(live, sharerAnnotation(policy.release))) return { action: 'unpatch' }
    // A CRD would lose its schema.
    if (isPatched && !(isKind(entry, Kind.crd) && entry.mode === 'create-or-patch')) return { action: 'unpatch' }
    if (entry.mode !== 'owned') return { action: 'forget' }
    return {
      action: 'keep',
      reason: owner
        ? `it now belongs to release ${owner.name} in ${owner.namespace}`
        : 'it is no longer tagged as part of this release'
    }
  }
  if (isMarkedKeep(live)) return { action: 'keep', reason: 'it is marked helm.sh/resource-policy: keep' }
  const sharers = sharersOf(live, policy.release)
  if (sharers.length > 0)
    return { action: 'protect', reason: `release ${policy.release.name} in ${listSome(sharers)} uses it too` }
  // A chart may render such a hook only once, as it does a generated password.
  if (entry.isHook && !isKind(entry, Kind.job, Kind.pod) && !policy.isPreviewTeardown)
    return {
      action: policy.isUninstall ? 'keep' : 'protect',
      reason: 'it is a hook, which only its delete policy removes'
    }
  if (live.metadata.deletionTimestamp || isCovered(entry, policy)) return { action: 'delete' }

  const why = whyProtected(entry, live, policy)
  if (why) return protect(entry, why)
  const takesClaims = textAt(live, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted') === 'Delete'
  if (takesClaims && !claims.every((claim) => isCovered(claim, policy)))
    return protect(entry, 'its retention policy deletes its claims with it')
  return { action: 'delete' }
}

/** The claims that a StatefulSet made from its templates, which carry no tags of ours. */
export function pvcsOf(set: KubeObject, claims: KubeObject[]): InventoryEntry[] {
  const prefixes = listAt(set, 'spec', 'volumeClaimTemplates').map(
    (template) => `${textAt(template, 'metadata', 'name')}-${set.metadata.name}-`
  )
  const labels = valueAt(set, 'spec', 'selector', 'matchLabels')
  return claims
    .filter(({ metadata }) => prefixes.includes(metadata.name.replace(/\d+$/, '')) && isSubset(labels, metadata.labels))
    .map(({ apiVersion, kind, metadata }) => {
      const { name, namespace = '', uid } = metadata
      return { apiVersion, kind, namespace, name, mode: 'owned', declared: false, claimUid: uid }
    })
}

/** Deleting a Namespace or CRD would take along what the rule keeps, or what is still declared. */
export function spareContainers(
  deletions: Deletion[],
  declared: ObjectId[],
  policy: Pick<DeletionPolicy, 'release' | 'isUninstall'>
): Deletion[] {
  const survivors = [
    ...declared,
    ...deletions.filter(({ action }) => action === 'keep' || action === 'protect').map(({ entry }) => entry)
  ]
  return deletions.map((deletion) => {
    const { entry, live, action } = deletion
    if (action !== 'delete' || !live || !isKind(entry, Kind.namespace, Kind.crd)) return deletion
    const isNamespace = isKind(entry, Kind.namespace)
    if (isNamespace && entry.name === policy.release.namespace && !policy.isUninstall) {
      return { ...deletion, action: 'protect', reason: "it holds the release's history" }
    }
    const kinds = typesDefinedBy(live).map(groupKind)
    const inside = survivors.find(
      (id) => keyOf(id) !== keyOf(entry) && (isNamespace ? id.namespace === entry.name : kinds.includes(groupKind(id)))
    )
    return inside
      ? {
          ...deletion,
          action: 'protect',
          reason: `deleting it would delete ${inside.kind}/${inside.name}, which stays`
        }
      : deletion
  })
}
