import { hasStatus, ignoring, isDenied } from '../cluster/api-error.ts'
import type { Collection } from '../cluster/cluster.ts'
import { Discovery } from '../cluster/discovery.ts'
import { knownTypes } from '../cluster/known-types.ts'
import { textAt } from '../model/field-path.ts'
import { groupKind, keyOf, type ApiType, type ObjectId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { remembered } from '../model/remembered.ts'
import { releaseSelector } from '../model/tags.ts'
import type { Session } from '../release/session.ts'

interface Group {
  /** What carries the release's label. Undefined where listing is denied. */
  tagged?: Map<string, KubeObject>
  /** Every name in the collection, where there are few enough to list. */
  names?: Promise<Set<string> | undefined>
}

/** From this many objects of a kind in a namespace, one list beats a read of each. */
const listFrom = 3

const collectionKey = ({ type, namespace }: Collection): string => `${groupKind(type)}/${namespace}`

/** The cluster as it was when first asked: each object is read once, in as few requests as will do. */
export class LiveState {
  readonly discovery: Discovery
  readonly #session: Session
  readonly #expected = new Map<string, number>()
  readonly #groups = new Map<string, Promise<Group>>()
  readonly #objects = new Map<string, Promise<KubeObject | undefined>>()
  readonly #lists = new Map<string, Promise<KubeObject[] | undefined>>()

  constructor(session: Session, discovery = new Discovery(session.cluster)) {
    this.#session = session
    this.discovery = discovery
  }

  /** Says what is about to be read, so that it can come from lists. */
  expect(ids: ObjectId[]): void {
    for (const id of ids) {
      const key = `${groupKind(id)}/${id.namespace}`
      this.#expected.set(key, (this.#expected.get(key) ?? 0) + 1)
    }
  }

  get(type: ApiType, id: ObjectId): Promise<KubeObject | undefined> {
    const namespace = type.namespaced ? id.namespace : ''
    return remembered(this.#objects, `${type.apiVersion} ${keyOf({ ...id, namespace })}`, () =>
      this.#read({ type, namespace }, id)
    )
  }

  /** A whole collection, or undefined where that is denied. */
  all(collection: Collection): Promise<KubeObject[] | undefined> {
    const list = (): Promise<KubeObject[] | undefined> =>
      this.#session.cluster.list(collection).then(({ items }) => items, ignoring(403, 404))
    return remembered(this.#lists, collectionKey(collection), list)
  }

  /** `unknown` is what a Role inside the namespace may have to live with. */
  async namespace(name: string): Promise<'present' | 'missing' | 'terminating' | 'unknown'> {
    try {
      const found = await this.get(knownTypes.namespace, { apiVersion: 'v1', kind: 'Namespace', namespace: '', name })
      if (!found) return 'missing'
      return textAt(found, 'status', 'phase') === 'Terminating' ? 'terminating' : 'present'
    } catch (error) {
      if (isDenied(error)) return 'unknown'
      throw error
    }
  }

  async #read(collection: Collection, id: ObjectId): Promise<KubeObject | undefined> {
    const { cluster } = this.#session
    const expected = this.#expected.get(`${groupKind(id)}/${id.namespace}`) ?? 0
    if (expected >= listFrom) {
      const group = await remembered(this.#groups, `${collection.type.apiVersion} ${collectionKey(collection)}`, () =>
        this.#list(collection)
      )
      if (group.tagged?.has(id.name)) return group.tagged.get(id.name)
      if (group.tagged && expected - group.tagged.size >= listFrom) {
        group.names ??= cluster
          .metadata(collection, {}, 2000)
          .then((all) => all && new Set(all.map(({ name }) => name)))
        if ((await group.names)?.has(id.name) === false) return undefined
      }
    }
    return cluster.get({ ...collection, name: id.name })
  }

  async #list(collection: Collection): Promise<Group> {
    try {
      const { items } = await this.#session.cluster.list(collection, {
        labelSelector: releaseSelector(this.#session.release)
      })
      return { tagged: new Map(items.map((item) => [item.metadata.name, item])) }
    } catch (error) {
      if (hasStatus(error, 403, 404, 405)) return {}
      throw error
    }
  }
}
