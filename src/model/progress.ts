import type { ObjectId, ReleaseId } from './identity.ts'
import type { Problem } from './problem.ts'
import type { Preview } from './revision.ts'
import type { Change, RunReport } from './run-report.ts'

/** Tells one cluster from another, in hashes that may be published. */
export interface ClusterKey {
  authority: string
  /** Tells apart the clusters that share a certificate authority. */
  route: string
}

/** What a command reports while it runs. */
export type Progress =
  | { type: 'connected'; release: ReleaseId; destination?: string; cluster: ClusterKey }
  | { type: 'phase'; text: string }
  | { type: 'notice'; text: string }
  | { type: 'note'; text: string }
  /** Shown only in the debug log. */
  | { type: 'debug'; text: string }
  | { type: 'warning'; problem: Problem }
  | { type: 'changed'; subject: string; change: Change; text?: string }
  | { type: 'waiting'; subject: string; text: string }
  | { type: 'settled'; subject: string; isReady: boolean; text: string }
  | { type: 'log'; subject: string; text: string }
  /** `commit` is the new revision's, as in a Result. `wasDeployed` says that an earlier run's revision is held again. */
  | { type: 'locked'; revision: number; holder: string; wasDeployed: boolean; isUninstall: boolean; commit?: string }
  /** A workflow's paused rollout has been aborted or replaced. */
  | { type: 'displaced'; revision: number; commit?: string; isAborted: boolean; description: string }
  /** `sweep` has removed this preview, or put it to sleep. */
  | { type: 'swept'; preview: Preview; report: RunReport }
  /** `run` is about to create it. */
  | { type: 'starting-job'; job: ObjectId }

export type Tell = (progress: Progress) => void
