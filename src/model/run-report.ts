import type { CheckSummary } from './check.ts'
import type { Comparison } from './comparison.ts'
import type { ObjectId, ReleaseId } from './identity.ts'
import type { Fields } from './object.ts'
import type { Failure, Problem } from './problem.ts'
import type { Hold, RevisionStatus, Run, ShownStatus } from './revision.ts'
import type { StepSummary, Strategy } from './rollout.ts'

export const commands = [
  'deploy',
  'promote',
  'abort',
  'rollback',
  'hold',
  'resume',
  'uninstall',
  'status',
  'list',
  'drift',
  'restart',
  'run',
  'sweep'
] as const

export type Command = (typeof commands)[number]

/** The `status` output. `command: status` gives the revision's own. */
export type Status =
  | 'unchanged'
  | 'planned'
  | 'skipped'
  | 'paused'
  | 'rolled-back'
  | 'held'
  | 'resumed'
  | 'restarted'
  | 'asleep'
  | 'completed'
  | 'listed'
  | 'in-sync'
  | 'drifted'
  | 'not-found'
  | RevisionStatus

export type Change = 'created' | 'updated' | 'replaced' | 'unchanged' | 'deleted' | 'kept'

export type State =
  | 'planned'
  | 'unchecked'
  | 'applied'
  | 'ready'
  | 'pending'
  | 'failed'
  | 'skipped'
  | 'gone'
  | 'terminating'
  | 'left'
  /** The server refused its delete. `details` give the reason, and its `change` counts as `unchanged`. */
  | 'undeleted'
  | 'recorded'
  | 'in-sync'
  | 'drifted'
  | 'missing'

export interface ResourceResult extends ObjectId {
  change: Change
  state: State
  /** A Job that runs, or would. */
  runs?: boolean
  restarts?: boolean
  /** In a plan: whether it restarts depends on a value that is not known yet. */
  mayRestart?: boolean
  /** In a plan: it differs only in values that are not known yet. */
  mayUpdate?: boolean
  /** In a plan: it is unchecked because the account can only read. */
  isPredicted?: boolean
  /** Why it restarts, or may, in few words. */
  reasons?: string[]
  /** Those of `details` that the manifests do not lead one to expect. */
  surprises?: string[]
  /** For a generated ConfigMap or Secret: the name of the one that it follows. */
  follows?: string
  /** For one that is deleted: another follows it, so nothing is lost. */
  isSuperseded?: boolean
  /** It was due to change, and the deploy stopped or paused first. */
  isHeldBack?: boolean
  details: string[]
  diff?: string
}

export interface ImageChange {
  /** Absent for a container that is new. */
  from?: string
  to: string
}

/** A revision as `status` tells of it. */
export interface RevisionFacts {
  revision: number
  status: ShownStatus
  description: string
  deployedAt: string
  /** Absent where Helm wrote it. */
  run?: Run
  images: string[]
}

export interface JobOutput {
  name: string
  uid?: string
  state: 'complete' | 'failed' | 'running' | 'suspended' | 'stopped'
  startTime?: string
  completionTime?: string
  status: Fields
}

export interface HistoryRow {
  revision: number
  status: ShownStatus
  description: string
  deployedAt: string
  commit: string
}

/** A release, by its latest revision. */
export interface ReleaseRow {
  release: string
  namespace: string
  revision: number
  status: ShownStatus
  commit: string
  deployedAt: string
  managedBy: 'kube-release' | 'Helm'
  /** Why it is held, by whom and until when. */
  hold?: string
}

/** One difference between a revision and the cluster. The values are as they are shown: JSON, or words in brackets. */
export interface FieldDrift {
  /** Absent where the whole object is missing. */
  field?: string
  /** The server does not note who removed something. */
  manager?: string
  expected: string
  found: string
}

export type Drift = ObjectId & FieldDrift

/** What a command found and did. */
export interface Result {
  status: Status
  succeeded: boolean
  revision?: number
  /** Of the revision that was deployed, restored or looked at. Present but undefined means unknown. */
  commit?: string
  /** After an automatic rollback: the commit that was tried. */
  failedCommit?: string
  /** The commit that users had before this command. */
  previousCommit?: string
  comparison?: Comparison
  imageChanges?: ImageChange[]
  /** From `status`: the last good revision, and a later one that failed, is paused or is still running. */
  serving?: RevisionFacts
  attempt?: RevisionFacts
  /** Those that are in force. */
  holds?: Hold[]
  /** That revision's, each in the form of the `images` input. */
  images?: string[]
  checks?: CheckSummary[]
  rollout?: { strategy: Strategy; steps: StepSummary[] }
  resources: ResourceResult[]
  jobs: Record<string, JobOutput>
  problems: Problem[]
  failures: Failure[]
  /** Closing sentences: what was skipped, undone or left. */
  remarks: string[]
  /** Like `remarks`, for those who want to know more. */
  asides?: string[]
  /** For a preview: each kind of change that its manifests got. */
  adaptations?: string[]
  url?: string
  notes?: string
  planDigest?: string
  history?: HistoryRow[]
  manifest?: string
  releases?: ReleaseRow[]
  drift?: Drift[]
  /** From `run`. */
  exitCode?: number
}

export interface RunReport extends Result {
  command: Command
  dryRun: boolean
  release: ReleaseId
  /** The `environment` input, or else the kubeconfig's context. */
  destination?: string
  durationMs: number
  cancelled: boolean
  warnings: Problem[]
}

export function resultOf(status: Status, parts: Partial<Result> = {}): Result {
  const empty = { resources: [], jobs: {}, problems: [], failures: [], remarks: [] }
  return { status, succeeded: status !== 'failed', ...empty, ...parts }
}

/** For inputs that could not be read, so that nothing was run. */
export function refusedReport(problems: Problem[], given: Map<string, string>): RunReport {
  const release = { name: given.get('release')?.trim() ?? '', namespace: given.get('namespace')?.trim() ?? '' }
  return {
    ...resultOf('failed', { problems }),
    command: 'deploy',
    dryRun: false,
    release,
    destination: given.get('environment')?.trim() || given.get('context')?.trim(),
    durationMs: 0,
    cancelled: false,
    warnings: []
  }
}

export const changeOf = ({ change, state }: ResourceResult): Change => (state === 'undeleted' ? 'unchanged' : change)

export function isChange(resource: ResourceResult): boolean {
  return !['unchanged', 'kept'].includes(changeOf(resource))
}
