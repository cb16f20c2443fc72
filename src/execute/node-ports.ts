import { randomInt } from 'node:crypto'
import pRetry from 'p-retry'
import { nodePortsOf } from '../changes/node-ports.ts'
import { hasStatus } from '../kube/api-error.ts'
import type { Cluster } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { ObjectId } from '../model/identity.ts'

/** The Service gets another port, and so keeps its address and its load balancer until its own turn comes. */
export async function freeNodePort(cluster: Cluster, service: ObjectId, port: number): Promise<void> {
  const address = { type: knownTypes.service, namespace: service.namespace, name: service.name }
  const move = async (): Promise<void> => {
    const index = nodePortsOf(await cluster.get(address)).indexOf(port)
    const path = `/spec/ports/${index}/nodePort`
    if (index === -1) return
    await cluster.patch(address, [
      { op: 'test', path, value: port },
      { op: 'replace', path, value: port + randomInt(1, 300) * (randomInt(2) ? 1 : -1) }
    ])
  }
  // The other port may be taken, or out of range.
  await pRetry(move, {
    retries: 20,
    minTimeout: 0,
    signal: cluster.signal,
    shouldRetry: ({ error }) => hasStatus(error, 422)
  })
}
