import type { Address, Cluster, Collection, Selector } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { isOlder, Mirror } from '../kube/informer.ts'
import { timeOfEvent, type KubeEvent, type Scene } from '../health/verdict.ts'
import { textAt } from '../model/field-path.ts'
import type { ApiType } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import type { KubeObject } from '../model/object.ts'
import { remembered } from '../model/remembered.ts'
import { Label, releaseSelector } from '../model/ownership.ts'
import { warn, type Session } from '../session/session.ts'
import { scopeOf } from '../system/signals.ts'

/** Time alone can decide a verdict, so waiters are also asked when nothing has changed. */
const tickMs = 200

/** A burst of events is looked at once. */
const burstMs = 15

const warnings: Selector = { fieldSelector: 'type=Warning' }

const claimEvents: Selector = { fieldSelector: 'involvedObject.kind=PersistentVolumeClaim' }

/** Watches what a rollout waits for: one watch a kind and namespace, however many objects and pods there are. */
export class Observer implements Disposable {
  readonly #session: Session
  readonly #cluster: Cluster
  readonly #startedAt: number
  readonly #scope = scopeOf()
  readonly #mirrors = new Map<string, Mirror>()
  readonly #indexes = new Map<Mirror, Map<string | undefined, KubeObject[]>>()
  readonly #waiters = new Set<() => void>()
  readonly #ticker = setInterval(() => this.#wake(), tickMs)
  #burst?: NodeJS.Timeout

  constructor(session: Session) {
    this.#session = session
    this.#cluster = session.cluster.with({ signal: this.#scope.signal })
    // Timestamps have whole seconds.
    this.#startedAt = Math.floor(session.cluster.connection.now() / 1000) * 1000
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

  /** The mirror that shows an object. Untagged objects, and all where lists are denied, get one each. */
  watch(address: Address, known: KubeObject | undefined): Mirror {
    const { release } = this.#session
    const isTagged = known?.metadata.labels?.[Label.release] === release.name
    const shared = isTagged ? this.#mirror(address, { labelSelector: releaseSelector(release) }) : undefined
    return shared && shared.denial === undefined ? shared : this.#mirror(address, address.name)
  }

  /** The newest state of an object that was last seen as `known`. */
  latest(address: Address, known: KubeObject): { object: KubeObject; isGone: boolean } {
    const mirror = this.watch(address, known)
    const { uid = '', resourceVersion } = known.metadata
    const seen = mirror.objects.get(address.name)
    if (seen?.metadata.uid === uid)
      return { object: isOlder(seen.metadata.resourceVersion, resourceVersion) ? known : seen, isGone: false }
    const isCaughtUp = mirror.resourceVersion !== undefined && !isOlder(mirror.resourceVersion, resourceVersion)
    return { object: mirror.departed.get(uid) ?? known, isGone: isCaughtUp || mirror.departed.has(uid) }
  }

  /** Opens the watches that judging pods will need. */
  watchPods(namespace: string, withReplicaSets: boolean): void {
    this.#mirror({ type: knownTypes.pod, namespace }, {})
    if (withReplicaSets) this.#mirror({ type: knownTypes.replicaSet, namespace }, {})
  }

  /** `isComplete` turns false once the scene is asked for something that has not arrived yet. */
  sceneFor(isFresh: boolean): Scene & { isComplete: boolean } {
    const related = (
      type: ApiType,
      selector: Selector,
      object: KubeObject,
      withDeparted = false
    ): KubeObject[] | undefined => {
      const { namespace, uid } = object.metadata
      const mirror = this.#mirror({ type, namespace: namespace ?? 'default' }, selector)
      if (mirror.denial !== undefined) {
        warn(this.#session, `Without access to ${type.plural}, a failure is explained less well: ${mirror.denial}`)
        return undefined
      }
      // Warnings only add words to a verdict, so none waits for them.
      if (mirror.resourceVersion === undefined && selector !== warnings) scene.isComplete = false
      const all = this.#index(mirror).get(uid) ?? []
      return withDeparted ? all : all.filter(({ metadata }) => !mirror.departed.has(metadata.uid ?? ''))
    }
    const byTime = (events: KubeObject[] | undefined): KubeEvent[] | undefined =>
      (events as KubeEvent[] | undefined)?.toSorted((a, b) => timeOfEvent(a) - timeOfEvent(b))
    const scene: Scene & { isComplete: boolean } = {
      isComplete: true,
      isFresh,
      startedAt: this.#startedAt,
      stableForMs: this.#session.settings.stableFor,
      // A Job that gives up deletes the very pods that say why.
      podsOf: (owner) => related(knownTypes.pod, {}, owner, owner.kind === 'Job'),
      replicaSetsOf: (owner) => related(knownTypes.replicaSet, {}, owner),
      warningsOf: (object) =>
        byTime(related(knownTypes.event, warnings, object))?.filter((event) => timeOfEvent(event) >= this.#startedAt) ??
        [],
      claimEventsOf: (claim) => byTime(related(knownTypes.event, claimEvents, claim))
    }
    return scene
  }

  /** By the UID of the owner, or of the object that an event is about. */
  #index(mirror: Mirror): Map<string | undefined, KubeObject[]> {
    const subjectOf = (object: KubeObject): string | undefined =>
      textAt(object, 'involvedObject', 'uid') ??
      object.metadata.ownerReferences?.find(({ controller }) => controller)?.uid
    return remembered(this.#indexes, mirror, () =>
      Map.groupBy([...mirror.objects.values(), ...mirror.departed.values()], subjectOf)
    )
  }

  #mirror({ type, namespace }: Collection, scope: Selector | string): Mirror {
    return remembered(this.#mirrors, `${type.apiVersion}/${type.plural}/${namespace} ${toJson(scope)}`, () => {
      const mirror: Mirror = new Mirror(this.#cluster, { type, namespace }, scope, () => {
        this.#indexes.delete(mirror)
        this.#burst ??= setTimeout(() => this.#wake(), burstMs)
      })
      return mirror
    })
  }

  #wake(): void {
    this.#burst = undefined
    for (const ask of [...this.#waiters]) ask()
  }
}
