import type { Entry, History } from '../model/revision.ts'
import type { Target } from '../plan/plan.ts'
import type { Session } from '../session/session.ts'
import type { LiveState } from './live-state.ts'

/** What each resource is examined against. */
export interface Examination {
  session: Session
  state: LiveState
  target: Target
  history: History
  inventory: Map<string, Entry>
  hashKey: string
}
