import { knownTypes } from '../kube/known-types.ts'
import { textAt } from '../model/field-path.ts'
import { idOf, keyOf, type ObjectId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isMarkedKeep, isOwnedBy } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import { asWritten } from '../changes/managers.ts'
import { nodePortsOf } from '../changes/node-ports.ts'
import type { PlanContext } from './plan-context.ts'

/** The Service of the release that holds a node port, if it may give the port up: it leaves, or no longer declares it. */
export async function nodePortHolder(
  port: number,
  { session, state, inventory, desired }: PlanContext
): Promise<ObjectId | undefined> {
  const entries = [...inventory.values()].filter((entry) => isKind(entry, Kind.service))
  const services = await Promise.all(entries.map((entry) => state.get(knownTypes.service, entry)))
  const holder = services.find(
    (service) => service && isOwnedBy(service, session.release) && nodePortsOf(service).includes(port)
  )
  if (!holder) return undefined
  const declared = desired.resources.find(({ key }) => key === keyOf(idOf(holder)))
  if (!declared) return isMarkedKeep(holder) ? undefined : idOf(holder)
  if (nodePortsOf(declared.object).includes(port)) return undefined
  const isGivenAnother = nodePortsOf(declared.object)[nodePortsOf(holder).indexOf(port)] !== undefined
  const hasNone = !['NodePort', 'LoadBalancer'].includes(textAt(declared.object, 'spec', 'type') ?? '')
  if (isGivenAnother || hasNone || nodePortsOf(asWritten(holder)).includes(port)) return idOf(holder)
  // The server chose it, and whoever uses it would lose the Service.
  throw new UserError(
    `Service/${holder.metadata.name} has node port ${port}. Choose another, or give that Service another.`
  )
}
