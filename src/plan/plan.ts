import type { ApiType } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { Change } from '../model/run-report.ts'
import type { Problem } from '../model/problem.ts'
import type { ReleaseAction, Resource } from '../model/resource.ts'
import type { InventoryEntry, History, Revision, StoredHook } from '../model/revision.ts'

/** What a command wants the release to be. Deploy, rollback and uninstall differ only in this. */
export interface DesiredRelease {
  action: ReleaseAction
  /** Includes the hooks that fire on this action. */
  resources: Resource[]
  /** Hooks that do not fire. Others may still name them. */
  dormant: Resource[]
  /** Keys that are neither written nor deleted: hooks that do not fire, and what a rollback leaves. */
  leftAlone: Set<string>
  hooks: StoredHook[]
  chart?: Revision['chart']
  description: string
  /** May still hold references. */
  notes: string
  url?: string
  /** For a rollback. */
  restores?: Revision
  /** Found while reading; reported together with what planning finds. */
  problems: Problem[]
}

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
  change: Change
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

export interface Plan {
  target: DesiredRelease
  history: History
  /** Everything that earlier revisions may have left, by key. */
  inventory: Map<string, InventoryEntry>
  hashKey: string
  graph: Graph
  steps: ResourceChange[]
  removals: Deletion[]
  /** False where removals are left for a later run. */
  removes: boolean
  createsNamespace: boolean
}

export const isRemoved = ({ action }: Deletion): boolean => action === 'delete' || action === 'unpatch'
