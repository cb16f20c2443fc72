import type { ResourceChange } from '../changes/change.ts'
import type { Deletion, DeletionBasis } from '../deletion/rules/deletion.ts'
import type { UnprovenPort } from '../model/check.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import type { Problem } from '../model/problem.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import type { Gate, HeldObject, Rollout } from '../rollout/rules/rollout.ts'
import type { DesiredRelease } from './desired-release.ts'

export interface Edge {
  on: string
  until: 'written' | 'ready'
  /** Asked for by an annotation, a reference or a hook, as opposed to inferred. */
  isExplicit: boolean
}

/** What each key waits for. Keys that start with `#` are barriers: no object, only edges. */
export type Graph = Map<string, Edge[]>

/** The desired release against the cluster as it is. Planners make a Plan of it. */
export type Snapshot = Readonly<{
  desired: DesiredRelease
  history: History
  /** Everything that earlier revisions may have left, by key. */
  inventory: ReadonlyMap<string, InventoryEntry>
  hashKey: string
  graph: Graph
  changes: ResourceChange[]
  deletions: Deletion[]
  /** What an earlier rollout has left. It goes whatever `prune` says. */
  earlierCopies: Deletion[]
  /** What it still holds or steers. `changes` shows these objects as they will be once that has ended. */
  held: HeldObject[]
  rollout?: Rollout
  gates?: Gate[]
  /** False where deletions are left for a later run. */
  removes: boolean
  createsNamespace: boolean
  /** Why a rollback must end as a failure, once it has restored the rest. */
  unrestored: Problem[]
  unprovenPorts?: UnprovenPort[]
  /** By the server's clock. */
  takenAt: number
}>

/** What is never deleted: all that is declared, and what is left alone. */
export function declaredIds({ desired, inventory }: Pick<Snapshot, 'desired' | 'inventory'>): ObjectId[] {
  return [
    ...desired.resources.map(({ id }) => id),
    ...[...inventory.values()].filter((entry) => desired.leftAlone.has(keyOf(entry)))
  ]
}

export function deletionBasisOf(snapshot: Snapshot): DeletionBasis {
  return {
    isUninstall: snapshot.desired.action === 'delete',
    declared: declaredIds(snapshot),
    decided: snapshot.deletions
  }
}

export function asApproved(snapshot: Snapshot): Snapshot {
  return { ...snapshot, changes: snapshot.changes.map((change) => ({ ...change, isApproved: true })) }
}
