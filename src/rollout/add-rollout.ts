import type { ResourceChange } from '../changes/change.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { displayName, keyOf } from '../model/identity.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { planFurtherChanges } from '../preflight/planning.ts'
import { note, notice, type Session } from '../session/session.ts'
import type { Surroundings } from './rules/fronts.ts'
import { findGates, gateCandidates } from './rules/gates.ts'
import { replacesRunningPods, whyNotHoldable } from './rules/holdable.ts'
import { layOutRollout } from './rules/layout.ts'

async function surroundingsOf(state: LiveState, deployments: ResourceChange[]): Promise<Surroundings> {
  const namespaces = [...new Set(deployments.map(({ resource }) => resource.id.namespace))]
  const [services = [], pods, autoscalers] = await Promise.all([
    state.allOf(knownTypes.service, namespaces),
    Promise.all(namespaces.map((namespace) => state.runningPods(namespace))),
    Promise.all(namespaces.map((namespace) => state.autoscalers(namespace)))
  ])
  return { services, pods: pods.flatMap((some) => some ?? []), autoscalers: autoscalers.flatMap((some) => some ?? []) }
}

async function withFirstPodGates(state: LiveState, snapshot: Snapshot): Promise<Snapshot> {
  const candidates = gateCandidates(snapshot)
  if (candidates.length === 0) return snapshot
  return { ...snapshot, gates: findGates(snapshot, await surroundingsOf(state, candidates)) }
}

/** Adds how the changed Deployments are rolled out. The copies that this needs are checked like any other object. */
export async function withRollout(session: Session, state: LiveState, snapshot: Snapshot): Promise<Snapshot> {
  const { rollout, action } = snapshot.desired
  const { strategy, wait } = session.settings
  if (action === 'install' && strategy !== 'rolling')
    note(session, `A first install has no stable version to protect, so there is no ${strategy} rollout.`)
  if (!rollout) return wait ? withFirstPodGates(state, snapshot) : snapshot
  const layout = layOutRollout(snapshot, await surroundingsOf(state, snapshot.changes.filter(replacesRunningPods)))
  if (!layout) {
    const reasons = snapshot.changes
      .filter(replacesRunningPods)
      .map(
        (change) =>
          ` For ${displayName(change.resource.id, session.release)}, ${whyNotHoldable(change) ?? 'no step gives it a share'}.`
      )
    if (snapshot.changes.some((change) => change.action !== 'none'))
      notice(
        session,
        `No changed Deployment can run two versions, so there is no ${rollout.strategy} rollout.${reasons.slice(0, 10).join('')}`
      )
    return snapshot
  }
  const copyChanges = await planFurtherChanges(session, state, snapshot, layout.copies)
  const keys = new Set(layout.copies.map(({ key }) => key))
  return {
    ...snapshot,
    earlierCopies: snapshot.earlierCopies.filter(({ entry }) => !keys.has(keyOf(entry))),
    rollout: { ...layout, copyChanges }
  }
}
