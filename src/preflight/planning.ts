import { skipped, type ResourceChange } from '../changes/change.ts'
import { nodePortHolder } from '../changes/node-ports.ts'
import { keptAsItIs, withLiveValues } from '../changes/partial-restore.ts'
import { ImmutableFields } from '../changes/replace.ts'
import { restartsPods } from '../changes/results.ts'
import { looksReady } from '../health/assess.ts'
import { withRunningTags } from '../images/running-tags.ts'
import { isDenied, isRefusal } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { problemsFor } from '../kube/rejection.ts'
import { remembered } from '../model/collections.ts'
import { typesDefinedBy } from '../model/crd.ts'
import { displayName, groupKind, keyOf, namespaceId, type ObjectId } from '../model/identity.ts'
import { isService, isWorkload } from '../model/kinds.ts'
import { isLeaving, type KubeObject } from '../model/object.ts'
import { isOwnedBy } from '../model/ownership.ts'
import { refuseIfAny, UserError, type Problem } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import { objectsUsedBy } from '../model/usage.ts'
import { directDependencies } from '../plan/graph.ts'
import { Names } from '../plan/names.ts'
import type { Graph, Snapshot } from '../plan/snapshot.ts'
import { withoutRollout } from '../rollout/held-objects.ts'
import { warn, type Session } from '../session/session.ts'
import type { PendingChanges } from './dry-run.ts'
import { examineResource } from './examine-resource.ts'
import type { PlanContext } from './plan-context.ts'
import { resolveInputs, type DependencyLookup } from './resolved-inputs.ts'

/** Examines every resource, each as soon as those that it takes values from are done. */
export class Planning {
  readonly problems: Problem[] = []
  /** In a rollback: the version that was to go would go on running. */
  hasRefusedWorkload = false
  readonly #context: PlanContext
  readonly #lookup: DependencyLookup
  readonly #byKey: Map<string, Resource>
  readonly #definitions: Map<string, string>
  readonly #changes = new Map<string, Promise<ResourceChange | undefined>>()
  readonly #createsNamespace: Promise<boolean>

  constructor(context: PlanContext, graph: Graph, createsNamespace: Promise<boolean>) {
    const { session, state, desired } = context
    this.#context = context
    this.#createsNamespace = createsNamespace
    this.#byKey = new Map(desired.resources.map((resource) => [resource.key, resource]))
    this.#definitions = new Map(
      desired.resources.flatMap(({ key, object }) => typesDefinedBy(object).map((type) => [groupKind(type), key]))
    )
    this.#lookup = {
      access: session,
      state,
      graph,
      names: new Names(desired.resources),
      readyObject: async (key) => {
        const change = await this.changeFor(key)
        if (!change) return undefined
        const { outcome, isProvisional, result, resource } = change
        const isSettled = outcome === 'unchanged' && !isProvisional
        return isSettled && result && looksReady(result, resource.directives, resource.object) ? result : undefined
      },
      writtenObject: async (key) => {
        const change = await this.changeFor(key)
        return !change || change.isProvisional ? 'later' : (change.result ?? change.body)
      },
      expectedObject: async (key) => (await this.changeFor(key))?.result
    }
  }

  /** Undefined for a resource with a problem. */
  changeFor(key: string): Promise<ResourceChange | undefined> {
    return remembered(this.#changes, key, async () => {
      // Each link of a long chain of references starts on an empty stack.
      const resource = await Promise.resolve(this.#byKey.get(key))
      return resource && this.#examine(resource).catch((error: unknown) => this.#onRefusal(resource, error))
    })
  }

  async #onRefusal(resource: Resource, error: unknown): Promise<ResourceChange | undefined> {
    if (!isRefusal(error)) throw error
    const { session, desired } = this.#context
    const live = desired.restores && (await this.#read(resource).catch(() => undefined))
    const partly = live && error instanceof ImmutableFields && (await this.#restoreOtherFields(resource, live, error))
    if (partly) return partly
    this.problems.push(...problemsFor(resource, error))
    if (desired.restores && isWorkload(resource.id)) this.hasRefusedWorkload = true
    return live && isOwnedBy(live, session.release) ? keptAsItIs(resource, live) : undefined
  }

  /** The change without the fields that cannot be changed; undefined where that does not help. */
  async #restoreOtherFields(
    resource: Resource,
    live: KubeObject,
    { fields }: ImmutableFields
  ): Promise<ResourceChange | undefined> {
    const { session } = this.#context
    const object = withLiveValues(resource.object, live, fields)
    const change = await this.#examine({ ...resource, object }).catch((error: unknown) => {
      if (!isRefusal(error)) throw error
    })
    const detail = `${fields.join(', ')} cannot be restored, and was kept`
    if (change) warn(session, `${displayName(resource.id, session.release)}: ${detail}.`)
    return change ? { ...change, details: [detail] } : undefined
  }

  async #examine(resource: Resource): Promise<ResourceChange> {
    if (resource.whyNoType) throw new UserError(`${resource.whyNoType} To continue without any hook, set hooks: false.`)
    const { mode } = resource.directives
    const isOutside = mode === 'external' || mode === 'patch'
    const earlier = isOutside
      ? await Promise.all(directDependencies(this.#lookup.graph, resource.key).map((key) => this.changeFor(key)))
      : []
    // What it depends on may create or change it, so it is read only after that.
    const isReadLater = mode === 'external' && earlier.some((change) => change?.action !== 'none')
    const [live, inputs, pendingChanges] = await Promise.all([
      isReadLater ? undefined : this.#read(resource),
      resolveInputs(resource, this.#lookup),
      this.#pendingChanges(resource)
    ])
    const hasRun = this.#context.desired.rollout?.resumed?.done.includes(resource.key)
    // Not asked to run always, a Job that is gone is remembered from the history.
    const asked = hasRun ? { ...resource, directives: { ...resource.directives, runsAlways: false } } : resource
    const examine = (one: Resource): Promise<ResourceChange> =>
      examineResource(this.#context, one, live, inputs, pendingChanges)
    const tagged = await withRunningTags(this.#context, asked, live)
    const withTags = tagged && (await examine(tagged))
    // New pods would pull the tag again, and it may have moved.
    const keepsPods = withTags && !withTags.isProvisional && withTags.action !== 'replace' && !restartsPods(withTags)
    const change = keepsPods ? withTags : await examine(asked)
    if (hasRun) return { ...skipped(change), resource, result: change.live ?? change.result }
    if (change.action === 'await' && earlier.length === 0 && !pendingChanges.isNamespaceComing) {
      throw new UserError(
        `It does not exist, and kube-release/mode: ${mode} needs it to. Create it first, or name its creator in kube-release/depends-on.`
      )
    }
    return change
  }

  async #read({ type, id, isServed, directives }: Resource): Promise<KubeObject | undefined> {
    const { state } = this.#context
    const served = isServed ? type : await state.discovery.anyVersion(type)
    const live =
      served &&
      (await state.get(served, id).catch(async (error: unknown) => {
        if (isDenied(error) && (await this.#isNamespaceComing(id.namespace))) return undefined
        throw error
      }))
    return live && directives.mode === 'owned' ? withoutRollout(state, live) : live
  }

  async #isNamespaceComing(name: string): Promise<boolean> {
    if (name === this.#context.session.release.namespace && (await this.#createsNamespace)) return true
    return this.#isNew(keyOf(namespaceId(name)))
  }

  async #isNew(key: string): Promise<boolean> {
    const resource = this.#byKey.get(key)
    const live = resource && (await this.#read(resource).catch(() => undefined))
    return resource !== undefined && (!live || isLeaving(live))
  }

  async #pendingChanges({ key, id, object }: Resource): Promise<PendingChanges> {
    const definition = this.#definitions.get(groupKind(id))
    const comesFirst = this.#lookup.graph.get(key)?.some(({ on }) => on === definition)
    const used = await Promise.all(objectsUsedBy(object).map((one) => this.#isNew(keyOf(one))))
    return {
      isNamespaceComing: id.namespace !== '' && (await this.#isNamespaceComing(id.namespace)),
      isCrdChanging:
        definition !== undefined && (!comesFirst || (await this.changeFor(definition))?.outcome !== 'unchanged'),
      usesSomethingNew: used.includes(true),
      nodePortHolder: (port) => this.#nodePortHolder(port)
    }
  }

  async #nodePortHolder(port: number): Promise<ObjectId | undefined> {
    const { session, state, inventory, desired } = this.#context
    const reads = [...inventory.values()].filter(isService).map((entry) => state.get(knownTypes.service, entry))
    const services = (await Promise.all(reads)).flatMap((one) => (one && isOwnedBy(one, session.release) ? one : []))
    return nodePortHolder(port, services, desired.resources)
  }
}

/** For objects that a plan adds to the desired ones. */
export async function planFurtherChanges(
  session: Session,
  state: LiveState,
  snapshot: Snapshot,
  resources: Resource[]
): Promise<ResourceChange[]> {
  const desired = { ...snapshot.desired, resources: [...snapshot.desired.resources, ...resources] }
  // They must never take over something that has their name.
  const withoutAdopt = { ...session, settings: { ...session.settings, adopt: false } }
  const context = { ...snapshot, desired, session: withoutAdopt, state }
  const planning = new Planning(context, snapshot.graph, Promise.resolve(false))
  const changes = await Promise.all(resources.map(({ key }) => planning.changeFor(key)))
  refuseIfAny(planning.problems)
  return changes.filter((change) => change !== undefined)
}
