import type { ResourceChange } from '../changes/change.ts'
import type { RevisionDraft } from '../history/revision-draft.ts'
import type { Cluster } from '../kube/cluster.ts'
import type { Discovery } from '../kube/discovery.ts'
import type { KubeObject } from '../model/object.ts'
import type { Result } from '../model/run-report.ts'
import type { RolloutRun } from '../rollout/rollout-run.ts'
import type { Session } from '../session/session.ts'
import type { DeletionRun } from './deletion-run.ts'
import type { ResourceRun } from './resource-run.ts'
import type { Watches } from './watches.ts'

/** Decides a change again when its turn has come. `latest` gives the other objects as this run has left them. */
export type Replanner = (
  change: ResourceChange,
  now: { cluster: Cluster; mayBeOutdated: boolean; latest: (key: string) => KubeObject | undefined }
) => Promise<ResourceChange>

/** For a plan none of whose changes waits for a value. */
export const asPlanned: Replanner = (change) => Promise.resolve(change)

/** Where a run keeps what it has done. */
export interface RevisionStore {
  draft: RevisionDraft
  /** Says so if another run has taken the lock. */
  whyLost: () => Promise<Error | undefined>
  save: () => Promise<void>
  commit: (finish: () => void, isLast: boolean) => Promise<void>
  dropHistory: (withNamespace: boolean) => Promise<void>
}

/** What the operations of one plan share. */
export interface ExecutionContext {
  session: Session
  watches: Watches
  discovery: Discovery
  replanner: Replanner
  /** Absent in a run that holds no lock. */
  store?: RevisionStore
  runs: Map<string, ResourceRun>
  deletions: Map<string, DeletionRun>
  rollout: RolloutRun
  /** Aborted when nothing new may start. */
  stopped: AbortSignal
  /** What the operations add to the command's result. */
  result: Partial<Result>
}

export function runOf({ runs }: ExecutionContext, key: string): ResourceRun {
  const run = runs.get(key)
  if (!run) throw new Error(`The plan has no change for ${key}.`)
  return run
}

/** An operation's failure whose reasons are collected afterwards, from the object's pods and events. */
export class NotReady extends Error {}
