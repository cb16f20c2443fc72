import { waitForLock } from '../lock/wait-for-lock.ts'
import type { Result } from '../model/run-report.ts'
import type { Session } from '../session/session.ts'
import { readStoredRelease } from '../store/read-history.ts'
import type { StoredRelease } from '../store/rules/stored-release.ts'
import { pause } from '../system/signals.ts'

export interface FreeRelease {
  /** After a wait, it has its full time again. */
  session: Session
  stored: StoredRelease
}

/** The release once nobody holds it, or else as it is now. */
export async function readRelease(session: Session, waits = !session.settings.dryRun): Promise<FreeRelease> {
  return waits ? waitForLock(session) : { session, stored: await readStoredRelease(session) }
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
