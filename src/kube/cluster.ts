import { textAt } from '../model/field-path.ts'
import type { ApiType } from '../model/identity.ts'
import { isCustomResource, isKind, Kind } from '../model/kinds.ts'
import { isLeaving, type Fields, type KubeObject, type Metadata } from '../model/object.ts'
import { fieldManager } from '../model/ownership.ts'
import { messageOf } from '../model/problem.ts'
import { hasStatus, ignoring, isDenied } from './api-error.ts'
import type { ApiRequest, Connection } from './connection.ts'
import type { OnWarning } from './warnings.ts'

/** All objects of a type in a namespace; with an empty namespace, in the whole cluster. */
export interface Collection {
  type: ApiType
  namespace: string
}

export interface Address extends Collection {
  name: string
}

export interface Selector {
  labelSelector?: string
  fieldSelector?: string
}

export interface Listing {
  items: KubeObject[]
  resourceVersion: string
}

export type JsonPatch = { op: 'test' | 'add' | 'replace' | 'remove'; path: string; value?: unknown }[]

/** How one view of the cluster sends its requests. */
export interface RequestOptions extends Pick<ApiRequest, 'signal' | 'isUrgent' | 'attempts' | 'onNoAnswer'> {
  /** Resolves while writing is allowed. */
  mayWrite?: (signal: AbortSignal) => Promise<void>
  /** Sees every object that is read, so that the redactor knows every Secret's values. */
  onObject: (object: KubeObject) => void
  /** Gets the API server's warnings about writes and dry runs. `subject` is `Kind/name`. */
  onWarning?: OnWarning
}

export const versionPath = (apiVersion: string): string => `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`

export function pathOf({ type, namespace, name }: Collection & { name?: string }): string {
  const scope = type.namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''
  return `${versionPath(type.apiVersion)}${scope}/${type.plural}${name === undefined ? '' : `/${encodeURIComponent(name)}`}`
}

const metadataOnly = (kind: 'PartialObjectMetadata' | 'PartialObjectMetadataList'): string =>
  `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`

/** What a write's warnings are about. Nothing for a Secret that may be a release record: users cannot change those. */
function subjectOf({ type, name }: Address, body?: KubeObject): string | undefined {
  const isOwn = isKind(type, Kind.secret) && (!body || /^(helm\.sh|kube-release)\//.test(textAt(body, 'type') ?? ''))
  return isOwn ? undefined : `${type.kind}/${name}`
}

/** The API's verbs, on raw JSON: typed clients silently drop the fields that they do not know. */
export class Cluster {
  readonly connection: Connection
  readonly requestOptions: RequestOptions

  constructor(connection: Connection, requestOptions: RequestOptions) {
    this.connection = connection
    this.requestOptions = requestOptions
  }

  with(requestOptions: Partial<RequestOptions>): Cluster {
    return new Cluster(this.connection, { ...this.requestOptions, ...requestOptions })
  }

  get signal(): AbortSignal {
    return this.requestOptions.signal
  }

  async read(path: string, query?: ApiRequest['query'], accept?: string): Promise<unknown> {
    try {
      return await this.connection.send({ ...this.requestOptions, method: 'GET', path, query, accept })
    } catch (error) {
      if (isDenied(error)) this.connection.deniedReads.add(messageOf(error))
      throw error
    }
  }

  async get(address: Address): Promise<KubeObject | undefined> {
    const object = await this.read(pathOf(address)).catch(ignoring(404))
    return object === undefined ? undefined : this.#seen(object)
  }

  async list(collection: Collection, selector: Selector = {}): Promise<Listing> {
    const { apiVersion, kind } = collection.type
    const { items, resourceVersion } = await this.#pages(collection, selector)
    // The items of a built-in list do not repeat their type.
    return { items: items.map((item) => this.#seen({ ...item, apiVersion, kind })), resourceVersion }
  }

  /** Some objects of a collection that may be large. */
  async firstPage(collection: Collection, most: number): Promise<KubeObject[]> {
    const page = (await this.read(pathOf(collection), { limit: String(most) })) as Page
    return page.items ?? []
  }

  /** A collection without its contents; undefined where it has more than `most` objects. */
  async metadata(collection: Collection, selector: Selector, most?: number): Promise<Metadata[] | undefined> {
    const accept = metadataOnly('PartialObjectMetadataList')
    const page = (await this.read(pathOf(collection), { ...selector, limit: most?.toString() }, accept)) as Page
    return page.metadata.continue ? undefined : (page.items ?? []).map(({ metadata }) => metadata)
  }

  apply(
    address: Address,
    body: KubeObject,
    options: { manager?: string; force: boolean; dryRun?: boolean; isAnswerUnused?: boolean }
  ): Promise<KubeObject> {
    const query = {
      fieldManager: options.manager ?? fieldManager,
      force: String(options.force),
      // An apply refuses unknown fields by itself. Strict would only parse it again, for keys that JSON cannot repeat.
      fieldValidation: 'Ignore'
    }
    const accept = options.isAnswerUnused ? metadataOnly('PartialObjectMetadata') : undefined
    const request = { contentType: 'application/apply-patch+yaml', body, query, accept }
    return this.#write('PATCH', pathOf(address), subjectOf(address, body), request, options.dryRun)
  }

  create(collection: Collection, body: KubeObject, dryRun?: boolean): Promise<KubeObject> {
    const path = pathOf({ type: collection.type, namespace: collection.namespace })
    const subject = subjectOf({ ...collection, name: body.metadata.generateName ?? body.metadata.name }, body)
    return this.#write('POST', path, subject, { body, query: { fieldManager, fieldValidation: 'Strict' } }, dryRun)
  }

  /** A JSON patch where `body` is a list, else a merge patch. */
  patch(address: Address, body: JsonPatch | Fields, manager = 'kube-release', dryRun?: boolean): Promise<KubeObject> {
    const contentType = `application/${Array.isArray(body) ? 'json' : 'merge'}-patch+json`
    const query = { fieldManager: manager }
    return this.#write('PATCH', pathOf(address), subjectOf(address), { contentType, body, query }, dryRun)
  }

  /** A patch in which null removes a field, and lists are merged as the kind says. */
  merge(address: Address, body: KubeObject, dryRun?: boolean): Promise<KubeObject> {
    const contentType = `application/${isCustomResource(address.type) ? '' : 'strategic-'}merge-patch+json`
    const query = { fieldManager, fieldValidation: 'Strict' }
    return this.#write('PATCH', pathOf(address), subjectOf(address, body), { contentType, body, query }, dryRun)
  }

  /**
   * Deletes this very object, never a newer one of its name.
   * Returns it if it is still terminating. `Foreground` keeps it so until its pods are gone, and `Orphan` until they
   * are released.
   */
  async delete(
    address: Address,
    uid: string | undefined,
    propagationPolicy: 'Foreground' | 'Background' | 'Orphan'
  ): Promise<KubeObject | undefined> {
    const body = { preconditions: { uid }, propagationPolicy }
    const answer = await this.#write('DELETE', pathOf(address), subjectOf(address), { body }).catch(ignoring(404, 409))
    return answer && isLeaving(answer) ? answer : undefined
  }

  async #pages(collection: Collection, selector: Selector, isWhole = false): Promise<Listing> {
    const path = pathOf({ type: collection.type, namespace: collection.namespace })
    const items: KubeObject[] = []
    let page: Page | undefined
    do {
      try {
        const limit = isWhole ? undefined : '500'
        page = (await this.read(path, { ...selector, limit, continue: page?.metadata.continue })) as Page
      } catch (error) {
        // The continue token has expired, and so might the next one.
        if (page && !isWhole && hasStatus(error, 410)) return this.#pages(collection, selector, true)
        throw error
      }
      items.push(...(page.items ?? []))
    } while (page.metadata.continue)
    return { items, resourceVersion: page.metadata.resourceVersion }
  }

  async #write(
    method: ApiRequest['method'],
    path: string,
    subject: string | undefined,
    request: Partial<ApiRequest>,
    dryRun?: boolean
  ): Promise<KubeObject> {
    const query = { ...request.query, dryRun: dryRun ? 'All' : undefined }
    const { mayWrite, signal } = this.requestOptions
    const beforeAttempt = dryRun || !mayWrite ? undefined : (): Promise<void> => mayWrite(signal)
    const warnings: string[] = []
    const onWarnings = (texts: string[]): void => void warnings.push(...texts)
    try {
      const sent = { ...this.requestOptions, ...request, method, path, query, beforeAttempt, onWarnings }
      return this.#seen(await this.connection.send(sent))
    } finally {
      // Only once the answer has been seen, because a warning may quote a Secret's value.
      const { onWarning } = this.requestOptions
      if (subject && onWarning) for (const text of warnings) this.connection.warnings.pass(text, subject, onWarning)
    }
  }

  #seen(answer: unknown): KubeObject {
    this.requestOptions.onObject(answer as KubeObject)
    return answer as KubeObject
  }
}

interface Page {
  items: KubeObject[] | null
  metadata: { resourceVersion: string; continue?: string }
}
