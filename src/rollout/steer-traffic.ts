import type { ResourceRun } from '../execute/resource-run.ts'
import { takeOverFields } from '../execute/writer.ts'
import { isServing } from '../health/pods.ts'
import { addressOf, jsonPointer } from '../kube/address.ts'
import { ignoring } from '../kube/api-error.ts'
import type { Address, Cluster, JsonPatch } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { valueAt } from '../model/field-path.ts'
import type { ObjectId } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import { isFields, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation, fieldManager, Label } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { Steering } from '../plan/operation.ts'
import { isSteered, labelsToSet, stableTrafficOf, steeredField, weightedRules } from './rules/traffic.ts'

// These writes are made as our own field manager, so that any later apply undoes them too.

const keptPointer = jsonPointer('metadata', 'annotations', Annotation.stableTraffic)

export async function steer(cluster: Cluster, resource: Resource, to: Steering): Promise<void> {
  const live = await cluster.get(addressOf(resource))
  if (!live) throw new UserError('Someone deleted it during the rollout.')
  const value = 'selector' in to ? to.selector : weightedRules(live, to.copies, to.percent)
  const patch: JsonPatch = [
    { op: 'add', path: keptPointer, value: toJson(stableTrafficOf(live)) },
    { op: 'add', path: `/spec/${steeredField(live)}`, value }
  ]
  await cluster.patch(addressOf(resource), patch, fieldManager)
}

async function unsteer(cluster: Cluster, address: Address): Promise<void> {
  const live = await cluster.get(address)
  if (!live || !isSteered(live)) return
  const stable = stableTrafficOf(live)
  const current = valueAt(live, 'spec', steeredField(live))
  // A merge patch can be repeated, but it merges a selector with the one that is there.
  const dropped = isFields(current) ? Object.fromEntries(Object.keys(current).map((key) => [key, null])) : undefined
  const spec = { [steeredField(live)]: dropped ? { ...dropped, ...(stable as Fields) } : stable }
  const patch = { metadata: { annotations: { [Annotation.stableTraffic]: null } }, spec }
  await takeOverFields(cluster, address, await cluster.patch(address, patch, fieldManager))
}

async function label(cluster: Cluster, pods: KubeObject[], serves: boolean): Promise<void> {
  await Promise.all(
    pods.map(async (pod) => {
      const labels = labelsToSet(pod, serves)
      const { namespace = '', name } = pod.metadata
      if (labels)
        await cluster.patch({ type: knownTypes.pod, namespace, name }, { metadata: { labels } }).catch(ignoring(404))
    })
  )
}

async function podsOf(cluster: Cluster, { namespace, name }: ObjectId): Promise<KubeObject[]> {
  return (await cluster.list({ type: knownTypes.pod, namespace }, { labelSelector: `${Label.canary}=${name}` })).items
}

/** Puts a canary's ready pods behind the stable Services. */
export async function admitPods(cluster: Cluster, canary: ObjectId): Promise<void> {
  const pods = await podsOf(cluster, canary)
  await label(cluster, pods.filter(isServing), true)
}

/** Every part is tried, whatever becomes of the others. */
export async function returnTrafficToStable(
  cluster: Cluster,
  steered: Pick<Resource, 'type' | 'id'>[],
  canaries: ObjectId[]
): Promise<void> {
  const ends = await Promise.allSettled([
    ...steered.map((resource) => unsteer(cluster, addressOf(resource))),
    // An account that cannot list pods has admitted none.
    ...canaries.map(async (canary) => label(cluster, (await podsOf(cluster, canary).catch(ignoring(403))) ?? [], false))
  ])
  for (const end of ends) if (end.status === 'rejected') throw end.reason
}

export async function scaleUp(cluster: Cluster, run: ResourceRun, replicas: number): Promise<void> {
  if (Number(valueAt(run.latest, 'spec', 'replicas')) >= replicas) return
  run.tracker?.see(await cluster.patch(addressOf(run.change.resource), { spec: { replicas } }, fieldManager))
}
