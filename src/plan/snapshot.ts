import type { Deletion, DeletionBasis } from '../deletion/rules/deletion.ts'
import type { UnprovenPort } from '../model/check.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { Problem } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import type { Change } from '../model/run-report.ts'
import type { RolloutLayout } from '../rollout/rules/layout.ts'
import type { DesiredRelease } from './desired-release.ts'

/**
 * `create` and `apply` are a server-side apply, except that a create-only object is POSTed.
 * `patch` sets fields on someone else's object. `tag` adopts a Job without running it again.
 * `await` is an object that someone else is about to create.
 */
export type Action = 'none' | 'create' | 'apply' | 'patch' | 'replace' | 'tag' | 'await'

export interface ResourceChange {
  resource: Resource
  live?: KubeObject
  action: Action
  outcome: Change
  /** What is sent, and its hash. */
  body: KubeObject
  hash: string
  /** The object as it will be, as far as is known. */
  result?: KubeObject
  /** It waits for a value or an object, and is examined again when its turn comes. */
  isProvisional: boolean
  /** The field manager of a `patch`, where it is not the release's own. */
  manager?: string
  /** Why the server's dry run could not vouch for it. */
  unchecked?: string
  isAutoscaled: boolean
  /** The replicas to give an autoscaled workload that has none, once it is written. */
  startsAt?: number
  restartedBy: string[]
  /** Manual edits that this step undoes. */
  overwrites: string[]
  isAdopted: boolean
  /** For a Job: what decides whether it runs again. */
  jobHash?: string
  /** For a Job: the history knows that it has completed. */
  isResultStored?: boolean
  /** Node ports that another Service of the release has to give up first. */
  takesNodePorts?: { service: ObjectId; port: number }[]
  /** A patch that goes before the apply, and removes fields which cannot stand beside ours. */
  clearing?: KubeObject
  /** For a replace: the new object takes over the pods of the old. */
  keepsPods?: boolean
  /** For a custom resource: it is as the last good revision left it, and takes over from nothing that is pruned. */
  isEstablished?: boolean
  /** For an Ingress: the TLS Secrets that it will have to do without. */
  missingCertificates?: string[]
  /** More to say about it in the report. */
  details?: string[]
  /** A hook or Job that does not run this time, and is not waited for. */
  isSkipped?: boolean
}

export interface Edge {
  on: string
  until: 'written' | 'ready'
  /** Asked for by an annotation, a reference or a hook, as opposed to inferred. */
  isExplicit: boolean
}

/** What each key waits for. Keys that start with `#` are barriers: no object, only edges. */
export type Graph = Map<string, Edge[]>

/** The desired release against the cluster as it is. Planners make a Plan of it. */
export interface Snapshot {
  desired: DesiredRelease
  history: History
  /** Everything that earlier revisions may have left, by key. */
  inventory: Map<string, InventoryEntry>
  hashKey: string
  graph: Graph
  changes: ResourceChange[]
  deletions: Deletion[]
  /** What an earlier rollout has left. It goes whatever `prune` says. */
  earlierCopies: Deletion[]
  rollout?: RolloutLayout & { copyChanges: ResourceChange[] }
  /** False where deletions are left for a later run. */
  removes: boolean
  createsNamespace: boolean
  /** Why a rollback must end as a failure, once it has restored the rest. */
  unrestored: Problem[]
  unprovenPorts?: UnprovenPort[]
  /** By the server's clock. */
  takenAt: number
}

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
