import type { ResolvedInputs } from '../changes/body.ts'
import type { ResourceChange } from '../changes/change.ts'
import { afterDryRun, decideChange, unlessLeaving, type ChangeFacts } from '../changes/decide-change.ts'
import { knownImmutableFields } from '../changes/immutable-fields.ts'
import { nodePortsOf } from '../changes/node-ports.ts'
import { asPredicted, predictUpdate } from '../changes/predicted-change.ts'
import { decideReplace, isCachedByKubelet } from '../changes/replace.ts'
import { whyNotReplaceable } from '../deletion/decide-deletions.ts'
import { dryRunImages } from '../execute/set-images.ts'
import { addressOf } from '../kube/address.ts'
import { immutableFields, takenNodePort } from '../kube/rejection.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { patchManager } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import { deletionPolicyOf } from '../session/session.ts'
import { findAutoscaling } from './autoscaling.ts'
import { dryRunCreate, dryRunUpdate, whyDryRunIsInconclusive, type PendingChanges } from './dry-run.ts'
import type { PlanContext } from './plan-context.ts'
import { isDeniedToReader } from './read-only.ts'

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

export function factsFor(
  { session, inventory, hashKey, desired: { former } }: PlanContext,
  resource: Resource
): Pick<ChangeFacts, 'release' | 'hashKey' | 'entry' | 'claimant'> {
  const { settings, release, preview } = session
  const succeeds = former?.movesWhole ? former.release : undefined
  const claimant = { release, mayAdopt: settings.adopt, isPreview: preview !== undefined, succeeds }
  return { release, hashKey, entry: inventory.get(keyOf(resource.id)), claimant }
}

/** Decides what one resource needs, and has the server check it. */
export async function examineResource(
  context: PlanContext,
  resource: Resource,
  found: KubeObject | undefined,
  inputs: ResolvedInputs,
  pendingChanges: PendingChanges
): Promise<ResourceChange> {
  const live = unlessLeaving(resource, found)
  const autoscaling = await findAutoscaling(resource, live, context)
  const facts = { ...factsFor(context, resource), ...autoscaling, found, inputs }
  const { change, needsDryRun } = decideChange(resource, facts)
  context.state.cluster.requestOptions.onObject(change.body)
  if (!needsDryRun) return change
  if (!resource.isServed && pendingChanges.isCrdChanging)
    return { ...change, isProvisional: !!live, unchecked: 'its CRD does not exist yet' }
  try {
    return await checkOnServer(context, change, live)
  } catch (error) {
    const takesNodePorts = takenNodePort(error) ? await nodePortsTakenBy(change, pendingChanges) : []
    const moved = takesNodePorts.map(({ port, service }) => `node port ${port} moves here from Service/${service.name}`)
    const isMoved = takesNodePorts.some(({ port }) => port === takenNodePort(error))
    const unchecked = isMoved ? moved.join(', ') : whyDryRunIsInconclusive(error, pendingChanges)
    if (!unchecked && (await isDeniedToReader(context.session, error))) return predictChange(context, change, live)
    if (!unchecked) throw error
    return { ...change, unchecked, takesNodePorts, isProvisional: change.isProvisional || live !== undefined }
  }
}

const whyKept = ({ session, state }: PlanContext, resource: Resource, live: KubeObject): Promise<string | undefined> =>
  whyNotReplaceable(state, deletionPolicyOf(session, false), resource, live)

async function asReplace(
  context: PlanContext,
  change: ResourceChange,
  live: KubeObject,
  fields: string[]
): Promise<ResourceChange> {
  const { state, desired } = context
  const pods = isCachedByKubelet(live) ? await state.runningPods(change.resource.id.namespace) : []
  const users = pods ?? desired.resources.map(({ object }) => object)
  const isRollback = desired.restores !== undefined
  return decideReplace(change, live, {
    fields,
    users,
    whyKept: await whyKept(context, change.resource, live),
    isRollback
  })
}

/** The same decision as the server's dry run leads to, as far as it can be made without one. */
async function predictChange(
  context: PlanContext,
  change: ResourceChange,
  live: KubeObject | undefined
): Promise<ResourceChange> {
  const { session, inventory, history } = context
  const { resource, action, body } = change
  if (!live || action === 'replace') return asPredicted(change)
  const update = predictUpdate(change, live, {
    release: session.release,
    entry: inventory.get(keyOf(resource.id)),
    history
  })
  if (action !== 'apply' || update.outcome === 'unchanged') return update
  const fields = knownImmutableFields(live, update.result ?? body)
  if (fields.length > 0) return asPredicted(await asReplace(context, change, live, fields))
  return resource.directives.replace
    ? { ...update, details: ['replaced instead if the server refuses the update'] }
    : update
}

async function checkOnServer(
  context: PlanContext,
  change: ResourceChange,
  live: KubeObject | undefined
): Promise<ResourceChange> {
  const { session, inventory, history } = context
  const { cluster, release } = session
  const { resource, body, action, isAutoscaled } = change
  if (!live || action === 'replace') {
    const reason = live && (await whyKept(context, resource, live))
    if (reason) throw new UserError(`It must be replaced to run again, but it is not deleted because ${reason}.`)
    await dryRunCreate(cluster, resource, body, change.live !== undefined)
    return change
  }
  const entry = inventory.get(keyOf(resource.id))
  if (resource.directives.mode === 'images') {
    const result = await dryRunImages(cluster, addressOf(resource), live, body)
    return afterDryRun(change, live, { result, overwrites: [] }, entry, history)
  }
  try {
    const manager = action === 'patch' ? patchManager(release) : undefined
    const dryRun = await dryRunUpdate(cluster, resource, live, body, { manager, isAutoscaled })
    return afterDryRun(change, live, dryRun, entry, history)
  } catch (error) {
    const fields = action === 'apply' ? immutableFields(error, live, body) : []
    if (fields.length === 0) throw error
    const replace = await asReplace(context, change, live, fields)
    await dryRunCreate(cluster, resource, body, true)
    return replace
  }
}
