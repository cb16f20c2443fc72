import { createNamespace } from '../../execute/namespace.ts'
import { keyOf } from '../../model/identity.ts'
import { messageOf } from '../../model/problem.ts'
import type { InventoryEntry } from '../../model/revision.ts'
import type { Deletion, Snapshot } from '../../plan/snapshot.ts'
import { planDeletions, type DeletionScope } from '../../preflight/deletions.ts'
import { LiveState } from '../../preflight/live-state.ts'
import { forClosing, warn, type Session } from '../../session/session.ts'
import { Lock } from '../../store/lock.ts'
import type { ReleaseRecord } from '../../store/record.ts'
import { RevisionDraft } from '../../store/revision-draft.ts'
import { tidyHistory } from '../../store/store.ts'
import { scopeOf } from '../../system/signals.ts'

/** A revision that this run has opened and must close. */
export interface OpenRevision {
  lock: Lock
  draft: RevisionDraft
  /** The records before it. */
  earlier: ReleaseRecord[]
}

/** Undefined if another run was quicker. */
export async function openRevision(
  session: Session,
  plan: Snapshot,
  earlier: ReleaseRecord[]
): Promise<OpenRevision | undefined> {
  const draft = RevisionDraft.begin(session, plan)
  draft.checkSize(plan)
  if (plan.createsNamespace) await createNamespace(session, plan)
  const lock = await Lock.take(session, earlier.at(-1), draft.revision)
  if (lock) session.tell({ type: 'locked', revision: lock.number, holder: lock.holder })
  return lock && { lock, draft, earlier }
}

/** A session whose writes stop with the lock. */
export function underLock(session: Session, lock: Lock): Session {
  const { signal } = scopeOf(session.cluster.signal, lock.lost)
  return { ...session, cluster: session.cluster.with({ signal, mayWrite: () => lock.mayWrite(signal) }) }
}

/** Stores the draft as it stands, and lets the next run in. */
export async function closeRevision(session: Session, { lock, draft, earlier }: OpenRevision): Promise<void> {
  if (lock.lost.aborted) return
  try {
    // Tidying needs no lock: it touches only older records, and a run that comes meanwhile would do the same.
    if (lock.isHeld) await lock.release(draft.revision)
    await tidyHistory(forClosing(session), earlier, draft.revision)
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
export function planDeletionsAgain(
  session: Session,
  state: LiveState | undefined,
  inventory: Map<string, InventoryEntry>,
  candidates: InventoryEntry[],
  options: Pick<DeletionScope, 'isUninstall' | 'takesPvc'>
): Promise<Deletion[]> {
  const keys = new Set(candidates.map(keyOf))
  const fresh = new LiveState(session, state?.discovery)
  fresh.expect(candidates)
  const declared = [...inventory.values()].filter((entry) => !keys.has(keyOf(entry)) && entry.declared)
  return planDeletions(candidates, { ...options, session, state: fresh, declared })
}
