import type { Check } from '../model/check.ts'
import type { ReleaseId } from '../model/identity.ts'
import type { ImageRule, SetImage } from '../model/image.ts'
import type { Fields } from '../model/object.ts'
import type { Problem } from '../model/problem.ts'
import type { ReleaseAction, Resource } from '../model/resource.ts'
import type { HeldSecrets, History, Revision, StoredHook } from '../model/revision.ts'
import type { Step, StepSummary, Strategy } from '../model/rollout.ts'

/** What a command wants the release to be. Deploy, rollback and uninstall differ only in this. */
export type DesiredRelease = Readonly<{
  action: ReleaseAction
  /** Includes the hooks that fire on this action. */
  resources: Resource[]
  /** Hooks that do not fire. Others may still name them. */
  dormant: Resource[]
  /** Keys that are neither written nor deleted: hooks that do not fire, and what a rollback leaves. */
  leftAlone: Set<string>
  hooks: StoredHook[]
  checks: Check[]
  secrets?: HeldSecrets
  setImages?: SetImage[]
  /** The rules of `setImages`, which the objects already have in them. */
  imageRules?: ImageRule[]
  /** For `workloads`: what pods run now, by the workload's key and the container's name. */
  foundDigests?: Map<string, string>
  chart?: Revision['chart']
  values?: Fields
  description: string
  /** May still hold references. */
  notes: string
  url?: string
  /** For a preview: each kind of change that its manifests got. */
  adaptations?: string[]
  /** For a canary or blue-green rollout. `resumed` has what was passed, and what has run, before a pause. */
  rollout?: { strategy: Strategy; steps: Step[]; resumed?: { steps: StepSummary[]; done: string[] } }
  /** For a deploy that moves the history here. With `movesWhole`, it takes the objects of the whole cluster too. */
  former?: { release: ReleaseId; movesWhole: boolean }
  /** For a rollback. */
  restores?: Revision
  /** The Secrets in which a rollback keeps today's values from `secrets`. */
  keptSecrets?: string[]
  /** The revisions that a rollback passes over, because they differ only in such values. */
  passedOver?: number[]
  /** A rollback by one step. It is recorded even where no object differs, so that the next goes further. */
  isStepBack?: boolean
  /** Found while reading; reported together with what planning finds. */
  problems: Problem[]
}>

/** The stored revision that a rollback restores or a promotion resumes. Its commit goes out, and not the run's. */
export const sourceRevision = ({ restores, rollout }: DesiredRelease, history: History): Revision | undefined =>
  restores ?? (rollout?.resumed && history.at(-1))
