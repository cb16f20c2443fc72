import { ApiError } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { listAt } from '../model/field-path.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import type { InventoryEntry } from '../model/revision.ts'
import { decideDeletion, isCovered, pvcsOf, spareContainers, type DeletionPolicy } from './rules/decide-deletion.ts'
import type { Deletion } from '../plan/snapshot.ts'
import type { Session } from '../session/session.ts'
import type { LiveState } from '../kube/live-state.ts'
import { whyNamespaceStays } from '../preflight/namespace.ts'

export interface DeletionScope {
  session: Session
  state: LiveState
  isUninstall: boolean
  /** Never removed, whatever the candidates say. */
  declared: ObjectId[]
  /** Narrows a StatefulSet's claims, for a cleanup. */
  takesPvc?: (claim: KubeObject, set: KubeObject) => boolean
}

export async function pvcsMadeBy(
  set: KubeObject | undefined,
  state: LiveState,
  takes: DeletionScope['takesPvc'] = () => true
): Promise<InventoryEntry[]> {
  if (!set || !isKind(set, Kind.statefulSet) || listAt(set, 'spec', 'volumeClaimTemplates').length === 0) return []
  const claims = await state.all({ type: knownTypes.pvc, namespace: set.metadata.namespace ?? '' })
  return pvcsOf(set, claims?.filter((claim) => takes(claim, set)) ?? [])
}

/** A claim that a declared StatefulSet would mount again is not left over. */
function pvcsInUse(declared: ObjectId[], candidates: InventoryEntry[]): string[] {
  const sets = declared.filter((id) => isKind(id, Kind.statefulSet))
  const isMountedBy = (claim: InventoryEntry, set: ObjectId): boolean =>
    claim.namespace === set.namespace && claim.name.replace(/-\d+$/, '').endsWith(`-${set.name}`)
  return candidates.filter((entry) => entry.claimUid && sets.some((set) => isMountedBy(entry, set))).map(keyOf)
}

/** Reads each candidate and applies the deletion rule. One that cannot be read stays in the history. */
export async function planDeletions(candidates: InventoryEntry[], scope: DeletionScope): Promise<Deletion[]> {
  const { session, state } = scope
  const policy: DeletionPolicy = {
    release: session.release,
    isUninstall: scope.isUninstall,
    isPreviewTeardown: scope.isUninstall && session.preview !== undefined,
    allowDataLoss: (scope.isUninstall && session.preview !== undefined) || session.settings.allowDataLoss
  }
  const spared = new Set([...scope.declared.map(keyOf), ...pvcsInUse(scope.declared, candidates)])

  const decide = async (entry: InventoryEntry): Promise<Deletion[]> => {
    try {
      // A kind that is no longer served has no objects left.
      const type = entry.mode === 'external' ? undefined : await state.discovery.anyVersion(entry)
      if (type && !type.namespaced && entry.namespace !== '') {
        const unscoped = { ...entry, namespace: '' }
        return [{ entry, action: 'forget' }, ...(spared.has(keyOf(unscoped)) ? [] : await decide(unscoped))]
      }
      const live = type && (await state.get(type, entry))
      const claims = await pvcsMadeBy(live, state, scope.takesPvc)
      const deletion: Deletion = { entry, type, live, ...decideDeletion(entry, live, policy, claims) }
      if (deletion.action !== 'delete') return [deletion]
      const reason = isKind(entry, Kind.namespace) && (await whyNamespaceStays(session, entry.name))
      if (reason) return [{ ...deletion, action: 'protect', reason }]
      const dependents = await Promise.all(claims.filter((claim) => !spared.has(keyOf(claim))).map(decide))
      return [deletion, ...dependents.flat()]
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      // A CRD stays anyway, and an account that is confined to its namespace cannot read one.
      const isUnreadable = !isKind(entry, Kind.crd) || isCovered(entry, policy)
      return [{ entry, action: 'protect', isUnreadable, reason: `it cannot be read: ${error.message}` }]
    }
  }
  const found = await Promise.all(candidates.filter((entry) => !spared.has(keyOf(entry))).map(decide))
  const distinct = new Map(found.flat().map((deletion) => [keyOf(deletion.entry), deletion]))
  return spareContainers([...distinct.values()], scope.declared, policy)
}
