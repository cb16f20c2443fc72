import { listAt, valueAt } from '../model/field-path.ts'
import { keyOf } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { ResourceChange } from '../plan/snapshot.ts'

export const nodePortsOf = (service: KubeObject | undefined): unknown[] =>
  listAt(service, 'spec', 'ports').map((port) => valueAt(port, 'nodePort'))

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
