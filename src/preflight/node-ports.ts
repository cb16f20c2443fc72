import { hasStatus } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { listAt, valueAt } from '../model/field-path.ts'
import { idOf, keyOf } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { isOwnedBy } from '../model/ownership.ts'
import type { PlanContext } from './plan-context.ts'

export const nodePortsOf = (service: KubeObject | undefined): unknown[] =>
  listAt(service, 'spec', 'ports').map((port) => valueAt(port, 'nodePort'))

/** A Service of the release that holds a node port which it no longer declares. */
export async function nodePortHolder(
  port: number,
  { session, state, inventory, desired }: PlanContext
): Promise<KubeObject | undefined> {
  const entries = [...inventory.values()].filter((entry) => isKind(entry, Kind.service))
  const services = await Promise.all(entries.map((entry) => state.get(knownTypes.service, entry)))
  const holder = services.find(
    (service) => service && isOwnedBy(service, session.release) && nodePortsOf(service).includes(port)
  )
  const declared = holder && desired.resources.find(({ key }) => key === keyOf(idOf(holder)))
  return nodePortsOf(declared?.object).includes(port) ? undefined : holder
}

export function takenNodePort(error: unknown): number | undefined {
  const port = hasStatus(error, 422)
    ? /nodePort: Invalid value: (\d+): provided port is already allocated/.exec(error.message)?.[1]
    : undefined
  return port ? Number(port) : undefined
}
