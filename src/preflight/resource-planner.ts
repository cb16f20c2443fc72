import { deferredIn, knownLater } from '../manifest/deferred.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { mapStrings, valueAt } from '../model/field-path.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, overlay, type KubeObject } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import { isOwnedBy, patchManager, prefix, withOwnership } from '../model/ownership.ts'
import { buildBody, withSpec, type Body, type ResolvedInputs } from '../plan/body.ts'
import { decideDeletion, type DeletionPolicy } from '../plan/deletion-rule.ts'
import { fingerprintOf, isSameObject, withoutDropped } from '../plan/diff.ts'
import { entryFor } from '../plan/inventory.ts'
import { isTask, mustRun, rememberedJob } from '../plan/jobs.ts'
import { hasPredecessors } from '../plan/managers.ts'
import { checkOwnership, isPatched } from '../plan/ownership.ts'
import type { ResourceChange } from '../plan/plan.ts'
import { previousManifest } from '../plan/previous-manifest.ts'
import { isTargetedByAutoscaler } from './autoscaling.ts'
import type { PlanContext } from './plan-context.ts'
import { immutableFields } from './rejection.ts'
import { pvcsMadeBy } from './deletions.ts'
import { excuseFor, dryRunCreate, dryRunUpdate, type PendingChanges } from './dry-run.ts'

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
      entry: inventory.get(resource.key),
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
      const claimant = { release, mayAdopt: settings.adopt, isPreview: preview !== undefined }
      checkOwnership(resource, live, this.#context.inventory.has(resource.key), claimant)
    }
    const isAutoscaled = await isTargetedByAutoscaler(resource, live, this.#context)
    const { isResolved, ...built } = this.bodyFor(resource, live, inputs, isAutoscaled)
    const isAdopted = live !== undefined && mode === 'owned' && !isOwnedBy(live, release)
    const step: ResourceChange = {
      ...built,
      resource,
      live: found,
      result: live,
      action: 'none',
      change: 'unchanged',
      isProvisional: false,
      isAutoscaled,
      isAdopted,
      overwrites: []
    }

    // Neither is ever written again, so a new random password does not count as a change.
    if (live && (mode === 'external' || mode === 'create-only')) return { ...step, hash: '' }
    if (!live && (mode === 'external' || mode === 'patch')) {
      return {
        ...step,
        action: 'await',
        change: mode === 'patch' ? 'updated' : 'unchanged',
        isProvisional: true,
        unchecked: 'it does not exist yet'
      }
    }
    const planned = this.#plan(step, live, isResolved)
    if (planned.action === 'none' || planned.action === 'tag') return { ...planned, isProvisional: inputs.isConfigOpen }
    if (!isResolved) return this.#unresolved(planned)
    if (!resource.isServed && pendingChanges.isCrdChanging)
      return { ...planned, isProvisional: !!live, unchecked: 'its CRD is still to come' }
    try {
      return { ...(await this.#try(planned, live)), isProvisional: inputs.isConfigOpen }
    } catch (error) {
      const unchecked = await excuseFor(error, pendingChanges)
      if (!unchecked) throw error
      return { ...planned, unchecked, isProvisional: inputs.isConfigOpen || live !== undefined }
    }
  }

  /** What the history and the live object say, before the server is asked. */
  #plan(step: ResourceChange, live: KubeObject | undefined, isResolved: boolean): ResourceChange {
    const { resource, body, hash } = step
    const { release } = this.#context.session
    const entry = this.#context.inventory.get(resource.key)
    if (isTask(resource) && isResolved && !mustRun(resource, body, live, entry?.job)) {
      return step.isAdopted
        ? { ...step, action: 'tag', change: 'updated' }
        : { ...step, result: live ?? rememberedJob(body, entry?.job) }
    }
    if (!live) return { ...step, action: 'create', change: 'created', result: body }
    if (isTask(resource)) return { ...step, action: 'replace', change: 'replaced', result: body }
    if (entry?.hash === hash && entry.fingerprint === fingerprintOf(live)) return step
    return {
      ...step,
      action: isPatched(resource, live, release) ? 'patch' : 'apply',
      change: 'updated',
      result: undefined
    }
  }

  #unresolved(step: ResourceChange): ResourceChange {
    const secrets = deferredIn(step.resource.object).flatMap(({ deferred }) =>
      deferred.type === 'missing-secret' ? deferred.name : []
    )
    const unchecked =
      secrets.length > 0
        ? `the secret ${secrets.join(', ')} is unknown in this run`
        : 'it holds a value that is known later'
    // A key that only partly waits for a value would otherwise show as a settled one.
    const shown = mapStrings(step.resource.object, (text) => (deferredIn(text).length > 0 ? knownLater : text))
    const body = isKind(step.body, Kind.secret) ? { ...step.body, data: foldStringData(shown).data } : step.body
    return {
      ...step,
      body,
      result: step.live && step.change === 'updated' ? overlay(step.live, body) : body,
      isProvisional: true,
      unchecked
    }
  }

  async #try(step: ResourceChange, live: KubeObject | undefined): Promise<ResourceChange> {
    const { session, inventory } = this.#context
    const { resource, body, action } = step
    if (!live || action === 'replace') {
      if (live) await this.#checkReplaceable(resource, live, 'It must be replaced to run again')
      await dryRunCreate(session.cluster, resource, body, step.live !== undefined)
      return step
    }
    try {
      const manager = action === 'patch' ? patchManager(session.release) : undefined
      const dryRun = await dryRunUpdate(session.cluster, resource, live, body, {
        manager,
        isAutoscaled: step.isAutoscaled
      })
      const absorbs = action === 'apply' && hasPredecessors(live)
      const previous = absorbs ? previousManifest(live, this.#context.history) : undefined
      // An autoscaler's replicas are dropped from the body, but do not go.
      const kept = step.isAutoscaled ? withSpec(body, { replicas: 0 }) : body
      const result = withoutDropped(dryRun.result, previous, kept) as KubeObject
      const overwrites = action === 'apply' && !step.isAdopted ? dryRun.overwrites : []
      if (!isSameObject(result, live)) return { ...step, result, overwrites }
      const isRecorded = inventory.get(resource.key)?.hash === step.hash
      return { ...step, result: live, change: 'unchanged', action: isRecorded ? 'none' : action }
    } catch (error) {
      const fields = action === 'apply' ? immutableFields(error, live, body) : []
      if (fields.length === 0) throw error
      return this.#replace(step, live, `${fields.join(', ')} cannot be changed in place`)
    }
  }

  async #replace(step: ResourceChange, live: KubeObject, why: string): Promise<ResourceChange> {
    const { resource, body } = step
    const { session, target } = this.#context
    // A rollback crosses the change that the live object's annotation allowed.
    const wasAllowed = target.restores && annotationOf(live, `${prefix}replace`) === 'true'
    if (!resource.directives.replace && !resource.directives.hook && !wasAllowed) {
      throw new UserError(
        `${why}. Undo the change, or set the annotation ${prefix}replace: "true" to delete and recreate it.`
      )
    }
    await this.#checkReplaceable(resource, live, why)
    await dryRunCreate(session.cluster, resource, body, true)
    const recreated = step.isAutoscaled
      ? overlay(body, { spec: { replicas: valueAt(live, 'spec', 'replicas') } })
      : body
    return { ...step, body: recreated, action: 'replace', change: 'replaced', result: recreated }
  }

  async #checkReplaceable(resource: Resource, live: KubeObject, why: string): Promise<void> {
    const { session, state } = this.#context
    const policy: DeletionPolicy = {
      release: session.release,
      isUninstall: false,
      allowDataLoss: session.settings.allowDataLoss
    }
    // Ownership has been checked, and an adopted object has no tags yet.
    const tagged = withOwnership(live, session.release)
    const { action, reason } = decideDeletion(entryFor(resource), tagged, policy, await pvcsMadeBy(live, state))
    if (action !== 'delete') throw new UserError(`${why}, but it is not deleted because ${reason}.`)
  }
}
