import { randomBytes } from 'node:crypto'
import { looksReady } from '../health/assess.ts'
import { ApiError, isDenied } from '../kube/api-error.ts'
import { problemsFor } from '../kube/rejection.ts'
import { typesDefinedBy } from '../model/crd.ts'
import { groupKind, keyOf, namespaceId } from '../model/identity.ts'
import { isWorkload } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { isOwnedBy } from '../model/ownership.ts'
import { collect, keepProblems, refuseIfAny, UserError, type Problem } from '../model/problem.ts'
import { remembered } from '../model/remembered.ts'
import type { Resource } from '../model/resource.ts'
import type { History } from '../model/revision.ts'
import { objectsUsedBy } from '../model/usage.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { buildGraph, directDependencies } from '../plan/graph.ts'
import { knownInventory } from '../plan/history.ts'
import { Names } from '../plan/names.ts'
import { withNodePortMoves } from '../plan/node-ports.ts'
import { declaredIds, type Graph, type ResourceChange, type Snapshot } from '../plan/snapshot.ts'
import type { Session } from '../session/session.ts'
import { brokenWiring } from './broken-wiring.ts'
import { planDeletions } from './deletions.ts'
import type { PendingChanges } from './dry-run.ts'
import { livePods, spareWhatIsUsed } from './in-use.ts'
import type { LiveState } from './live-state.ts'
import { checkNamespace, isPreviewNamespace, planPreviewNamespace } from './namespace.ts'
import { nodePortHolder } from './node-ports.ts'
import { keptAsItIs, restoreOtherFields } from './partial-restore.ts'
import type { PlanContext } from './plan-context.ts'
import { resolveInputs, type DependencyLookup } from './resolved-inputs.ts'
import { ResourcePlanner } from './resource-planner.ts'

/** Examines every resource, each as soon as those that it takes values from are done. */
class Planning {
  readonly problems: Problem[] = []
  /** In a rollback: the version that was to go would go on running. */
  hasRefusedWorkload = false
  readonly #context: PlanContext
  readonly #planner: ResourcePlanner
  readonly #lookup: DependencyLookup
  readonly #byKey: Map<string, Resource>
  readonly #definitions: Map<string, string>
  readonly #changes = new Map<string, Promise<ResourceChange | undefined>>()
  readonly #createsNamespace: Promise<boolean>

  constructor(context: PlanContext, graph: Graph, createsNamespace: Promise<boolean>) {
    const { session, state, desired } = context
    this.#context = context
    this.#planner = new ResourcePlanner(context)
    this.#createsNamespace = createsNamespace
    this.#byKey = new Map(desired.resources.map((resource) => [resource.key, resource]))
    this.#definitions = new Map(
      desired.resources.flatMap(({ key, object }) => typesDefinedBy(object).map((type) => [groupKind(type), key]))
    )
    this.#lookup = {
      session,
      state,
      graph,
      names: new Names(desired.resources),
      readyObject: async (key) => {
        const change = await this.changeFor(key)
        const isSettled = change?.outcome === 'unchanged' && !change.isProvisional
        return isSettled &&
          change.result &&
          looksReady(change.result, change.resource.directives, change.resource.object)
          ? change.result
          : undefined
      },
      writtenObject: async (key) => {
        const change = await this.changeFor(key)
        return !change || change.isProvisional ? 'later' : (change.result ?? change.body)
      }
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
    if (!(error instanceof UserError || error instanceof ApiError)) throw error
    const { session, desired } = this.#context
    const live = desired.restores && (await this.#read(resource).catch(() => undefined))
    const partly = await restoreOtherFields(session, resource, live, error, (other) => this.#examine(other))
    if (partly) return partly
    this.problems.push(...problemsFor(resource, error))
    if (desired.restores && isWorkload(resource.id)) this.hasRefusedWorkload = true
    return live && isOwnedBy(live, session.release) ? keptAsItIs(resource, live) : undefined
  }

  async #examine(resource: Resource): Promise<ResourceChange> {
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
    const change = await this.#planner.examine(resource, live, inputs, pendingChanges)
    if (change.action === 'await' && earlier.length === 0 && !pendingChanges.isNamespaceComing) {
      throw new UserError(
        `It does not exist, and kube-release/mode: ${mode} needs it to. Create it first, or name its creator in kube-release/depends-on.`
      )
    }
    return change
  }

  async #read({ type, id, isServed }: Resource): Promise<KubeObject | undefined> {
    const { state } = this.#context
    const served = isServed ? type : await state.discovery.anyVersion(type)
    return (
      served &&
      state.get(served, id).catch(async (error: unknown) => {
        if (isDenied(error) && (await this.#isNamespaceComing(id.namespace))) return undefined
        throw error
      })
    )
  }

  async #isNamespaceComing(name: string): Promise<boolean> {
    if (name === this.#context.session.release.namespace && (await this.#createsNamespace)) return true
    return this.#isNew(keyOf(namespaceId(name)))
  }

  async #isNew(key: string): Promise<boolean> {
    const resource = this.#byKey.get(key)
    const live = resource && (await this.#read(resource).catch(() => undefined))
    return resource !== undefined && (!live || live.metadata.deletionTimestamp !== undefined)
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
      nodePortHolder: (port) => nodePortHolder(port, this.#context)
    }
  }
}

function inOrderOfFiles(problems: Problem[]): Problem[] {
  return problems.toSorted(
    (a, b) => (a.place?.file ?? '').localeCompare(b.place?.file ?? '') || (a.place?.line ?? 0) - (b.place?.line ?? 0)
  )
}

/** Checks everything and writes nothing. Refuses with every problem at once. */
export async function takeSnapshot(
  session: Session,
  state: LiveState,
  desired: DesiredRelease,
  history: History
): Promise<Snapshot> {
  const { settings, release } = session
  const inventory = knownInventory(history, release)
  const hashKey = history.findLast(({ data }) => data)?.data?.hashKey ?? randomBytes(16).toString('hex')
  const context: PlanContext = { session, state, desired, history, inventory, hashKey }

  // An object that could not be read would show up here again, as an unknown name.
  const orderProblems: Problem[] = []
  const graph = collect(orderProblems, () => buildGraph(desired, settings.wait, orderProblems))
  const problems = desired.problems.length > 0 ? [...desired.problems] : orderProblems
  if (!graph || orderProblems.length > 0) throw new UserError(inOrderOfFiles(problems))

  const isUninstall = desired.action === 'delete'
  const declared = declaredIds(context)
  const scope = { session, state, isUninstall, declared }
  const candidates = [...inventory.values()].filter((entry) => !isPreviewNamespace(session, entry))
  // Asked now, so that the answer is there when it is needed.
  if (isUninstall) livePods(state, release.namespace).catch(() => undefined)
  state.expect(
    declared.filter((id) => !inventory.has(keyOf(id))),
    'new'
  )
  const namespaceCheck = checkNamespace(context)
  // Where it is refused, its objects are still checked as far as they can be.
  const planning = new Planning(
    context,
    graph,
    namespaceCheck.catch(() => true)
  )
  const [planned, decided, createsNamespace] = await Promise.all([
    Promise.all(desired.resources.map(({ key }) => planning.changeFor(key))),
    planDeletions(candidates, scope),
    namespaceCheck.catch((error: unknown) => keepProblems(problems, error))
  ])
  const changes = withNodePortMoves(planned.filter((change) => change !== undefined))
  // Otherwise the pods that use an object now may be gone by the time of the prune, which looks again.
  const arePodsFinal = isUninstall || changes.every(({ action }) => action === 'none')
  const deletions = arePodsFinal ? await spareWhatIsUsed(decided, scope) : decided
  if (isUninstall) {
    deletions.push(...(await planPreviewNamespace(session, state, deletions)))
    for (const { entry, reason, isUnreadable } of deletions)
      if (isUnreadable) problems.push({ message: `${entry.kind}/${entry.name}: ${reason}` })
  }
  const refused = inOrderOfFiles([...problems, ...planning.problems])
  const restoresTheRest =
    desired.restores && createsNamespace === false && changes.some(({ action }) => action !== 'none')
  if (!restoresTheRest) refuseIfAny(refused)
  const unrestored = refused.map((problem) => ({ ...problem, message: `Not restored: ${problem.message}` }))
  for (const problem of planning.hasRefusedWorkload ? [] : unrestored) session.tell({ type: 'warning', problem })
  const snapshot: Snapshot = {
    desired,
    history,
    inventory,
    hashKey,
    graph,
    changes,
    deletions,
    removes: isUninstall || (settings.prune && settings.wait),
    createsNamespace: createsNamespace === true,
    unrestored: planning.hasRefusedWorkload ? unrestored : [],
    takenAt: session.cluster.connection.now()
  }
  const after = ({ isProvisional, result, body }: ResourceChange): KubeObject | undefined =>
    isProvisional ? undefined : (result ?? body)
  if (!isUninstall) refuseIfAny(await brokenWiring(session, state, snapshot, after))
  return snapshot
}
