import { ApiError, hasStatus } from '../kube/api-error.ts'
import type { Cluster } from '../kube/cluster.ts'
import { Discovery } from '../kube/discovery.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { ApiType } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { NamespaceContents } from './rules/guards/namespace-contents.ts'

const unlessRefused = (error: unknown): undefined => {
  if (error instanceof ApiError) return undefined
  throw error
}

async function listTypes(cluster: Cluster, namespace: string, types: ApiType[]): Promise<NamespaceContents> {
  const list = async (type: ApiType): Promise<KubeObject[] | undefined> => {
    // A kind whose CRD has just been deleted has no objects.
    const all = await cluster
      .metadata({ type, namespace }, {})
      .catch((error: unknown) => (hasStatus(error, 404) ? [] : unlessRefused(error)))
    return all?.map((metadata) => ({ apiVersion: type.apiVersion, kind: type.kind, metadata }))
  }
  const lists = await Promise.all(types.map(list))
  const refused = types[lists.indexOf(undefined)]
  return { objects: lists.flatMap((objects) => objects ?? []), unlisted: refused && `its ${refused.plural}` }
}

/** The kinds that hold other releases' records, and data. */
export const listData = (cluster: Cluster, namespace: string): Promise<NamespaceContents> =>
  listTypes(cluster, namespace, [knownTypes.secret, knownTypes.pvc, knownTypes.configMap])

export async function listEverything(cluster: Cluster, namespace: string): Promise<NamespaceContents> {
  const types = (await new Discovery(cluster).namespacedTypes().catch(unlessRefused))?.filter(
    ({ kind }) => kind !== 'Event'
  )
  return types ? listTypes(cluster, namespace, types) : { objects: [], unlisted: 'what else is in it' }
}
