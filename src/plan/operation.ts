import type { Action, ResourceChange } from '../changes/change.ts'
import type { Deletion, DeletionBasis } from '../deletion/rules/deletion.ts'
import type { Check, UnprovenPort } from '../model/check.ts'
import type { ObjectId } from '../model/identity.ts'
import type { Problem } from '../model/problem.ts'
import type { Strategy } from '../model/rollout.ts'
import type { Result } from '../model/run-report.ts'
import type { Fronts, Target } from '../rollout/rules/rollout.ts'
import type { DesiredRelease } from './desired-release.ts'
import type { Snapshot } from './snapshot.ts'

/** What an operation does. `key` names one of the plan's changes, or of the deletions that were confirmed before. */
export type Task =
  /** Does nothing: it stands for all that it comes after. */
  | { type: 'barrier' }
  | { type: 'createNamespace' }
  | { type: 'freeNodePort'; service: ObjectId; port: number }
  | ({ type: 'apply' } & Write)
  | { type: 'awaitReady'; key: string }
  /** Runs beside `awaitReady`, and deletes each old pod that blocks a StatefulSet's rollout. */
  | { type: 'deleteStuckPods'; key: string }
  /** Waits for the unfinished Jobs that had the same `generateName`, and suspends those that cannot start. */
  | { type: 'stopEarlierJobs'; key: string }
  /** Gives a Job its TTL, once its result is stored. */
  | { type: 'restoreTtl'; key: string }
  | { type: 'stopJob'; key: string }
  /** Waits until all that was waited for is ready at the same moment. */
  | { type: 'verify' }
  /** For links that hold a value which was not known before the writes. */
  | { type: 'checkWiring'; snapshot: Snapshot }
  | { type: 'tryPort'; port: UnprovenPort }
  | { type: 'check'; check: Check; canary?: CanaryTargets }
  | { type: 'fail'; problems: Problem[] }
  /** Fills in the notes and the address, and notes the digests that the pods run. */
  | { type: 'conclude'; desired: DesiredRelease }
  /** Stores the revision as `deployed`. With `isLast`, the lock goes in the same write. */
  | { type: 'commit'; desired: DesiredRelease; isLast: boolean }
  /** Ends an uninstall. */
  | { type: 'dropHistory'; withNamespace: boolean }
  /** With a `basis` each is decided again, and can only be called off. */
  | { type: 'confirmDeletions'; deletions: Deletion[]; basis?: DeletionBasis }
  | { type: 'delete'; key: string; isAwaited: boolean }
  | { type: 'awaitGone'; key: string }
  | { type: 'sleep'; objects: Target[] }
  /** With `isAwaited`, it also gives the pods time to become ready. */
  | { type: 'wake'; objects: Target[]; isAwaited: boolean }
  | RolloutTask

/** An object's write. A change that is decided again first must come out as one of `mayBecome`. */
export interface Write {
  key: string
  mayBeOutdated: boolean
  mayBecome: Action[]
}

/** The held Deployments by their keys, and for each Service, as `namespace/name`, the copy that leads to the new pods. */
export interface CanaryTargets {
  deployments: string[]
  aliases: [service: string, copy: string][]
}

/** The share that a held Deployment's new version is due. */
export interface Sharing {
  key: string
  percent: number
  strategy: Strategy
  isWeighted: boolean
}

/** From the key of a ConfigMap or Secret to the name of its copy. */
type ConfigNames = Record<string, string>

export type RolloutTask =
  /** An `apply` that first pins the Services and holds the Deployment at one new pod, if the running version passes a check. */
  | ({ type: 'holdFirstPod'; fronts: Fronts; checks: Check[] } & Write)
  /** Checks that pod, and then lets the rolling update go on. */
  | { type: 'checkFirstPod'; key: string; services: Target[] }
  | { type: 'beginStep'; index: number }
  | { type: 'endStep' }
  /** Runs until `endWatch`, and fails as soon as the new version does. */
  | { type: 'watchCanary'; canary: CanaryTargets; checks: Check[] }
  | { type: 'endWatch' }
  /** An `apply` that takes nothing from the stable version, and reads copies of the configuration that has to wait. */
  | ({ type: 'applyEarly'; configNames: ConfigNames } & Write)
  /** Pins the Services to the stable pods, and starts new ones beside them, or `goesOn` with those of a pause. */
  | ({ type: 'holdDeployment'; fronts: Fronts; configNames: ConfigNames; goesOn?: boolean } & Write & Sharing)
  /** Creates a Service's copy. */
  | { type: 'exposeNewVersion'; key: string; deployment: string }
  | { type: 'steerBudget'; budget: Target; sharing: Sharing[] }
  | ({ type: 'growNewVersion' } & Sharing)
  | ({ type: 'shiftTraffic' } & Sharing)
  | { type: 'weighRoute'; route: Target; copies: Record<string, string>; percent: number }
  | { type: 'readShare'; sharing: Sharing[] }
  | { type: 'wait'; ms: number }
  /** Before the stable pods go: gives the new version all the traffic if it is at full size, and else lets both serve. */
  | ({ type: 'handOverTraffic' } & Sharing)
  /** Stores the revision as paused. `going` is what promotion will delete. */
  | {
      type: 'pause'
      index: number
      desired: DesiredRelease
      early: string[]
      howToReach: string[]
      going: ObjectId[]
      /** Those to pause. */
      deployments: string[]
      objects: Target[]
    }
  // These go by the live objects alone, and pass over those that are neither held nor steered.
  | { type: 'awaitStable'; objects: Target[]; mustServe: boolean }
  | { type: 'returnTraffic'; objects: Target[]; mustServe: boolean }
  | { type: 'restoreTemplates'; objects: Target[] }
  | { type: 'endSteering'; objects: Target[] }

export type Operation = Task & {
  id: string
  /** It starts once all of these have succeeded. */
  after: string[]
}

/** All that a run does to the cluster, as plain data. */
export interface Plan {
  changes: ResourceChange[]
  operations: Operation[]
  /** Whether one failure stops the operations that do not depend on it, too. */
  stopsOnFailure: boolean
  /** Done first after a failure, even before its reasons are collected. */
  onFailure?: Operation[]
  /** Done once those reasons are known, since it removes the pods that give them. */
  afterDiagnosis?: Operation[]
  rollout?: Result['rollout']
  /** For the hooks that their policy deletes after a failure. */
  deletionBasis?: DeletionBasis
}

export const toOperation = (id: string, task: Task, after: string[] = []): Operation => ({ ...task, id, after })

export const barrier = (id: string, after: string[]): Operation => toOperation(id, { type: 'barrier' }, after)

export const idsOf = (operations: Operation[]): string[] => operations.map(({ id }) => id)

/** A failure of one of these leaves something over, and breaks nothing. */
export const isDeletion = ({ type }: Operation): boolean =>
  type === 'confirmDeletions' || type === 'delete' || type === 'awaitGone'

/** Each part after all of the one before it. */
export function inSequence(...parts: Operation[][]): Operation[] {
  return parts
    .filter((part) => part.length > 0)
    .flatMap((part, index, all) => {
      const before = all[index - 1]
      if (!before) return part
      const id = `between ${before.at(-1)?.id} and ${part.at(-1)?.id}`
      return [barrier(id, idsOf(before)), ...part.map((one) => ({ ...one, after: [...one.after, id] }))]
    })
}
