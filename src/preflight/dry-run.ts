import { withSpec } from '../changes/body.ts'
import type { DryRun } from '../changes/decide-change.ts'
import { clearingsFor, describeCleared, withControllerFields } from '../changes/foreign-fields.ts'
import { withKeptNodePorts } from '../changes/kept-node-ports.ts'
import { holdsReplicasAlone } from '../changes/managers.ts'
import { addressOf } from '../kube/address.ts'
import { ApiError, hasStatus, ignoring, isDenied, isWebhookDown } from '../kube/api-error.ts'
import type { Cluster } from '../kube/cluster.ts'
import { clearableFields, immutableFields } from '../kube/rejection.ts'
import { valueAt } from '../model/field-path.ts'
import type { ObjectId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { fieldManager } from '../model/ownership.ts'
import type { Resource } from '../model/resource.ts'
import { dryRunWithoutCollisions } from './collisions.ts'
import { refusingNodePortClash } from './node-port-clash.ts'

function manualEdits({ causes }: ApiError): string[] {
  return causes.flatMap(({ field, message }) => {
    const manager = /^conflict with "([^"]*)"/.exec(message)?.[1] ?? 'another manager'
    return manager === fieldManager || manager.startsWith('kube-release')
      ? []
      : `${field.replace(/^\./, '')}, set by ${manager}`
  })
}

/** Unforced first, because only a conflict tells whose field it was. */
export async function dryRunUpdate(
  cluster: Cluster,
  resource: Resource,
  live: KubeObject,
  body: KubeObject,
  options: { manager?: string; isAutoscaled: boolean }
): Promise<DryRun> {
  let sent = withControllerFields(body, live)
  // What the writer does in a request of its own is stood in for here.
  if (options.isAutoscaled && holdsReplicasAlone(live))
    sent = withSpec(sent, { replicas: valueAt(live, 'spec', 'replicas') })

  const applied = options.manager ? sent : withKeptNodePorts(sent, live, [])
  const apply = (force: boolean): Promise<KubeObject> =>
    refusingNodePortClash(cluster, body, (one) =>
      one.apply(addressOf(resource), applied, { manager: options.manager, force, dryRun: true })
    )
  let overwrites: string[] = []
  try {
    const result = await apply(false).catch((error: unknown) => {
      if (!hasStatus(error, 409)) throw error
      overwrites = manualEdits(error)
      return apply(true)
    })
    return { result, overwrites }
  } catch (error) {
    // What is only patched is someone else's, and nothing of theirs is removed.
    if (!hasStatus(error, 422) || options.manager || immutableFields(error, live, body).length > 0) throw error
    const repaired = await dryRunWithoutCollisions(cluster, addressOf(resource), live, sent, error)
    if (repaired) return { ...repaired, overwrites }
    const fields = clearableFields(error)
    for (const clearing of clearingsFor(sent, live, fields)) {
      const merge = (one: Cluster): Promise<KubeObject> => one.merge(addressOf(resource), clearing.patch, true)
      const result = await refusingNodePortClash(cluster, body, merge).catch(ignoring(422))
      if (result)
        return { result, overwrites: [...overwrites, ...describeCleared(clearing, live)], clearing: clearing.patch }
    }
    throw error
  }
}

/** Where the name is still taken, the conflict comes only after every other check has passed. */
export async function dryRunCreate(
  cluster: Cluster,
  resource: Resource,
  body: KubeObject,
  isNameTaken: boolean
): Promise<void> {
  if (!isNameTaken && resource.directives.mode !== 'create-only') {
    await cluster.apply(addressOf(resource), body, { force: true, dryRun: true, isAnswerUnused: true })
    return
  }
  await cluster.create(addressOf(resource), body, true).catch((error: unknown) => {
    // The object that is to be replaced still counts against the quota.
    if (isNameTaken && hasStatus(error, 403) && /exceeded quota/.test(error.message)) return undefined
    return ignoring(409)(error)
  })
}

/** What this run changes before an object's turn comes. */
export interface PendingChanges {
  isNamespaceComing: boolean
  isCrdChanging: boolean
  usesSomethingNew: boolean
  /** The Service of the release that gives this port up, if any. */
  nodePortHolder: (port: number) => Promise<ObjectId | undefined>
}

/** Why a dry run's failure says nothing about the real write; undefined where it does. */
export function whyDryRunIsInconclusive(error: unknown, pendingChanges: PendingChanges): string | undefined {
  if (!(error instanceof ApiError)) return undefined
  if (pendingChanges.isNamespaceComing && hasStatus(error, 403, 404)) return 'its namespace does not exist yet'
  if (pendingChanges.isCrdChanging && !isDenied(error)) return 'its CRD changes first'
  if (
    pendingChanges.usesSomethingNew &&
    hasStatus(error, 403, 404) &&
    !isDenied(error) &&
    /not found|was found/.test(error.message)
  ) {
    return 'something that it uses does not exist yet'
  }
  if (isWebhookDown(error)) return 'a webhook does not answer yet'
  return /does not support dry run/.test(error.message) ? 'a webhook does not support dry runs' : undefined
}
