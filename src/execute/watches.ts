import { timeOfEvent, type HealthContext, type KubeEvent, type SecretUse } from '../health/verdict.ts'
import type { Address, Cluster, Collection, Selector } from '../kube/cluster.ts'
import { Informer, isOlder } from '../kube/informer.ts'
import { knownTypes } from '../kube/known-types.ts'
import { remembered } from '../model/collections.ts'
import { textAt } from '../model/field-path.ts'
import type { ApiType } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import type { KubeObject } from '../model/object.ts'
import { Label, releaseSelector } from '../model/ownership.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'
import { scopeOf } from '../system/signals.ts'

/** Time alone can decide a verdict, so waiters are also asked when nothing has changed. */
const tickMs = 200

/** A burst of events is looked at once. */
const burstMs = 15

const warnings: Selector = { fieldSelector: 'type=Warning' }

const claimEvents: Selector = { fieldSelector: 'involvedObject.kind=PersistentVolumeClaim' }

type SecretGrace = (name: string, use: SecretUse) => number | undefined

/** Watches what a rollout waits for: one watch a kind and namespace, however many objects and pods there are. */
export class Watches implements Disposable {
  readonly #access: ReleaseAccess
  readonly #cluster: Cluster
  readonly #startedAt: number
  readonly #stableForMs?: number
  readonly #secretGraceMs?: SecretGrace
  readonly #scope = scopeOf()
  readonly #informers = new Map<string, Informer>()
  readonly #indexes = new Map<Informer, Map<string | undefined, KubeObject[]>>()
  readonly #waiters = new Set<() => void>()
  readonly #ticker = setInterval(() => this.#wake(), tickMs)
  #burst?: NodeJS.Timeout

  constructor(access: ReleaseAccess, stableForMs: number | undefined, secretGraceMs?: SecretGrace) {
    this.#secretGraceMs = secretGraceMs
    this.#stableForMs = stableForMs
    this.#access = access
    this.#cluster = access.cluster.with({ signal: this.#scope.signal })
    // Timestamps have whole seconds.
    this.#startedAt = Math.floor(access.cluster.connection.now() / 1000) * 1000
  }

  [Symbol.dispose](): void {
    this.#scope.abort()
    clearInterval(this.#ticker)
    clearTimeout(this.#burst)
  }

  /** Asks `check` now, after every change and on every tick, until it gives a value. */
  until<T>(check: () => T | undefined, signal: AbortSignal): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>()
    const ask = (): void => {
      try {
        signal.throwIfAborted()
        const value = check()
        if (value === undefined) return
        resolve(value)
      } catch (error) {
        reject(error)
      }
      this.#waiters.delete(ask)
      signal.removeEventListener('abort', ask)
    }
    this.#waiters.add(ask)
    signal.addEventListener('abort', ask)
    ask()
    return promise
  }

  /** The informer that shows an object. Untagged objects, and all where lists are denied, get one each. */
  watch(address: Address, known: KubeObject | undefined): Informer {
    const { release } = this.#access
    const isTagged = known?.metadata.labels?.[Label.release] === release.name
    const shared = isTagged ? this.#informer(address, { labelSelector: releaseSelector(release) }) : undefined
    return shared && shared.denial === undefined ? shared : this.#informer(address, address.name)
  }

  /** The newest state of an object that was last seen as `known`. */
  latest(address: Address, known: KubeObject): { object: KubeObject; isGone: boolean } {
    const informer = this.watch(address, known)
    const { uid = '', resourceVersion } = known.metadata
    const seen = informer.objects.get(address.name)
    if (seen?.metadata.uid === uid)
      return { object: isOlder(seen.metadata.resourceVersion, resourceVersion) ? known : seen, isGone: false }
    const isCaughtUp = informer.resourceVersion !== undefined && !isOlder(informer.resourceVersion, resourceVersion)
    return { object: informer.departed.get(uid) ?? known, isGone: isCaughtUp || informer.departed.has(uid) }
  }

  /** A collection, or its one object of that name. Undefined until it has been read, and where it may not be. */
  objectsIn(collection: Collection, name?: string): KubeObject[] | undefined {
    const informer = this.#informer(collection, name ?? {})
    const isRead = informer.resourceVersion !== undefined && informer.denial === undefined
    return isRead ? [...informer.objects.values()] : undefined
  }

  isDenied(collection: Collection): boolean {
    return this.#informer(collection, {}).denial !== undefined
  }

  /** Opens the watches that judging pods will need. */
  watchPods(namespace: string, withReplicaSets: boolean): void {
    this.#informer({ type: knownTypes.pod, namespace }, {})
    if (withReplicaSets) this.#informer({ type: knownTypes.replicaSet, namespace }, {})
  }

  /** `isComplete` turns false once the context is asked for something that has not arrived yet. */
  healthContext(isFresh: boolean): HealthContext & { isComplete: boolean } {
    const related = (
      type: ApiType,
      selector: Selector,
      object: KubeObject,
      withDeparted = false
    ): KubeObject[] | undefined => {
      const { namespace, uid } = object.metadata
      const informer = this.#informer({ type, namespace: namespace ?? 'default' }, selector)
      if (informer.denial !== undefined) {
        warn(
          this.#access,
          `Without access to ${type.plural}, failures are explained in less detail: ${informer.denial}`
        )
        return undefined
      }
      // Warnings only add words to a verdict, so none waits for them.
      if (informer.resourceVersion === undefined && selector !== warnings) context.isComplete = false
      const all = this.#index(informer).get(uid) ?? []
      return withDeparted ? all : all.filter(({ metadata }) => !informer.departed.has(metadata.uid ?? ''))
    }
    const byTime = (events: KubeObject[] | undefined): KubeEvent[] | undefined =>
      (events as KubeEvent[] | undefined)?.toSorted((a, b) => timeOfEvent(a) - timeOfEvent(b))
    const context: HealthContext & { isComplete: boolean } = {
      isComplete: true,
      isFresh,
      startedAt: this.#startedAt,
      stableForMs: this.#stableForMs,
      // A Job that gives up deletes the very pods that say why.
      podsOf: (owner) => related(knownTypes.pod, {}, owner, owner.kind === 'Job'),
      replicaSetsOf: (owner) => related(knownTypes.replicaSet, {}, owner),
      warningsOf: (object) =>
        byTime(related(knownTypes.event, warnings, object))?.filter((event) => timeOfEvent(event) >= this.#startedAt) ??
        [],
      graceForMissingSecret: (namespace, name, use) => {
        const graceMs = this.#secretGraceMs?.(name, use)
        const isMissing =
          graceMs !== undefined && this.objectsIn({ type: knownTypes.secret, namespace }, name)?.length === 0
        return isMissing ? graceMs : undefined
      },
      pvcEventsOf: (claim) => byTime(related(knownTypes.event, claimEvents, claim))
    }
    return context
  }

  /** By the UID of the owner, or of the object that an event is about. */
  #index(informer: Informer): Map<string | undefined, KubeObject[]> {
    const subjectOf = (object: KubeObject): string | undefined =>
      textAt(object, 'involvedObject', 'uid') ??
      object.metadata.ownerReferences?.find(({ controller }) => controller)?.uid
    return remembered(this.#indexes, informer, () =>
      Map.groupBy([...informer.objects.values(), ...informer.departed.values()], subjectOf)
    )
  }

  #informer({ type, namespace }: Collection, scope: Selector | string): Informer {
    return remembered(this.#informers, `${type.apiVersion}/${type.plural}/${namespace} ${toJson(scope)}`, () => {
      const informer: Informer = new Informer(this.#cluster, { type, namespace }, scope, () => {
        this.#indexes.delete(informer)
        this.#burst ??= setTimeout(() => this.#wake(), burstMs)
      })
      return informer
    })
  }

  #wake(): void {
    this.#burst = undefined
    for (const ask of [...this.#waiters]) ask()
  }
}
