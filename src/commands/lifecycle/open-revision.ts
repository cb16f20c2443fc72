import type { Entry } from '../../model/revision.ts'
import { keyOf } from '../../model/identity.ts'
import type { Plan, Removal } from '../../plan/plan.ts'
import { LiveState } from '../../preflight/live-state.ts'
import { surveyRemovals, type Survey } from '../../preflight/deletions.ts'
import { Lock } from '../../store/lock.ts'
import type { ReleaseRecord } from '../../store/record.ts'
import { forClosing, warn, type Session } from '../../session/session.ts'
import { tidyHistory } from '../../store/store.ts'
import { Ledger } from '../../store/revision-draft.ts'
import { createNamespace } from '../../execute/namespace.ts'
import { messageOf } from '../../model/problem.ts'
import { scopeOf } from '../../system/signals.ts'

/** A revision that this run has opened and must close. */
export interface Tenure {
  lock: Lock
  ledger: Ledger
  /** The records before it. */
  earlier: ReleaseRecord[]
}

/** Undefined if another run was quicker. */
export async function openRevision(
  session: Session,
  plan: Plan,
  earlier: ReleaseRecord[]
): Promise<Tenure | undefined> {
  const ledger = Ledger.begin(session, plan)
  ledger.checkSize(plan)
  if (plan.createsNamespace) await createNamespace(session, plan)
  const lock = await Lock.take(session, earlier.at(-1), ledger.revision)
  if (lock) session.tell({ type: 'locked', revision: lock.number, holder: lock.holder })
  return lock && { lock, ledger, earlier }
}

/** A session whose writes stop with the lock. */
export function underLock(session: Session, lock: Lock): Session {
  const { signal } = scopeOf(session.cluster.signal, lock.lost)
  return { ...session, cluster: session.cluster.with({ signal, mayWrite: () => lock.mayWrite(signal) }) }
}

/** Stores the ledger as it stands, and lets the next run in. */
export async function closeRevision(session: Session, { lock, ledger, earlier }: Tenure): Promise<void> {
  if (lock.lost.aborted) return
  try {
    // Tidying needs no lock: it touches only older records, and a run that comes meanwhile would do the same.
    if (lock.isHeld) await lock.release(ledger.revision)
    await tidyHistory(forClosing(session), earlier, ledger.revision)
  } catch (error) {
    warn(
      session,
      `Revision ${lock.number} could not be closed, and the next run will take it over: ${messageOf(error)}`
    )
  } finally {
    lock.stop()
  }
}

/** Reads the candidates anew and decides on them. Everything else in the inventory counts as declared. */
export function surveyAgain(
  session: Session,
  state: LiveState | undefined,
  inventory: Map<string, Entry>,
  candidates: Entry[],
  options: Pick<Survey, 'isUninstall' | 'takesClaim'>
): Promise<Removal[]> {
  const keys = new Set(candidates.map(keyOf))
  const fresh = new LiveState(session, state?.discovery)
  fresh.expect(candidates)
  const declared = [...inventory.values()].filter((entry) => !keys.has(keyOf(entry)) && entry.declared)
  return surveyRemovals(candidates, { ...options, session, state: fresh, declared })
}
