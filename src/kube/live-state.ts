import { setImmediate } from 'node:timers/promises'
import type { NamespaceCondition } from '../changes/namespace.ts'
import { remembered, uniqueBy } from '../model/collections.ts'
import { textAt } from '../model/field-path.ts'
import { groupKind, keyOf, type ApiType, type KindId, type ObjectId, type ReleaseId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isLeaving, type KubeObject } from '../model/object.ts'
import { releaseSelector } from '../model/ownership.ts'
import { isOver } from '../model/pod-spec.ts'
import type { InventoryEntry } from '../model/revision.ts'
import { scaledObjectKind } from '../workloads/autoscalers.ts'
import { ignoring, isDenied } from './api-error.ts'
import type { Cluster, Collection } from './cluster.ts'
import { Discovery } from './discovery.ts'
import { knownTypes } from './known-types.ts'

/** How many objects of a collection the history knows, and how many it does not. */
interface Expected {
  tagged: number
  new: number
}

/** From this many objects of a kind in a namespace, one list beats a read of each. */
const listFrom = 3

/** In a larger collection, asking for each new name is cheaper than listing them all. */
const mostNames = 2000

const collectionKey = (kind: KindId, namespace: Collection['namespace']): string => `${groupKind(kind)}/${namespace}`

const listKey = ({ type, namespace }: Collection): string => `${type.apiVersion} ${collectionKey(type, namespace)}`

/** For what is asked for early. A failure shows when the answer is used. */
const ignore = (): undefined => undefined

const unlisted = ignoring(403, 404, 405)

/** The cluster as it was when first asked: each object is read once, in as few requests as will do. */
export class LiveState {
  readonly discovery: Discovery
  readonly cluster: Cluster
  readonly #release: ReleaseId
  readonly #expected = new Map<string, Expected>()
  readonly #tagged = new Map<string, Promise<Map<string, KubeObject> | undefined>>()
  readonly #names = new Map<string, Promise<Set<string> | undefined>>()
  readonly #objects = new Map<string, Promise<KubeObject | undefined>>()
  readonly #lists = new Map<string, Promise<KubeObject[] | undefined>>()

  constructor({ cluster, release }: { cluster: Cluster; release: ReleaseId }, discovery = new Discovery(cluster)) {
    this.cluster = cluster
    this.#release = release
    this.discovery = discovery
  }

  /** Says what is about to be read, so that it can come from lists. */
  expect(ids: ObjectId[], as: keyof Expected = 'tagged'): void {
    for (const id of ids)
      remembered(this.#expected, collectionKey(id, id.namespace), () => ({ tagged: 0, new: 0 }))[as]++
  }

  /** Asks for what the history lists, so that the answers arrive while the desired objects are worked out. */
  async prefetch(known: InventoryEntry[]): Promise<void> {
    this.expect(known)
    const owned = known.filter(({ mode }) => mode === 'owned')
    for (const entry of uniqueBy(owned, (one) => collectionKey(one, one.namespace))) {
      this.discovery
        .exact(entry)
        .then((type) => type && this.get(type, entry))
        .catch(ignore)
      if (isKind(entry, Kind.deployment, Kind.statefulSet))
        this.all({ type: knownTypes.autoscaler, namespace: entry.namespace }).catch(ignore)
    }
    this.namespace(this.#release.namespace).catch(ignore)
    // The work that follows blocks the thread, so the requests have to leave first.
    await setImmediate()
  }

  /** The same for an install, from the kinds that its manifests show before they are worked out. */
  async prefetchNames(kinds: KindId[]): Promise<void> {
    const { namespace } = this.#release
    for (const [first, ...others] of Map.groupBy(kinds, groupKind).values()) {
      if (!first || others.length + 1 < listFrom) continue
      this.discovery
        .exact(first)
        .then((type) => (type?.namespaced ? this.#namesIn({ type, namespace }) : undefined))
        .catch(ignore)
    }
    await setImmediate()
  }

  get(type: ApiType, id: ObjectId): Promise<KubeObject | undefined> {
    const namespace = type.namespaced ? id.namespace : ''
    return remembered(this.#objects, `${type.apiVersion} ${keyOf({ ...id, namespace })}`, () =>
      this.#read({ type, namespace }, id)
    )
  }

  /** In whichever version is served. Undefined too for a kind that is not. */
  async find(id: ObjectId): Promise<KubeObject | undefined> {
    const type = await this.discovery.anyVersion(id)
    return type && this.get(type, id)
  }

  /** A whole collection, or undefined where that is denied. */
  all(collection: Collection): Promise<KubeObject[] | undefined> {
    const list = (): Promise<KubeObject[] | undefined> =>
      this.cluster.list(collection).then(({ items }) => items, ignoring(403, 404))
    return remembered(this.#lists, collectionKey(collection.type, collection.namespace), list)
  }

  /** A kind's objects in these namespaces, or in all for `''`. Undefined where it is not served, or none may be listed. */
  async allOf(kind: KindId, namespaces: string[]): Promise<KubeObject[] | undefined> {
    const type = 'plural' in kind ? (kind as ApiType) : await this.discovery.anyVersion(kind).catch(ignoring(403))
    const lists = type
      ? await Promise.all([...new Set(namespaces)].map((namespace) => this.all({ type, namespace })))
      : []
    return lists.some(Boolean) ? lists.flatMap((items) => items ?? []) : undefined
  }

  /** In the whole cluster, or else in these namespaces. */
  async everywhere(kind: KindId, namespaces: string[]): Promise<KubeObject[]> {
    return (await this.allOf(kind, [''])) ?? (await this.allOf(kind, namespaces)) ?? []
  }

  /** The pods of a namespace that run or are about to; undefined where they may not be listed. */
  async runningPods(namespace: string): Promise<KubeObject[] | undefined> {
    return (await this.all({ type: knownTypes.pod, namespace }))?.filter((pod) => !isLeaving(pod) && !isOver(pod))
  }

  /** Kubernetes' own and KEDA's; undefined where neither may be listed. */
  async autoscalers(namespace: string): Promise<KubeObject[] | undefined> {
    const scaledObject = this.discovery.exact(scaledObjectKind).catch(ignoring(403))
    const [plain, keda] = await Promise.all([
      this.all({ type: knownTypes.autoscaler, namespace }),
      scaledObject.then((type) => type && this.all({ type, namespace }))
    ])
    return (plain ?? keda) && [...(plain ?? []), ...(keda ?? [])]
  }

  /** `unknown` is what a Role inside the namespace may have to live with. */
  async namespace(name: string): Promise<NamespaceCondition> {
    try {
      const found = await this.get(knownTypes.namespace, { apiVersion: 'v1', kind: 'Namespace', namespace: '', name })
      if (!found) return 'missing'
      return textAt(found, 'status', 'phase') === 'Terminating' ? 'terminating' : 'present'
    } catch (error) {
      if (isDenied(error)) return 'unknown'
      throw error
    }
  }

  #namesIn(collection: Collection): Promise<Set<string> | undefined> {
    return remembered(this.#names, listKey(collection), () =>
      this.cluster
        .metadata(collection, {}, mostNames)
        .then((all) => all && new Set(all.map(({ name }) => name)), unlisted)
    )
  }

  async #read(collection: Collection, id: ObjectId): Promise<KubeObject | undefined> {
    const { cluster } = this
    const expected = this.#expected.get(collectionKey(id, id.namespace)) ?? { tagged: 0, new: 0 }
    const listTagged = (): Promise<Map<string, KubeObject> | undefined> =>
      cluster
        .list(collection, { labelSelector: releaseSelector(this.#release) })
        .then(({ items }) => new Map(items.map((item) => [item.metadata.name, item])), unlisted)
    const [tagged, names] = await Promise.all([
      expected.tagged >= listFrom ? remembered(this.#tagged, listKey(collection), listTagged) : undefined,
      expected.new >= listFrom ? this.#namesIn(collection) : undefined
    ])
    return (
      tagged?.get(id.name) ??
      (names?.has(id.name) === false ? undefined : cluster.get({ ...collection, name: id.name }))
    )
  }
}
