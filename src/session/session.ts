import type { DeletionPolicy } from '../deletion/rules/deletion.ts'
import type { Settings } from '../inputs/inputs.ts'
import type { Cluster } from '../kube/cluster.ts'
import { isCopied } from '../manifest/copy.ts'
import type { ReleaseId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { Problem } from '../model/problem.ts'
import type { Tell } from '../model/progress.ts'
import type { Preview, Run } from '../model/revision.ts'
import type { Result } from '../model/run-report.ts'
import type { Environment } from '../model/text-file.ts'
import { formatDuration } from '../model/wording.ts'
import { delayed, Interruption, scopeOf, timeLimited, whenAborted } from '../system/signals.ts'

/** What it takes to read and write a release's objects, and to report on that. */
export interface ReleaseAccess {
  release: ReleaseId
  /** Its signal ends with the time limit of the work at hand. */
  cluster: Cluster
  tell: Tell
}

/** One command's inputs and surroundings. */
export interface Session extends ReleaseAccess {
  settings: Settings
  run: Run
  findPullRequest: () => Promise<number | undefined>
  /** Whether the code is a fork's, and not merged. Undefined where neither the event nor GitHub says. */
  isForkCode: () => Promise<boolean | undefined>
  preview?: Preview
  env: Environment
  /** Keeps a value out of everything that is shown from now on. */
  hideSecret: (value: string) => void
  /** For text that is stored where other tools show it. */
  redact: (text: string) => string
  /** Takes the release's own manifests, never a live object: what they state outside Secrets is no secret. */
  showOpenly: (objects: KubeObject[]) => void
  /** For what the report says however the command ends. The command's own result wins. */
  includeInReport: (facts: Partial<Result>) => void
  /** Has the pull requests between that run's commit and this one looked up meanwhile, for the report. */
  compareCommits: (previous: Run | undefined, next: string | undefined) => void
  /** Aborted when the run is cancelled. */
  cancel: AbortSignal
}

export function withSignal<T extends { cluster: Cluster }>(access: T, signal: AbortSignal): T {
  return { ...access, cluster: access.cluster.with({ signal }) }
}

/** Starts the `timeout` input's clock. */
export function withTimeout(session: Session): Session {
  const { timeout } = session.settings
  return withSignal(session, timeLimited(timeout, `Timed out after ${formatDuration(timeout)}.`, session.cancel))
}

/**
 * For what must happen even after a timeout or a cancel: it has the time that is left, and at least 30 s.
 * After a cancel it has 5 s, because the runner kills the step after 10.
 */
export function forClosing(session: Session): Session {
  const { signal, abort } = scopeOf(delayed(session.cancel, 5000))
  const giveUp = (): void => abort(new Interruption('timeout', 'Timed out: the cluster did not answer.'))
  setTimeout(() => whenAborted(session.cluster.signal, giveUp), 30_000).unref()
  return { ...session, cluster: session.cluster.with({ signal, isUrgent: true }) }
}

/** For a run that holds the current revision again: it adds nothing to the history, so it must not trim it either. */
export const keepingHistory = (session: Session): Session => ({
  ...session,
  settings: { ...session.settings, historyMax: 0 }
})

/** A preview that is given no `namespace` gets one of its own. */
export const hasOwnNamespace = ({ preview, settings }: Session): boolean =>
  preview !== undefined && settings.namespace === undefined

export const note = ({ tell }: { tell: Tell }, text: string): void => tell({ type: 'note', text })

/** Unlike a note, it stands outside the log's groups. */
export const notice = ({ tell }: { tell: Tell }, text: string): void => tell({ type: 'notice', text })

export const warn = ({ tell }: { tell: Tell }, problem: Problem | string): void =>
  tell({ type: 'warning', problem: typeof problem === 'string' ? { message: problem } : problem })

export function deletionPolicyOf({ release, preview, settings }: Session, isUninstall: boolean): DeletionPolicy {
  return { release, preview, isUninstall, allowDataLoss: settings.allowDataLoss }
}

/** Hides what the release's own manifests hold in Secrets, and lets the rest of them be shown. */
export function learnManifests({ cluster, showOpenly }: Session, objects: KubeObject[]): void {
  objects.forEach(cluster.requestOptions.onObject)
  showOpenly(objects.filter((object) => !isCopied(object)))
}
