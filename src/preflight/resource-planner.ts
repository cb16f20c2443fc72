import { buildBody, withSpec, type Body, type ResolvedInputs } from '../changes/body.ts'
import { fingerprintOf, isSameObject, withoutDropped } from '../changes/diff.ts'
import { isTask, mustRun, rememberedJob } from '../changes/jobs.ts'
import { hasPredecessors } from '../changes/managers.ts'
import { nodePortsOf } from '../changes/node-ports.ts'
import { checkOwnership, isPatched } from '../changes/ownership.ts'
import { previousManifest } from '../changes/previous-manifest.ts'
import { immutableFields, takenNodePort } from '../kube/rejection.ts'
import { deferredIn, knownLater } from '../manifest/deferred.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { mapStrings } from '../model/field-path.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { overlay, type KubeObject } from '../model/object.ts'
import { isOwnedBy, patchManager } from '../model/ownership.ts'
import type { Resource } from '../model/resource.ts'
import type { ResourceChange } from '../plan/snapshot.ts'
import { findAutoscaling } from './autoscaling.ts'
import { dryRunCreate, dryRunUpdate, excuseFor, type PendingChanges } from './dry-run.ts'
import type { PlanContext } from './plan-context.ts'
import { checkRerunnable, planReplace } from './replace.ts'

async function nodePortsTakenBy(
  { body, live }: ResourceChange,
  pendingChanges: PendingChanges
): Promise<{ service: ObjectId; port: number }[]> {
  const ports = [...new Set(nodePortsOf(body)).difference(new Set(nodePortsOf(live)))].filter(
    (port) => typeof port === 'number'
  )
  const holders = await Promise.all(
    ports.map(async (port) => ({ port, service: await pendingChanges.nodePortHolder(port) }))
  )
  return holders.flatMap(({ port, service }) => (service ? { port, service } : []))
}

/** Decides what one resource needs, and has the server check it. */
export class ResourcePlanner {
  readonly #context: PlanContext

  constructor(context: PlanContext) {
    this.#context = context
  }

  bodyFor(resource: Resource, live: KubeObject | undefined, inputs: ResolvedInputs, isAutoscaled: boolean): Body {
    const { session, inventory, hashKey } = this.#context
    const built = buildBody(resource, inputs, {
      release: session.release,
      hashKey,
      live,
      entry: inventory.get(keyOf(resource.id)),
      isAutoscaled
    })
    session.cluster.requestOptions.onObject(built.body)
    return built
  }

  async examine(
    resource: Resource,
    found: KubeObject | undefined,
    inputs: ResolvedInputs,
    pendingChanges: PendingChanges
  ): Promise<ResourceChange> {
    const { settings, release, preview } = this.#context.session
    const { mode } = resource.directives
    // One that is being deleted counts as gone; the writer waits until it is.
    const live = found?.metadata.deletionTimestamp && mode !== 'external' ? undefined : found
    if (live) {
      const { former } = this.#context.desired
      const succeeds = former?.movesWhole ? former.release : undefined
      const claimant = { release, mayAdopt: settings.adopt, isPreview: preview !== undefined, succeeds }
      checkOwnership(resource, live, this.#context.inventory.has(keyOf(resource.id)), claimant)
    }
    const { isAutoscaled, startsAt } = await findAutoscaling(resource, live, this.#context)
    const { isResolved, ...built } = this.bodyFor(resource, live, inputs, isAutoscaled)
    const isAdopted = live !== undefined && mode === 'owned' && !isOwnedBy(live, release)
    const change: ResourceChange = {
      ...built,
      resource,
      live: found,
      result: live,
      action: 'none',
      outcome: 'unchanged',
      isProvisional: false,
      isAutoscaled,
      startsAt,
      isAdopted,
      overwrites: []
    }

    // Neither is ever written again, so a new random password does not count as a change.
    if (live && (mode === 'external' || mode === 'create-only')) return { ...change, hash: '' }
    if (!live && (mode === 'external' || mode === 'patch')) {
      return {
        ...change,
        action: 'await',
        outcome: mode === 'patch' ? 'updated' : 'unchanged',
        isProvisional: true,
        unchecked: 'it does not exist yet'
      }
    }
    const planned = this.#plan(change, live, isResolved)
    if (planned.action === 'none' || planned.action === 'tag') return { ...planned, isProvisional: inputs.isConfigOpen }
    if (!isResolved) return this.#unresolved(planned)
    if (!resource.isServed && pendingChanges.isCrdChanging)
      return { ...planned, isProvisional: !!live, unchecked: 'its CRD is still to come' }
    try {
      return { ...(await this.#try(planned, live)), isProvisional: inputs.isConfigOpen }
    } catch (error) {
      const takesNodePorts = takenNodePort(error) ? await nodePortsTakenBy(planned, pendingChanges) : []
      const moved = takesNodePorts.map(
        ({ port, service }) => `node port ${port} moves here from Service/${service.name}`
      )
      const isMoved = takesNodePorts.some(({ port }) => port === takenNodePort(error))
      const unchecked = isMoved ? moved.join(', ') : excuseFor(error, pendingChanges)
      if (!unchecked) throw error
      return { ...planned, unchecked, takesNodePorts, isProvisional: inputs.isConfigOpen || live !== undefined }
    }
  }

  /** What the history and the live object say, before the server is asked. */
  #plan(change: ResourceChange, live: KubeObject | undefined, isResolved: boolean): ResourceChange {
    const { resource, body, hash } = change
    const { release } = this.#context.session
    const entry = this.#context.inventory.get(keyOf(resource.id))
    if (isTask(resource) && isResolved && !mustRun(resource, body, live, entry?.job)) {
      return change.isAdopted
        ? { ...change, action: 'tag', outcome: 'updated' }
        : {
            ...change,
            result: live ?? rememberedJob(body, entry?.job),
            isResultStored: entry?.job?.state === 'complete'
          }
    }
    if (!live) return { ...change, action: 'create', outcome: 'created', result: body }
    if (isTask(resource)) return { ...change, action: 'replace', outcome: 'replaced', result: body }
    if (entry?.hash === hash && entry.fingerprint === fingerprintOf(live) && !change.startsAt) return change
    return {
      ...change,
      action: isPatched(resource, live, release) ? 'patch' : 'apply',
      outcome: 'updated',
      result: undefined
    }
  }

  #unresolved(change: ResourceChange): ResourceChange {
    const secrets = deferredIn(change.resource.object).flatMap(({ deferred }) =>
      deferred.type === 'missing-secret' ? deferred.name : []
    )
    const unchecked =
      secrets.length > 0
        ? `the secret ${secrets.join(', ')} is unknown in this run`
        : 'it holds a value that is known later'
    // A key that only partly waits for a value would otherwise show as a settled one.
    const shown = mapStrings(change.resource.object, (text) => (deferredIn(text).length > 0 ? knownLater : text))
    const body = isKind(change.body, Kind.secret) ? { ...change.body, data: foldStringData(shown).data } : change.body
    return {
      ...change,
      body,
      result: change.live && change.outcome === 'updated' ? overlay(change.live, body) : body,
      isProvisional: true,
      unchecked
    }
  }

  async #try(change: ResourceChange, live: KubeObject | undefined): Promise<ResourceChange> {
    const { session, inventory } = this.#context
    const { resource, body, action } = change
    if (!live || action === 'replace') {
      if (live) await checkRerunnable(this.#context, resource, live)
      await dryRunCreate(session.cluster, resource, body, change.live !== undefined)
      return change
    }
    try {
      const manager = action === 'patch' ? patchManager(session.release) : undefined
      const dryRun = await dryRunUpdate(session.cluster, resource, live, body, {
        manager,
        isAutoscaled: change.isAutoscaled
      })
      const absorbs = action === 'apply' && hasPredecessors(live)
      const previous = absorbs ? previousManifest(live, this.#context.history) : undefined
      // An autoscaler's replicas are dropped from the body, but do not go.
      const kept = change.isAutoscaled ? withSpec(body, { replicas: 0 }) : body
      const applied = withoutDropped(dryRun.result, previous, kept) as KubeObject
      const result = change.startsAt ? withSpec(applied, { replicas: change.startsAt }) : applied
      const overwrites = action === 'apply' && !change.isAdopted ? dryRun.overwrites : []
      if (!isSameObject(result, live)) return { ...change, result, overwrites, clearing: dryRun.clearing }
      const isRecorded = inventory.get(keyOf(resource.id))?.hash === change.hash
      return { ...change, result: live, outcome: 'unchanged', action: isRecorded ? 'none' : action }
    } catch (error) {
      const fields = action === 'apply' ? immutableFields(error, live, body) : []
      if (fields.length === 0) throw error
      return planReplace(this.#context, change, live, fields)
    }
  }
}
