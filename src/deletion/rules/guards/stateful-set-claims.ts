import { listAt, textAt, valueAt } from '../../../model/field-path.ts'
import type { ObjectId } from '../../../model/identity.ts'
import { isKind, Kind } from '../../../model/kinds.ts'
import { isLeaving, isSubset, type KubeObject } from '../../../model/object.ts'
import type { InventoryEntry } from '../../../model/revision.ts'
import { allowsLossOf, withAdviceToAllow, type Guard } from '../deletion.ts'

/** The claims that a StatefulSet made from its templates, which carry no tags of ours. */
export function pvcsOf(set: KubeObject, claims: KubeObject[], isCleanup: boolean): InventoryEntry[] {
  const prefixes = listAt(set, 'spec', 'volumeClaimTemplates').map(
    (template) => `${textAt(template, 'metadata', 'name')}-${set.metadata.name}-`
  )
  const labels = valueAt(set, 'spec', 'selector', 'matchLabels')
  // A claim from an earlier life of the StatefulSet is not the failed run's.
  const since = (isCleanup && set.metadata.creationTimestamp) || ''
  return claims
    .filter(({ metadata }) => (metadata.creationTimestamp ?? '') >= since)
    .filter(({ metadata }) => prefixes.includes(metadata.name.replace(/\d+$/, '')) && isSubset(labels, metadata.labels))
    .map(({ apiVersion, kind, metadata }) => {
      const { name, namespace = '', uid } = metadata
      return { apiVersion, kind, namespace, name, mode: 'owned', declared: false, claimUid: uid }
    })
}

/** A claim that a declared StatefulSet would mount again is not left over. */
export const isClaimOfDeclared = ({ claimUid, namespace, name }: InventoryEntry, declared: ObjectId[]): boolean =>
  claimUid !== undefined &&
  declared.some(
    (set) =>
      isKind(set, Kind.statefulSet) && set.namespace === namespace && name.replace(/-\d+$/, '').endsWith(`-${set.name}`)
  )

export const takesClaimsAlong: Guard = ({ entry, live, claims }, policy) => {
  const deletesClaims = textAt(live, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted') === 'Delete'
  const isAllowed = allowsLossOf(entry, policy) || claims.every((claim) => allowsLossOf(claim, policy))
  if (!deletesClaims || isAllowed || isLeaving(live)) return undefined
  return { action: 'protect', reason: withAdviceToAllow(entry, 'its retention policy deletes its claims with it') }
}
