import { buildBody, usesConfigHash } from '../changes/body.ts'
import type { Replanner } from '../execute/context.ts'
import { addressOf } from '../kube/address.ts'
import type { LiveState } from '../kube/live-state.ts'
import type { KubeObject } from '../model/object.ts'
import { Names } from '../plan/names.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import type { Session } from '../session/session.ts'
import type { PendingChanges } from './dry-run.ts'
import { examineResource, factsFor } from './examine-resource.ts'
import { resolveInputs } from './resolved-inputs.ts'

/** Whatever was still to come has come. The write itself waits out what lags. */
const nothingPending: PendingChanges = {
  isNamespaceComing: false,
  isCrdChanging: false,
  usesSomethingNew: true,
  nodePortHolder: () => Promise.resolve(undefined)
}

/** Gives the change itself where nothing has come between. */
export function replannerFor(planning: Session, state: LiveState, snapshot: Snapshot): Replanner {
  const names = new Names(snapshot.desired.resources)
  return async (change, { cluster, mayBeOutdated, latest }) => {
    const { resource, live, action, isProvisional, isAutoscaled } = change
    const { mode } = resource.directives
    if (action !== 'await' && (mode === 'external' || (mode === 'create-only' && !isProvisional))) return change
    const session = { ...planning, cluster }
    const context = { ...snapshot, session, state }
    const find = (key: string): Promise<KubeObject | undefined> => Promise.resolve(latest(key))
    const lookup = { access: session, state, graph: snapshot.graph, names, readyObject: find, writtenObject: find }
    const inputs = await resolveInputs(resource, lookup)
    const mayDiffer =
      usesConfigHash(resource) && [...inputs.config.values()].some(({ before, after }) => before !== after)
    const basis = { ...factsFor(context, resource), live: action === 'create' ? undefined : live, isAutoscaled }
    const differs = mayDiffer && buildBody(resource, inputs, basis).hash !== change.hash
    if (!isProvisional && !differs && !mayBeOutdated) return change
    const found = await cluster.get(addressOf(resource))
    return examineResource(context, { ...resource, isServed: true }, found, inputs, nothingPending)
  }
}
