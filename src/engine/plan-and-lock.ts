import { lastDeployedRun } from '../history/serving.ts'
import { waitForLock } from '../lock/wait-for-lock.ts'
import type { Result } from '../model/run-report.ts'
import type { Session } from '../session/session.ts'
import { readStoredRelease } from '../store/read-history.ts'
import type { StoredRelease } from '../store/rules/stored-release.ts'
import { pause } from '../system/signals.ts'
import { currentHolds } from './obey-holds.ts'

export interface FreeRelease {
  /** After a wait, it has its full time again. */
  session: Session
  stored: StoredRelease
}

export function reportAsFound(session: Session, { index, history }: StoredRelease): void {
  const previousCommit = lastDeployedRun(history)?.commit
  // The removal of a preview reads it once more when it is gone.
  session.includeInReport({ holds: currentHolds(session, index), ...(history.length > 0 && { previousCommit }) })
}

/** The release once nobody holds it, or else as it is now. */
export async function readRelease(session: Session, waits = !session.settings.dryRun): Promise<FreeRelease> {
  const release = waits ? await waitForLock(session) : { session, stored: await readStoredRelease(session) }
  reportAsFound(session, release.stored)
  return release
}

/**
 * Waits for the lock, and lets `attempt` plan on what is stored and take the lock. Where another run was quicker,
 * `attempt` gives undefined and all starts over.
 */
export async function planAndLock(
  first: Session,
  attempt: (release: FreeRelease, isFirst: boolean) => Promise<Result | undefined>,
  waits?: boolean
): Promise<Result> {
  let release = await readRelease(first, waits)
  for (let isFirst = release.session === first; ; isFirst = false) {
    const result = await attempt(release, isFirst)
    if (result) return result
    await pause(100, release.session.cluster.signal)
    release = await readRelease(release.session, waits)
  }
}
