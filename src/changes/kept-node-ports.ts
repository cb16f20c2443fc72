import { listAt, valueAt } from '../model/field-path.ts'
import { toJson } from '../model/json.ts'
import { keyValueOf } from '../model/list-items.ts'
import { isFields, type Fields, type KubeObject } from '../model/object.ts'
import { withSpec } from './body.ts'
import { follow, hasKeys, itemStepFor } from './field-sets.ts'
import { fieldsOf, othersOf, ownFieldsOf } from './managers.ts'
import { hasNodePorts } from './node-ports.ts'
import type { Stray } from './strays.ts'

// A node port that the manifest leaves open stays with its port's number. A new port gets that of an old one of the
// same name, unless another port has it too, as TCP and UDP do. After an edit, the body may have to say which is whose.

const portsOf = (service: KubeObject): Fields[] => listAt(service, 'spec', 'ports').filter(isFields)

const isNamesake = (a: Fields, b: Fields): boolean => (a.name ?? '') === (b.name ?? '')

function claimOn(port: Fields | undefined, set: Fields): unknown {
  const ports = valueAt(set, 'f:spec', 'f:ports')
  return valueAt(ports, itemStepFor(port, ports) ?? '')
}

export function withKeptNodePorts(body: KubeObject, live: KubeObject, strays: Stray[]): KubeObject {
  if (!hasNodePorts(body)) return body
  const [declared, found] = [portsOf(body), portsOf(live)]
  const [ours, theirs] = [ownFieldsOf(live), fieldsOf(othersOf(live))]
  const setsNodePort = (set: Fields, port: Fields | undefined): boolean =>
    valueAt(claimOn(port, set), 'f:nodePort') !== undefined
  const leaving = strays.map(({ steps }) => follow(live, steps))
  const renamed = found.filter((one) => leaving.includes(one) && !declared.some((port) => isNamesake(port, one)))

  const kept = declared.map((port) => {
    const protocol = keyValueOf(port, 'protocol')
    const byNumber = found.find((one) => hasKeys(one, { port: port.port, protocol }))
    const byName = found.find((one) => isNamesake(port, one))
    const isIntact = claimOn(byNumber, ours) !== undefined && !setsNodePort(theirs, byNumber)
    const former = isIntact ? byNumber : (byName ?? byNumber ?? renamed.shift())
    const isShared = found.some((one) => one !== former && one.nodePort === former?.nodePort)
    const isKeptByServer = isShared
      ? former === byNumber && !setsNodePort(ours, former)
      : former === (byNumber ?? byName)
    const nodePort = port.nodePort ?? former?.nodePort
    return {
      port: isKeptByServer || !nodePort ? port : { ...port, nodePort },
      taken: nodePort ? toJson([nodePort, protocol]) : []
    }
  })
  const taken = kept.flatMap((one) => one.taken)
  return new Set(taken).size === taken.length && kept.length > 0
    ? withSpec(body, { ports: kept.map(({ port }) => port) })
    : body
}
