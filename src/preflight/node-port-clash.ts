import { hasNodePorts } from '../changes/node-ports.ts'
import { ApiError, hasStatus } from '../kube/api-error.ts'
import type { Cluster } from '../kube/cluster.ts'
import type { KubeObject } from '../model/object.ts'

/**
 * Sends a dry run of `body`. Two ports of a Service with one node port get a 500, which would be retried for most
 * of a minute. It is thrown at once instead, as the 422 that it should be.
 */
export async function refusingNodePortClash(
  cluster: Cluster,
  body: KubeObject,
  send: (cluster: Cluster) => Promise<KubeObject>
): Promise<KubeObject> {
  if (!hasNodePorts(body)) return send(cluster)
  return send(cluster.with({ attempts: 1 })).catch((error: unknown) => {
    if (hasStatus(error, 409, 422)) throw error
    if (!hasStatus(error, 500) || !error.message.includes('duplicate nodePort')) return send(cluster)
    const { message } = error
    const cause = { reason: 'FieldValueDuplicate', field: 'spec.ports', message }
    throw new ApiError(422, { message, details: { causes: [cause] } })
  })
}
