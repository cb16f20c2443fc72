import { ApiError, hasStatus, ignoring } from '../kube/api-error.ts'
import { versionPath, type Cluster } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import type { ApiType } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { NamespaceContents } from './rules/guards/namespace-contents.ts'

const unlessRefused = (error: unknown): undefined => {
  if (error instanceof ApiError) return undefined
  throw error
}

/** Every type whose objects go with their namespace. */
async function namespacedTypes(cluster: Cluster): Promise<ApiType[] | undefined> {
  const typesOf = async (apiVersion: string): Promise<ApiType[]> =>
    listAt(await cluster.read(versionPath(apiVersion)).catch(ignoring(404)), 'resources')
      .filter((resource) => valueAt(resource, 'namespaced') && listAt(resource, 'verbs').includes('deletecollection'))
      .map((resource) => ({
        apiVersion,
        kind: textAt(resource, 'kind') ?? '',
        plural: textAt(resource, 'name') ?? '',
        namespaced: true
      }))
  const groups = listAt(await cluster.read('/apis'), 'groups').flatMap(
    (group) => textAt(group, 'preferredVersion', 'groupVersion') ?? []
  )
  return Promise.all(['v1', ...groups].map(typesOf)).then((types) => types.flat(), unlessRefused)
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
  const types = (await namespacedTypes(cluster))?.filter(({ kind }) => kind !== 'Event')
  return types ? listTypes(cluster, namespace, types) : { objects: [], unlisted: 'what else is in it' }
}
