import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { idOf, keyOf, keyOfObject, type ObjectId } from '../model/identity.ts'
import { isService } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { isMarkedKeep } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { ResourceChange } from './change.ts'
import { asWritten } from './managers.ts'

export const nodePortsOf = (service: KubeObject | undefined): unknown[] =>
  listAt(service, 'spec', 'ports').map((port) => valueAt(port, 'nodePort'))

export const hasNodePorts = (service: KubeObject): boolean =>
  isService(service) && ['NodePort', 'LoadBalancer'].includes(textAt(service, 'spec', 'type') ?? '')

/** A Service that gives up a node port is changed by that, whatever its own manifest does. */
export function withNodePortMoves(changes: ResourceChange[]): ResourceChange[] {
  const moves = changes.flatMap(({ resource, takesNodePorts = [] }) =>
    takesNodePorts.map(({ service, port }) => ({
      from: keyOf(service),
      text: `gives node port ${port} up to Service/${resource.id.name}`
    }))
  )
  return changes.map((change) => {
    const details = moves.filter(({ from }) => from === change.resource.key).map(({ text }) => text)
    if (details.length === 0) return change
    return { ...change, details, outcome: 'updated', action: change.action === 'none' ? 'apply' : change.action }
  })
}

/** The Service of the release that holds a node port, if it may give the port up: it leaves, or no longer declares it. */
export function nodePortHolder(port: number, services: KubeObject[], resources: Resource[]): ObjectId | undefined {
  const holder = services.find((service) => nodePortsOf(service).includes(port))
  if (!holder) return undefined
  const declared = resources.find(({ key }) => key === keyOfObject(holder))
  if (!declared) return isMarkedKeep(holder) ? undefined : idOf(holder)
  if (nodePortsOf(declared.object).includes(port)) return undefined
  const isGivenAnother = nodePortsOf(declared.object)[nodePortsOf(holder).indexOf(port)] !== undefined
  if (isGivenAnother || !hasNodePorts(declared.object) || nodePortsOf(asWritten(holder)).includes(port))
    return idOf(holder)
  // The server chose it, and whoever uses it would lose the Service.
  throw new UserError(
    `Service/${holder.metadata.name} has node port ${port}. Choose another, or give that Service another.`
  )
}
