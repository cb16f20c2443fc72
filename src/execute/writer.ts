import pRetry from 'p-retry'
import { stubOf } from '../changes/body.ts'
import type { ResourceChange } from '../changes/change.ts'
import { withControllerFields } from '../changes/foreign-fields.ts'
import { withKeptNodePorts } from '../changes/kept-node-ports.ts'
import { hasPredecessors, holdsReplicasAlone, withFieldsTakenOver } from '../changes/managers.ts'
import type { Stray } from '../changes/strays.ts'
import { isObserved } from '../health/status.ts'
import { addressOf } from '../kube/address.ts'
import { hasStatus, ignoring, isDenied, isWebhookDown } from '../kube/api-error.ts'
import type { Address, Cluster } from '../kube/cluster.ts'
import { takenNodePort } from '../kube/rejection.ts'
import { valueAt } from '../model/field-path.ts'
import { displayName } from '../model/identity.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import { isLeaving, type KubeObject } from '../model/object.ts'
import { patchManager, replicasManager, withOwnership } from '../model/ownership.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import { note, type ReleaseAccess } from '../session/session.ts'
import { setImages } from './set-images.ts'
import type { Watches } from './watches.ts'

/** Foreground keeps a workload until its pods are gone, at the price of a wait for the garbage collector. */
export function propagationFor(object: KubeObject): 'Foreground' | 'Background' {
  const isIdle = isScaledToZero(object) && isObserved(object) && !valueAt(object, 'status', 'replicas')
  return isWorkload(object) && !isIdle ? 'Foreground' : 'Background'
}

export async function waitUntilGone(
  access: ReleaseAccess,
  watches: Watches,
  address: Address,
  object: KubeObject
): Promise<void> {
  // Access that came from a Role in a namespace goes with the namespace.
  const isNoLongerReadable = (): boolean =>
    isKind(object, Kind.namespace) && watches.watch(address, object).denial !== undefined
  await watches.until(
    () => watches.latest(address, object).isGone || isNoLongerReadable() || undefined,
    access.cluster.signal
  )
}

/** Makes ours the strays, and what kubectl, Helm or a patch of our own has set, so that an apply can remove them. */
export async function takeOverFields(
  cluster: Cluster,
  address: Address,
  known: KubeObject,
  strays: Stray[] = []
): Promise<KubeObject | undefined> {
  const paths = strays.map(({ steps }) => steps)
  let live: KubeObject | undefined = known
  for (let conflicts = 0; live && (paths.length > 0 || hasPredecessors(live)) && conflicts < 10; conflicts++) {
    // Replacing the resourceVersion with the one that was read makes the patch conditional.
    const patched: KubeObject | undefined = await cluster
      .patch(address, [
        { op: 'replace', path: '/metadata/managedFields', value: withFieldsTakenOver(live, paths) },
        { op: 'replace', path: '/metadata/resourceVersion', value: live.metadata.resourceVersion }
      ])
      .catch(ignoring(404, 409))
    if (patched) return patched
    live = await cluster.get(address)
  }
  return live
}

/** What an apply cannot do by itself. */
async function prepareUpdate(cluster: Cluster, change: ResourceChange, known: KubeObject): Promise<void> {
  const address = addressOf(change.resource)
  const live = await takeOverFields(cluster, address, known, change.strays)
  if (!live) return
  if (change.isAutoscaled && holdsReplicasAlone(live)) {
    // Unforced: a conflict means that the autoscaler has just taken the field itself.
    const claim = { ...stubOf(live), spec: { replicas: valueAt(live, 'spec', 'replicas') } }
    await cluster.apply(address, claim, { manager: replicasManager, force: false }).catch(ignoring(409))
  }
  if (change.clearing) await takeOverFields(cluster, address, await cluster.merge(address, change.clearing))
}

async function send(
  { cluster, release }: ReleaseAccess,
  change: ResourceChange,
  body: KubeObject
): Promise<KubeObject> {
  const address = addressOf(change.resource)
  if (change.live && change.resource.directives.mode === 'images') return setImages(cluster, address, change.live, body)
  if (change.action === 'patch')
    return cluster.apply(address, body, { manager: change.manager ?? patchManager(release), force: true })
  if (change.action === 'tag') {
    const { labels, annotations } = withOwnership(body, release).metadata
    return cluster.patch(address, { metadata: { labels, annotations } })
  }
  if (change.resource.directives.mode !== 'create-only') {
    const { live, action, strays = [] } = change
    const sent = live && action === 'apply' ? withKeptNodePorts(body, live, strays) : body
    return cluster.apply(address, withControllerFields(sent, live), { force: true })
  }
  // Only a POST is sure not to overwrite a password that someone has just created.
  const object = (await cluster.create(address, body).catch(ignoring(409))) ?? (await cluster.get(address))
  if (!object) throw new Error('It was created and deleted at the same time.')
  return object
}

/** Carries out one change, and returns the object as the server now has it. */
export async function write(
  access: ReleaseAccess,
  watches: Watches,
  change: ResourceChange,
  body: KubeObject
): Promise<KubeObject> {
  const { cluster } = access
  const { resource, live, action } = change
  const address = addressOf(resource)
  const subject = displayName(resource.id, access.release)
  if (live && (action === 'replace' || action === 'create')) {
    const lingering = isLeaving(live)
      ? live
      : await cluster.delete(address, live.metadata.uid, change.keepsPods ? 'Orphan' : propagationFor(live))
    if (lingering) {
      access.tell({ type: 'waiting', subject, text: 'waiting until the old one is gone' })
      await waitUntilGone(access, watches, address, lingering)
    }
  }

  const started = performance.now()
  let lastError: Error | undefined
  const isTransient = (error: Error): boolean => {
    const isEarly = performance.now() - started < 10_000
    if (isWebhookDown(error) && !lastError) note(access, `${subject} waits for a webhook: ${error.message}`)
    // A new CRD, Role or default service account takes a moment to be seen everywhere.
    const isLagging =
      hasStatus(error, 404) ||
      (hasStatus(error, 403) && !isDenied(error) && /not found|status unknown for quota/.test(error.message))
    lastError = error
    return (
      isWebhookDown(error) || (isEarly && (isLagging || takenNodePort(error) !== undefined || hasStatus(error, 409)))
    )
  }
  const attempt = async (): Promise<KubeObject> => {
    if (live && action === 'apply') await prepareUpdate(cluster, change, live)
    const written = await send(access, change, body)
    if (!change.startsAt || !isScaledToZero(written)) return written
    // Only now, so that no pod of the old template starts.
    const started = { ...stubOf(written), spec: { replicas: change.startsAt } }
    return cluster.apply(address, started, { manager: replicasManager, force: true })
  }
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 50,
    maxTimeout: 1000,
    signal: cluster.signal,
    shouldRetry: ({ error }) => isTransient(error)
  }).catch((error: unknown) => {
    throw cluster.signal.aborted && isWebhookDown(lastError) ? (lastError as Error) : error
  })
}
