import { randomInt } from 'node:crypto'
import pRetry from 'p-retry'
import { isObserved } from '../health/verdict.ts'
import { addressOf } from '../kube/address.ts'
import { hasStatus, ignoring, isDenied, isWebhookDown } from '../kube/api-error.ts'
import type { Address, Cluster } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { valueAt } from '../model/field-path.ts'
import { displayName } from '../model/identity.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { fieldManager, patchManager, replicasManager, withOwnership } from '../model/ownership.ts'
import { absorbPredecessors, hasPredecessors, holdsReplicasAlone, needsStrategyReset } from '../plan/managers.ts'
import type { ResourceChange } from '../plan/snapshot.ts'
import { nodePortsOf, takenNodePort } from '../preflight/node-ports.ts'
import { note, type Session } from '../session/session.ts'
import type { Watches } from './watches.ts'

export interface Writing {
  session: Session
  watches: Watches
  findPortHolder: (port: number) => Promise<KubeObject | undefined>
}

/** The least that names an object, for an apply that claims few fields or none. */
export function stubOf({ apiVersion, kind, metadata: { name, namespace, uid } }: KubeObject): KubeObject {
  // With its UID, the apply fails rather than create the object anew.
  return { apiVersion, kind, metadata: { name, namespace, uid } }
}

/** Foreground makes a workload outlast its pods, at the price of a wait for the garbage collector. */
export function propagationFor(object: KubeObject): 'Foreground' | 'Background' {
  const isIdle =
    valueAt(object, 'spec', 'replicas') === 0 && isObserved(object) && !valueAt(object, 'status', 'replicas')
  return isWorkload(object) && !isIdle ? 'Foreground' : 'Background'
}

export async function waitUntilGone(
  { session, watches }: Omit<Writing, 'findPortHolder'>,
  address: Address,
  object: KubeObject
): Promise<void> {
  // Access that came from a Role in a namespace goes with the namespace.
  const isOutOfSight = (): boolean =>
    isKind(object, Kind.namespace) && watches.watch(address, object).denial !== undefined
  await watches.until(
    () => watches.latest(address, object).isGone || isOutOfSight() || undefined,
    session.cluster.signal
  )
}

async function absorb(cluster: Cluster, address: Address, known: KubeObject): Promise<KubeObject | undefined> {
  let live: KubeObject | undefined = known
  while (live && hasPredecessors(live)) {
    // Replacing the resourceVersion with the one that was read makes the patch conditional.
    const patched: KubeObject | undefined = await cluster
      .patch(address, [
        { op: 'replace', path: '/metadata/managedFields', value: absorbPredecessors(live) },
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
  const live = await absorb(cluster, address, known)
  if (!live) return
  if (change.isAutoscaled && holdsReplicasAlone(live)) {
    // Unforced: a conflict means that the autoscaler has just taken the field itself.
    const claim = { ...stubOf(live), spec: { replicas: valueAt(live, 'spec', 'replicas') } }
    await cluster.apply(address, claim, { manager: replicasManager, force: false }).catch(ignoring(409))
  }
  if (needsStrategyReset(live, change.body)) {
    await cluster.patch(address, { spec: { strategy: { type: 'Recreate', rollingUpdate: null } } }, fieldManager)
    await absorb(cluster, address, (await cluster.get(address)) ?? live)
  }
}

/** The old Service gets another port, and so keeps its address and its load balancer until it is pruned. */
async function vacateNodePort({ session }: Writing, holder: KubeObject, port: number): Promise<void> {
  const path = `/spec/ports/${nodePortsOf(holder).indexOf(port)}/nodePort`
  const address = { type: knownTypes.service, namespace: holder.metadata.namespace ?? '', name: holder.metadata.name }
  const patch = [
    { op: 'test', path, value: port } as const,
    { op: 'replace', path, value: port + randomInt(-300, 300) } as const
  ]
  // A port that is taken or out of range leaves the first in place, and the caller comes back.
  await session.cluster.patch(address, patch).catch(ignoring(404, 422))
}

async function send(writing: Writing, change: ResourceChange, body: KubeObject): Promise<KubeObject> {
  const { cluster, release } = writing.session
  const address = addressOf(change.resource)
  if (change.action === 'patch') return cluster.apply(address, body, { manager: patchManager(release), force: true })
  if (change.action === 'tag') {
    const { labels, annotations } = withOwnership(body, release).metadata
    return cluster.patch(address, { metadata: { labels, annotations } })
  }
  if (change.resource.directives.mode !== 'create-only') return cluster.apply(address, body, { force: true })
  // Only a POST is sure not to overwrite a password that someone has just created.
  const object = (await cluster.create(address, body).catch(ignoring(409))) ?? (await cluster.get(address))
  if (!object) throw new Error('It was created and deleted at the same time.')
  return object
}

/** Carries out one change, and returns the object as the server now has it. */
export async function write(writing: Writing, change: ResourceChange, body: KubeObject): Promise<KubeObject> {
  const { session } = writing
  const { cluster } = session
  const { resource, live, action } = change
  const address = addressOf(resource)
  const subject = displayName(resource.id, session.release)
  if (live && (action === 'replace' || action === 'create')) {
    const lingering = live.metadata.deletionTimestamp
      ? live
      : await cluster.delete(address, live.metadata.uid, propagationFor(live))
    if (lingering) {
      session.tell({ type: 'waiting', subject, text: 'waiting until the old one is gone' })
      await waitUntilGone(writing, address, lingering)
    }
  }

  const started = performance.now()
  let lastError: Error | undefined
  const mayHeal = async (error: Error): Promise<boolean> => {
    const isEarly = performance.now() - started < 10_000
    const port = takenNodePort(error)
    const holder = port === undefined ? undefined : await writing.findPortHolder(port)
    if (port && holder) await vacateNodePort(writing, holder, port)
    if (isWebhookDown(error) && !lastError) note(session, `${subject} waits for a webhook: ${error.message}`)
    // A new CRD, Role or default service account takes a moment to be seen everywhere.
    const isLagging =
      hasStatus(error, 404) ||
      (hasStatus(error, 403) && !isDenied(error) && /not found|status unknown for quota/.test(error.message))
    lastError = error
    return isWebhookDown(error) || (isEarly && (isLagging || port !== undefined || hasStatus(error, 409)))
  }
  const attempt = async (): Promise<KubeObject> => {
    if (live && action === 'apply') await prepareUpdate(cluster, change, live)
    return send(writing, change, body)
  }
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 50,
    maxTimeout: 1000,
    signal: cluster.signal,
    shouldRetry: ({ error }) => mayHeal(error)
  }).catch((error: unknown) => {
    throw cluster.signal.aborted && isWebhookDown(lastError) ? (lastError as Error) : error
  })
}
