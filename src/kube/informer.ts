import { createInterface } from 'node:readline'
import { valueAt } from '../model/field-path.ts'
import { fromJson } from '../model/json.ts'
import type { KubeObject } from '../model/object.ts'
import { codeOf } from '../system/http.ts'
import { pause } from '../system/signals.ts'
import { ApiError, hasStatus } from './api-error.ts'
import { pathOf, type Cluster, type Collection, type Listing, type Selector } from './cluster.ts'

/** Short watches, because a stalled connection looks like a quiet one until the server fails to end it. */
const watchSeconds = 10

const pollMs = 1000

/** After this many failures in a row, watching may never work here, and only a list can show progress. */
const mostResumes = 3

/** Doubles from 200 ms up to 5 s, a little at random so that watches do not return together. */
function backOffMs(failures: number, error: unknown): number {
  const asked = error instanceof ApiError ? error.retryAfterMs : undefined
  return Math.max(asked ?? 0, Math.min(100 * 2 ** failures, 5000) * (1 + Math.random() / 4))
}

/** Whether one resourceVersion of a type is known to come before another. */
export function isOlder(version: string | undefined, than: string | undefined): boolean {
  return /^\d+$/.test(version ?? '') && /^\d+$/.test(than ?? '') && BigInt(version ?? 0) < BigInt(than ?? 0)
}

/** A live copy of a collection: listed once, then watched, or polled where watching is denied. */
export class Informer {
  readonly objects = new Map<string, KubeObject>()
  /** The last state of what was deleted, by UID. A Job's verdict may outlive the Job. */
  readonly departed = new Map<string, KubeObject>()
  /** Undefined until the first list has arrived. */
  resourceVersion?: string
  /** Set when the collection may not be listed. */
  denial?: string
  readonly #cluster: Cluster
  readonly #collection: Collection
  readonly #selector: Selector
  readonly #name?: string
  readonly #onChange: () => void
  /** Since a watch last worked. */
  #failures = 0

  /** Runs until the cluster's signal is aborted. `scope` is a selector, or the name of one object. */
  constructor(cluster: Cluster, collection: Collection, scope: Selector | string, onChange: () => void) {
    this.#cluster = cluster
    this.#collection = { type: collection.type, namespace: collection.namespace }
    this.#selector = typeof scope === 'string' ? { fieldSelector: `metadata.name=${scope}` } : scope
    this.#name = typeof scope === 'string' ? scope : undefined
    this.#onChange = onChange
    this.#follow().catch(() => undefined)
  }

  async #follow(): Promise<void> {
    const { signal } = this.#cluster
    let needsList = true
    let mayWatch = true
    while (this.denial === undefined) {
      try {
        if (needsList) await this.#list()
        needsList = !mayWatch
        if (mayWatch) await this.#watch()
        await pause(mayWatch ? 20 : pollMs, signal)
      } catch (error) {
        signal.throwIfAborted()
        if (hasStatus(error, 403, 405) && needsList) this.denial = error.message
        else if (hasStatus(error, 403, 405)) mayWatch = false
        this.#failures++
        // An expired version cannot be resumed, and a timeout may mean that a proxy buffers watches.
        needsList ||=
          !mayWatch || hasStatus(error, 410) || codeOf(error) === 'ETIMEDOUT' || this.#failures > mostResumes
        this.#onChange()
        await pause(backOffMs(this.#failures, error), signal)
      }
    }
  }

  async #list(): Promise<void> {
    const { items, resourceVersion } = await this.#cluster
      .list(this.#collection, this.#selector)
      .catch(async (error: unknown): Promise<Listing> => {
        if (this.#name === undefined || !hasStatus(error, 403)) throw error
        // A Role may allow get alone.
        const object = await this.#cluster.get({ ...this.#collection, name: this.#name })
        return { items: object ? [object] : [], resourceVersion: object?.metadata.resourceVersion ?? '' }
      })
    const uids = new Set(items.map(({ metadata }) => metadata.uid))
    for (const object of this.objects.values()) if (!uids.has(object.metadata.uid)) this.#depart(object)
    for (const object of items) this.objects.set(object.metadata.name, object)
    this.resourceVersion = resourceVersion
    this.#onChange()
  }

  async #watch(): Promise<void> {
    const { signal } = this.#cluster
    const query = {
      ...this.#selector,
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion: this.resourceVersion,
      timeoutSeconds: String(watchSeconds)
    }
    const request = { method: 'GET', path: pathOf(this.#collection), query, signal } as const
    const { resourceVersion } = this
    const { body } = await this.#cluster.connection.stream(request, (watchSeconds + 3) * 1000)
    const opened = performance.now()
    const hasWorked = (): boolean => this.resourceVersion !== resourceVersion || performance.now() - opened >= pollMs
    try {
      for await (const line of createInterface({ input: body })) if (line) this.#take(fromJson(line) as WatchEvent)
    } finally {
      body.destroy()
      if (hasWorked()) this.#failures = 0
    }
    if (!hasWorked()) throw new Error('The watch ended at once.')
  }

  #take({ type, object }: WatchEvent): void {
    if (type === 'ERROR') throw new ApiError(Number(valueAt(object, 'code')), object)
    this.resourceVersion = object.metadata.resourceVersion
    if (type === 'DELETED') this.#depart(object)
    else if (type !== 'BOOKMARK') this.objects.set(object.metadata.name, object)
    this.#cluster.requestOptions.onObject(object)
    this.#onChange()
  }

  #depart(object: KubeObject): void {
    this.objects.delete(object.metadata.name)
    this.departed.set(object.metadata.uid ?? '', object)
  }
}

interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR'
  object: KubeObject
}
