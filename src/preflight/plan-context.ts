import type { LiveState } from '../kube/live-state.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import type { Session } from '../session/session.ts'

/** What each resource is examined against. */
export interface PlanContext extends Pick<Snapshot, 'desired' | 'history' | 'inventory' | 'hashKey'> {
  session: Session
  state: LiveState
}
