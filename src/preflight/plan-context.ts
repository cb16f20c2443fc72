import type { LiveState } from '../kube/live-state.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import type { Session } from '../session/session.ts'

/** What each resource is examined against. */
export interface PlanContext {
  session: Session
  state: LiveState
  desired: DesiredRelease
  history: History
  inventory: ReadonlyMap<string, InventoryEntry>
  hashKey: string
}
