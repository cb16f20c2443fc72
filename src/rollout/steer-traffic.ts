import { takeOverFields } from '../execute/writer.ts'
import { addressOf } from '../kube/address.ts'
import type { Cluster, JsonPatch } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { isSameJson } from '../model/json.ts'
import type { Fields, KubeObject } from '../model/object.ts'
import { fieldManager } from '../model/ownership.ts'
import type { HeldObject, Target } from './rules/rollout.ts'
import { isSteered, steeredSpecOf, steeringPatch, unsteeringPatch } from './rules/traffic.ts'

/** The patched fields join those that we apply, so that any later apply, or `helm rollback`, undoes the patch too. */
export async function patchAsApplied(cluster: Cluster, target: Target, patch: JsonPatch | Fields): Promise<KubeObject> {
  const address = addressOf(target)
  const patched = await cluster.patch(address, patch, fieldManager)
  return (await takeOverFields(cluster, address, patched)) ?? patched
}

export async function steer(
  cluster: Cluster,
  { live, ...target }: HeldObject,
  spec: Fields,
  heldBy: string
): Promise<KubeObject> {
  if (isSteered(live) && isSameJson(steeredSpecOf(live), spec)) return live
  return patchAsApplied(cluster, target, steeringPatch(live, spec, heldBy))
}

export async function unsteer(cluster: Cluster, { live, ...target }: HeldObject): Promise<KubeObject> {
  return isSteered(live) ? patchAsApplied(cluster, target, unsteeringPatch(live)) : live
}

/** Those that exist, as they are now. */
export async function readAll(cluster: Cluster, targets: Target[]): Promise<HeldObject[]> {
  const lives = await Promise.all(targets.map((target) => cluster.get(addressOf(target))))
  return targets.flatMap(({ type, id }, index) => (lives[index] ? { type, id, live: lives[index] } : []))
}

export const serviceTargets = (namespace: string, names: string[]): Target[] =>
  names.map((name) => ({ type: knownTypes.service, id: { apiVersion: 'v1', kind: 'Service', namespace, name } }))

/** Every part is tried, whatever becomes of the others. */
export async function tryAll(parts: Promise<unknown>[]): Promise<void> {
  for (const end of await Promise.allSettled(parts)) if (end.status === 'rejected') throw end.reason
}
