import { remembered } from '../model/collections.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { groupOf, type ApiType, type KindId } from '../model/identity.ts'
import { isCustomResource } from '../model/kinds.ts'
import { didYouMean } from '../model/problem.ts'
import { ignoring } from './api-error.ts'
import { versionPath, type Cluster } from './cluster.ts'
import { knownTypes } from './known-types.ts'

const isApiVersion = (text: string): boolean => /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9][a-z0-9-]*$/.test(text)

/** Asks only about the groups that a release uses, so that an unrelated API that is down goes unnoticed. */
export class Discovery {
  readonly #cluster: Cluster
  readonly #answers = new Map<string, Promise<unknown>>()

  constructor(cluster: Cluster) {
    this.#cluster = cluster
  }

  /** The type at exactly this version. */
  async exact({ apiVersion, kind }: KindId): Promise<ApiType | undefined> {
    const isWanted = (type: ApiType): boolean => type.kind === kind && type.apiVersion === apiVersion
    return Object.values(knownTypes).find(isWanted) ?? (await this.#typesOf(apiVersion)).find(isWanted)
  }

  /** The type at this version if that is served, else at another. */
  async anyVersion(id: KindId): Promise<ApiType | undefined> {
    const exact = await this.exact(id)
    if (exact || !isApiVersion(id.apiVersion)) return exact
    for (const apiVersion of await this.#versionsOf(groupOf(id))) {
      const type = await this.exact({ apiVersion, kind: id.kind })
      if (type) return type
    }
    return undefined
  }

  async whyMissing(id: KindId): Promise<string> {
    const { apiVersion, kind } = id
    if (!isApiVersion(apiVersion))
      return `"${apiVersion}" is not an apiVersion. Write it in lower case, as in v1 or apps/v1.`
    const other = (await this.anyVersion(id)) ?? (await this.#inCommonGroup(id))
    if (other)
      return `This cluster does not serve ${kind} as ${apiVersion}. Use apiVersion ${other.apiVersion}, and check its fields.`
    const kinds = (await this.#typesOf(apiVersion)).map((type) => type.kind)
    const guess = didYouMean(kind, kinds)
    const advice = isCustomResource(id)
      ? `${guess} Install its CustomResourceDefinition first, or add that to the manifests.`
      : guess || ' Kubernetes may have removed it.'
    return `This cluster has no kind ${kind} in ${apiVersion}.${advice}`
  }

  /** Every type whose objects go with their namespace. This alone asks about all groups. */
  async namespacedTypes(): Promise<ApiType[]> {
    const groups = listAt(await this.#cluster.read('/apis'), 'groups')
    const versions = ['v1', ...groups.flatMap((group) => textAt(group, 'preferredVersion', 'groupVersion') ?? [])]
    const types = await Promise.all(versions.map((apiVersion) => this.#typesOf(apiVersion, 'deletecollection')))
    return types.flat().filter(({ namespaced }) => namespaced)
  }

  /** For `apiVersion: v1` on a Deployment, and the like. */
  async #inCommonGroup(id: KindId): Promise<ApiType | undefined> {
    if (isCustomResource(id)) return undefined
    const common = ['v1', 'apps/v1', 'batch/v1', 'networking.k8s.io/v1', 'rbac.authorization.k8s.io/v1']
    return (await Promise.all(common.map((apiVersion) => this.exact({ apiVersion, kind: id.kind })))).find(Boolean)
  }

  async #versionsOf(group: string): Promise<string[]> {
    if (group === '') return ['v1']
    return listAt(await this.#ask(`/apis/${group}`), 'versions').flatMap(
      (version) => textAt(version, 'groupVersion') ?? []
    )
  }

  async #typesOf(apiVersion: string, verb?: string): Promise<ApiType[]> {
    if (!isApiVersion(apiVersion)) return []
    return listAt(await this.#ask(versionPath(apiVersion)), 'resources')
      .filter((resource) => !verb || listAt(resource, 'verbs').includes(verb))
      .map((resource) => ({
        apiVersion,
        kind: textAt(resource, 'kind') ?? '',
        plural: textAt(resource, 'name') ?? '',
        namespaced: valueAt(resource, 'namespaced') === true
      }))
      .filter(({ plural }) => !plural.includes('/'))
  }

  #ask(path: string): Promise<unknown> {
    return remembered(this.#answers, path, () => this.#cluster.read(path).catch(ignoring(404)))
  }
}
