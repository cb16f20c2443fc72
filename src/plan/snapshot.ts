import type { ApiType } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { Resource } from '../model/resource.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import type { Change } from '../model/run-report.ts'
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
  /** Why the server's dry run could not vouch for it. */
  unchecked?: string
  isAutoscaled: boolean
  restartedBy: string[]
  /** Manual edits that this step undoes. */
  overwrites: string[]
  isAdopted: boolean
  /** For a Job: what decides whether it runs again. */
  jobHash?: string
}

export interface Deletion {
  entry: InventoryEntry
  type?: ApiType
  live?: KubeObject
  /** `forget` only drops the entry. `keep` drops it too and says so. `protect` leaves it in the history. */
  action: 'delete' | 'unpatch' | 'forget' | 'keep' | 'protect'
  reason?: string
  isUnreadable?: boolean
}

export interface Edge {
  on: string
  until: 'written' | 'ready'
  /** Asked for by an annotation, a reference or a hook, as opposed to inferred. */
  isExplicit: boolean
}

/** What each key waits for. Keys that start with `#` are barriers: no object, only edges. */
export type Graph = Map<string, Edge[]>

export interface Snapshot {
  desired: DesiredRelease
  history: History
  /** Everything that earlier revisions may have left, by key. */
  inventory: Map<string, InventoryEntry>
  hashKey: string
  graph: Graph
  changes: ResourceChange[]
  deletions: Deletion[]
  /** False where deletions are left for a later run. */
  removes: boolean
  createsNamespace: boolean
}

export const isDue = ({ action }: Deletion): boolean => action === 'delete' || action === 'unpatch'
