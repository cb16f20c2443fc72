import type { Cluster } from '../cluster/cluster.ts'
import type { ReleaseId } from '../model/identity.ts'
import type { Tell } from '../model/progress.ts'
import type { Preview, Run } from '../model/revision.ts'
import type { Environment } from '../model/text-file.ts'
import { formatDuration } from '../model/wording.ts'
import type { Settings } from '../settings/inputs.ts'
import { delayed, timeLimited } from '../system/signals.ts'

/** One command's view of one release. */
export interface Session {
  settings: Settings
  release: ReleaseId
  run: Run
  findPullRequest: () => Promise<number | undefined>
  preview?: Preview
  /** Its signal ends with the time limit of the work at hand. */
  cluster: Cluster
  env: Environment
  tell: Tell
  /** Aborted when the run is cancelled. */
  cancel: AbortSignal
}

export function withSignal(session: Session, signal: AbortSignal): Session {
  return { ...session, cluster: session.cluster.with({ signal }) }
}

/** Starts the `timeout` input's clock. */
export function withTimeout(session: Session): Session {
  const { timeout } = session.settings
  return withSignal(session, timeLimited(timeout, `Timed out after ${formatDuration(timeout)}.`, session.cancel))
}

/** For what must still happen after a timeout or a cancel. The runner kills a cancelled step after 10 s. */
export function forClosing(session: Session): Session {
  const signal = timeLimited(30_000, 'The cluster did not answer within 30s.', delayed(session.cancel, 5000))
  return { ...session, cluster: session.cluster.with({ signal, isUrgent: true, mayWrite: undefined }) }
}

export function note({ tell }: Session, text: string): void {
  tell({ type: 'note', text })
}

export function warn({ tell }: Session, message: string): void {
  tell({ type: 'warning', problem: { message } })
}
