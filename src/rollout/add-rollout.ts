import { skipped, type ResourceChange } from '../changes/change.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { keyOf } from '../model/identity.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { planFurtherChanges } from '../preflight/planning.ts'
import { note, notice, type Session } from '../session/session.ts'
import { layOutRollout } from './rules/layout.ts'
import { rolloutNamespaces } from './rules/participants.ts'

/** Adds the copies that a canary or blue-green rollout needs, each checked like any other object. */
export async function withRollout(session: Session, state: LiveState, snapshot: Snapshot): Promise<Snapshot> {
  const { rollout } = snapshot.desired
  const { strategy } = session.settings
  if (snapshot.desired.action === 'install' && strategy !== 'rolling')
    note(session, `A first install has no stable version to protect, so there is no ${strategy} rollout.`)
  if (!rollout) return snapshot
  const services = await state.allOf(knownTypes.service, rolloutNamespaces(snapshot.changes))
  const layout = layOutRollout(snapshot, services ?? [])
  if (!layout) {
    if (snapshot.changes.some(({ action }) => action !== 'none'))
      notice(
        session,
        `No running Deployment behind a Service changes its pods, so there is no ${rollout.strategy} rollout.`
      )
    return snapshot
  }
  const planned = await planFurtherChanges(session, state, snapshot, layout.copies)
  // A copy that has been serving since before the pause is left as it has been scaled.
  const asItIs = (change: ResourceChange): ResourceChange =>
    rollout.resumed && change.live ? { ...skipped(change), isSkipped: false } : change
  const keys = new Set(layout.copies.map(({ key }) => key))
  return {
    ...snapshot,
    earlierCopies: snapshot.earlierCopies.filter(({ entry }) => !keys.has(keyOf(entry))),
    rollout: { ...layout, copyChanges: planned.map(asItIs) }
  }
}
