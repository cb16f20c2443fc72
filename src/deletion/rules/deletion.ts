import { matchesName, type ApiType, type ObjectId, type ObjectName, type ReleaseId } from '../../model/identity.ts'
import type { KubeObject } from '../../model/object.ts'
import type { InventoryEntry, Preview } from '../../model/revision.ts'

export type Deletion = Readonly<{
  entry: InventoryEntry
  type?: ApiType
  live?: KubeObject
  /** `forget` only drops the entry. `keep` drops it too and says so. `protect` leaves it in the history. */
  action: 'delete' | 'unpatch' | 'forget' | 'keep' | 'protect'
  reason?: string
  isUnreadable?: boolean
  /** A hook that goes because its run is over, and not because it left the manifests. */
  isHookPolicy?: boolean
}>

export const isDue = ({ action }: Deletion): boolean => action === 'delete' || action === 'unpatch'

export interface DeletionPolicy {
  release: ReleaseId
  isUninstall: boolean
  preview?: Preview
  allowDataLoss: boolean | ObjectName[]
}

/** An object that has left the release, and still exists. `claims` are those that a StatefulSet made. */
export interface Candidate {
  entry: InventoryEntry
  live: KubeObject
  claims: InventoryEntry[]
}

export type Decision = Pick<Deletion, 'action' | 'reason'>

/** Undefined where it has nothing against the deletion. */
export type Guard = (candidate: Candidate, policy: DeletionPolicy) => Decision | undefined

/** What a run's deletions were decided against, so that they can be decided again. */
export interface DeletionBasis {
  isUninstall: boolean
  declared: ObjectId[]
  decided: Deletion[]
}

export const isKept = ({ action }: Deletion): boolean => action === 'keep' || action === 'protect'

export const objectsToDelete = (deletions: Deletion[]): KubeObject[] =>
  deletions.flatMap(({ action, live }) => (action === 'delete' && live ? live : []))

export const isPreviewTeardown = ({ isUninstall, preview }: DeletionPolicy): boolean => isUninstall && !!preview

/** A preview's data goes with the preview. */
export function allowsLossOf(id: ObjectId, policy: DeletionPolicy): boolean {
  const allowed = isPreviewTeardown(policy) || policy.allowDataLoss
  return typeof allowed === 'boolean' ? allowed : allowed.some((name) => matchesName(name, id))
}

export const withAdviceToAllow = (id: ObjectId, why: string): string =>
  `${why}; to delete it, set allow-data-loss: ${id.kind}/${id.name}`

/** Calls off each deletion for which `whyNot` has a reason. */
export function protectWhere(
  deletions: Deletion[],
  whyNot: (entry: InventoryEntry, live: KubeObject) => string | undefined
): Deletion[] {
  return deletions.map((deletion) => {
    const reason = deletion.action === 'delete' && deletion.live && whyNot(deletion.entry, deletion.live)
    return reason ? { ...deletion, action: 'protect', reason } : deletion
  })
}
