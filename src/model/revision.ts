import type { Check, UnprovenPort } from './check.ts'
import type { ObjectId, ObjectName, ReleaseId } from './identity.ts'
import type { ImageRule, SetImage } from './image.ts'
import type { Fields, KubeObject } from './object.ts'
import type { Place } from './problem.ts'
import type { Hook, Mode } from './resource.ts'
import type { Step, StepSummary, Strategy } from './rollout.ts'

/** Who deploys: a workflow run, or a person at a terminal. */
export interface Run {
  commit?: string
  repository?: string
  workflow?: string
  number?: number
  attempt?: number
  url?: string
  actor?: string
  /** When the push that started it arrived. */
  pushedAt?: string
}

/** Stops every deploy and promotion of a release. */
export interface Hold {
  description: string
  run: Run
  since: string
  /** Absent where only `resume` ends it. */
  until?: string
}

export interface Preview {
  repository: string
  pullRequest: number
  /** The release's name without its `-pr-N`. */
  base: string
  environment?: string
  /** The `preview-label` that it was deployed with. */
  label?: string
}

export interface JobResult {
  hash: string
  /** `started` is a Job whose end the deploy did not wait for. */
  state: 'started' | 'complete' | 'failed'
  uid?: string
  status?: Fields
}

/** One object that some revision wrote, or was about to write. */
export interface InventoryEntry extends ObjectId {
  /** `images` for one of `workloads`. */
  mode: Mode
  /** False for what only waits to be deleted. */
  declared: boolean
  generateName?: string
  isHook?: boolean
  /** It exists only during a rollout. */
  isCopy?: boolean
  /** The revision that created it. */
  createdIn?: number
  /** What it depends on, for the order of rollback and deletion. */
  after?: string[]
  /** Of what was sent, and of the live object afterwards. While both match, the object is skipped. */
  hash?: string
  fingerprint?: string
  /** Hashes of required configuration that appeared only during the wait. */
  configSeen?: Record<string, string>
  /** Its last run. */
  job?: JobResult
  /** For a claim that a StatefulSet made, which has no ownership labels. */
  claimUid?: string
  /** When a write of it got no answer. Such a write can still arrive, so the entry stays for ten minutes. */
  unansweredAt?: string
}

/** What a run set out to do, so that another process can finish for it. */
export interface Intent {
  command: 'deploy' | 'rollback' | 'abort' | 'uninstall'
  onFailure: 'nothing' | 'cleanup' | 'rollback'
  /** It is a canary or blue-green rollout, or the rollback from one. */
  isRollout?: boolean
  /** The inputs that an undo uses. */
  options: {
    timeout: number
    historyMax: number
    allowDataLoss: boolean | ObjectName[]
    hooks: boolean
    restartOnConfigChange: boolean
    failFast: boolean
    stableFor: number | undefined
  }
}

/** All that `promote` needs, kept until it has ended. The objects still hold their references. */
export interface PausedRollout {
  strategy: Strategy
  steps: Step[]
  /** From `start` to the pause. */
  passed: StepSummary[]
  resources: { object: KubeObject; origin: Place; declaredName: string }[]
  dormant: PausedRollout['resources']
  /** The keys of the hooks and Jobs that have run. */
  done: string[]
  runsTests: boolean
  /** What `promote` needs of the deploy's inputs, besides the intent. Only format 2 has `secrets` here. */
  inputs?: { prune: boolean; adopt: boolean; overlap?: number; secrets?: string[] }
  release: {
    hooks: StoredHook[]
    checks: Check[]
    values?: Fields
    description: string
    notes: string
    url?: string
    imageRules?: ImageRule[]
  }
}

/** What is secret in a revision, for the commands that are not given the deploy's inputs. */
export interface HeldSecrets {
  /** Those of the `secrets` input that the revision holds, by their names. */
  named: Record<string, string>
  /** What SOPS decrypted. */
  unnamed: string[]
}

/** What a revision did to one of its `workloads`. */
export interface WorkloadImages {
  id: ObjectId
  /** `found` is the image that the container had before, and `foundDigest` what its pods ran. */
  containers: { name: string; image: string; found: string; foundDigest?: string }[]
}

/** What kube-release adds to Helm's record. */
export interface ReleaseData {
  run: Run
  /** Every object that this or an earlier revision may have left. It is stored before the first of them is written. */
  inventory: InventoryEntry[]
  /** The key for hashes of configuration, so that an annotation gives no value away. */
  hashKey: string
  /** It was once `deployed`. */
  succeeded: boolean
  /** Absent in format 1. */
  intent?: Intent
  /** For a rollback: the revision that it restores, and the one that it leaves. */
  restores?: number
  rolledBackFrom?: number
  /** Revisions that it left as well, because they differ from that one only in values from `secrets`. */
  passedOver?: number[]
  /** Its run did not wait, and none has found it ready since. */
  isUnverified?: boolean
  /** The newest earlier revision that had been seen to work when this one began. */
  lastWorking?: number
  /** For a revision that moves the history: where that was kept. */
  movedFrom?: ReleaseId
  preview?: Preview
  checks?: Check[]
  /** The checks that were taken away with no object changed. They say nothing about any version. */
  removedChecks?: string[]
  /** If it fails, the next deploy tries these too. */
  unprovenPorts?: UnprovenPort[]
  /** Absent before format 3, and where it holds none. */
  secrets?: HeldSecrets
  /** For a rollback: a later commit that had changed nothing in the revision that it restores. */
  confirmedCommit?: string
  /** It was deployed or promoted with `ignore-hold` while the release was held. */
  ignoredHold?: boolean
  /** A sweep has scaled this preview to zero. */
  isAsleep?: boolean
  isPaused?: boolean
  paused?: PausedRollout
  /** What `images` has set, in this run or an earlier one. Absent before format 3. */
  setImages?: SetImage[]
  /** The tags that `images` set before this revision. images/rules/earlier-tags.ts has the form. */
  earlierTags?: Record<string, string>
  /** Only in a release that sets images on `workloads`. */
  workloads?: WorkloadImages[]
  /** What its pods ran when it was complete, in the form of the `images` input. */
  images?: string[]
}

export interface StoredHook extends Hook {
  name: string
  kind: string
  path: string
  manifest: string
}

/** Helm's words. */
export type RevisionStatus =
  | 'deployed'
  | 'superseded'
  | 'failed'
  | 'uninstalling'
  | 'uninstalled'
  | 'unknown'
  | `pending-${'install' | 'upgrade' | 'rollback'}`

export type ShownStatus = RevisionStatus | 'paused' | 'asleep'

export interface Revision {
  number: number
  status: RevisionStatus
  description: string
  firstDeployed: string
  lastDeployed: string
  notes: string
  manifest: string
  hooks: StoredHook[]
  chart: { name: string; version: string; appVersion?: string }
  /** The values that the chart was given. */
  values?: Fields
  /** Absent on a revision that Helm wrote. */
  data?: ReleaseData
}

/** A later run that found nothing to change in a revision. */
export interface Confirmation {
  run: Run
  at: string
  isRollback?: boolean
}

export interface StoredRevision extends Revision {
  uid: string
  confirmation?: Confirmation
  /** Its record holds a stub for the manifest, because the real one is too large. */
  isStub?: boolean
  /** Why its manifest cannot be read. */
  damage?: string
}

/** What is known of a revision without its manifest and inventory. */
export interface RevisionSummary extends Pick<
  StoredRevision,
  'number' | 'status' | 'description' | 'lastDeployed' | 'confirmation'
> {
  data?: Pick<
    ReleaseData,
    | 'run'
    | 'succeeded'
    | 'restores'
    | 'rolledBackFrom'
    | 'passedOver'
    | 'isPaused'
    | 'isAsleep'
    | 'isUnverified'
    | 'lastWorking'
  > & {
    intent?: Pick<Intent, 'command'>
  }
}

/** Oldest first. A run reads only those that it needs: the latest, the last good one, and any that Helm added. */
export type History = StoredRevision[]
