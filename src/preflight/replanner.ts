import { buildBody, usesConfigHash } from '../changes/body.ts'
import type { ResourceChange } from '../changes/change.ts'
import { addressOf } from '../kube/address.ts'
import { LiveState } from '../kube/live-state.ts'
import type { KubeObject } from '../model/object.ts'
import type { Resource } from '../model/resource.ts'
import { Names } from '../plan/names.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import type { Session } from '../session/session.ts'
import { refuseBrokenWiring } from '../wiring/refuse-broken-wiring.ts'
import type { PendingChanges } from './dry-run.ts'
import { resolveInputs } from './resolved-inputs.ts'
import { examineResource, factsFor } from './examine-resource.ts'

/** Whatever was still to come has come. The write itself waits out what lags. */
const nothingPending: PendingChanges = {
  isNamespaceComing: false,
  isCrdChanging: false,
  usesSomethingNew: true,
  nodePortHolder: () => Promise.resolve(undefined)
}

/** Makes a snapshot's decisions again while its plan runs. */
export class SnapshotReplanner {
  readonly #snapshot: Snapshot
  readonly #state: LiveState
  readonly #names: Names

  constructor(snapshot: Snapshot, state: LiveState) {
    this.#snapshot = snapshot
    this.#state = state
    this.#names = new Names(snapshot.desired.resources)
  }

  async change(
    session: Session,
    change: ResourceChange,
    mayBeOutdated: boolean,
    latest: (key: string) => KubeObject | undefined
  ): Promise<ResourceChange> {
    const { resource, live, action, isProvisional, isAutoscaled } = change
    const { mode } = resource.directives
    if (action !== 'await' && (mode === 'external' || (mode === 'create-only' && !isProvisional))) return change
    const state = this.#state
    const context = { ...this.#snapshot, session, state }
    const find = (key: string): Promise<KubeObject | undefined> => Promise.resolve(latest(key))
    const { graph } = this.#snapshot
    const inputs = await resolveInputs(resource, {
      access: session,
      state,
      graph,
      names: this.#names,
      readyObject: find,
      writtenObject: find
    })
    const mayDiffer =
      usesConfigHash(resource) && [...inputs.config.values()].some(({ before, after }) => before !== after)
    const basis = { ...factsFor(context, resource), live: action === 'create' ? undefined : live, isAutoscaled }
    const differs = mayDiffer && buildBody(resource, inputs, basis).hash !== change.hash
    if (!isProvisional && !differs && !mayBeOutdated) return change
    return examineResource(
      context,
      { ...resource, isServed: true },
      await session.cluster.get(addressOf(resource)),
      inputs,
      nothingPending
    )
  }

  async wiring(session: Session, latest: (key: string) => KubeObject | undefined): Promise<void> {
    await refuseBrokenWiring(session, this.#state, this.#snapshot, ({ resource }) => latest(resource.key))
  }

  read(session: Session, resources: Resource[]): Promise<(KubeObject | undefined)[]> {
    const state = new LiveState(session)
    state.expect(resources.map(({ id }) => id))
    return Promise.all(resources.map(({ type, id }) => state.get(type, id)))
  }
}
