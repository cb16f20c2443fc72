import { isObserved } from '../health/status.ts'
import type { Cluster, Collection } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { remembered } from '../model/collections.ts'
import { valueAt } from '../model/field-path.ts'
import { kindAndName } from '../model/identity.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { annotationOf, isSubset, type KubeObject, type Labels } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import type { Pod } from '../model/pod-spec.ts'
import { holdsAllPods } from '../workloads/held-back-pods.ts'
import { isChildOf, isPodOf } from '../workloads/pods.ts'
import { isUpToDate } from '../workloads/up-to-date.ts'
import { needing, NoVerdict } from './fault.ts'

const revisionOf = (set: KubeObject): number => Number(annotationOf(set, Annotation.deploymentRevision) ?? 0)

/** What the run's watches know. Where that is undefined, the API server is asked. */
export interface Watched {
  objectsIn: (collection: Collection, name?: string) => KubeObject[] | undefined
}

/** One look at the cluster's pods. A new one is made for each attempt, because pods come and go. */
export class PodFinder {
  readonly #cluster: Cluster
  readonly #lists = new Map<string, Promise<KubeObject[]>>()
  readonly #watched?: Watched

  constructor(cluster: Cluster, watched: Watched | undefined) {
    this.#watched = watched
    this.#cluster = cluster
  }

  matching(namespace: string, labels: Labels): Promise<Pod[]> {
    return this.#list('pod', namespace, labels)
  }

  /** Those of `pods` that the workload made from its current template. */
  async newAmong(pods: Pod[], given: KubeObject): Promise<Pod[]> {
    if (!isRolledOut(given)) return pods.filter((pod) => isPodOf(pod, given))
    const workload = isObserved(given) ? given : await this.#readAgain(given)
    if (!workload) return []
    // Until then, the newest pods may still be old ones.
    if (!isObserved(workload))
      throw new NoVerdict(`The controller has not seen the last change to ${kindAndName(workload)}`)
    if (isKind(workload, Kind.deployment)) {
      const sets = await this.#list('replicaSet', workload.metadata.namespace ?? '', selectorOf(workload))
      const [current] = sets.filter((set) => isChildOf(set, workload)).sort((a, b) => revisionOf(b) - revisionOf(a))
      return pods.filter((pod) => isChildOf(pod, current))
    }
    const own = pods.filter((pod) => isChildOf(pod, workload))
    const current = own.filter((pod) => isUpToDate(pod, workload))
    // Where the strategy updates no pod, the ones that run are all that this deploy has.
    return current.length === 0 && holdsAllPods(workload) ? own : current
  }

  async newOf(workload: KubeObject): Promise<Pod[]> {
    return this.newAmong(await this.matching(workload.metadata.namespace ?? '', selectorOf(workload)), workload)
  }

  #readAgain({ kind, metadata: { name, namespace = '' } }: KubeObject): Promise<KubeObject | undefined> {
    const { deployment, statefulSet, daemonSet } = knownTypes
    const type = [statefulSet, daemonSet].find((one) => one.kind === kind) ?? deployment
    return this.#cluster.get({ type, namespace, name }).catch(needing('get', type.plural, namespace))
  }

  #list(kind: 'pod' | 'replicaSet', namespace: string, labels: Labels): Promise<KubeObject[]> {
    const type = knownTypes[kind]
    const known = this.#watched?.objectsIn({ type, namespace })
    if (known) return Promise.resolve(known.filter(({ metadata }) => isSubset(labels, metadata.labels)))
    const labelSelector = Object.entries(labels)
      .map(([key, value]) => `${key}=${value}`)
      .join()
    return remembered(this.#lists, `${kind}/${namespace}/${labelSelector}`, () =>
      this.#cluster
        .list({ type, namespace }, { labelSelector })
        .then(({ items }) => items, needing('list', type.plural, namespace))
    )
  }
}

/** Only narrows a list: owners decide whose a pod is. */
function selectorOf(workload: KubeObject): Labels {
  const labels = isKind(workload, Kind.pod)
    ? workload.metadata.labels
    : valueAt(workload, 'spec', 'selector', 'matchLabels')
  return (labels ?? {}) as Labels
}
