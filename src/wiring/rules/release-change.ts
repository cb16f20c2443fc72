import { deferredIn } from '../../manifest/deferred.ts'
import { groupOf, keyOfObject } from '../../model/identity.ts'
import { fromJson, isSameJson } from '../../model/json.ts'
import { isCustomResource, isService } from '../../model/kinds.ts'
import { isLeaving, type KubeObject } from '../../model/object.ts'
import { isOver, makesPods } from '../../model/pod-spec.ts'
import type { Resource } from '../../model/resource.ts'
import { podsByWorkload } from '../../workloads/pods.ts'
import { isRoute, linksOf } from './links.ts'
import { groupsOf, Network, runsPods } from './network.ts'

/** One object of the release. `after` is undefined while it holds a value that is known only later. */
export interface Transition {
  resource: Resource
  before?: KubeObject
  after?: KubeObject
  /** Its links are new to the release, even if they stay as they are. */
  isAdopted?: boolean
}

export interface ReleaseChange {
  objects: Transition[]
  /** What the run will prune. */
  deleted: KubeObject[]
}

/** What has been read of the cluster. A namespace that is missing from a map was not read, or may not be. */
export interface Surroundings {
  services: Map<string, KubeObject[]>
  pods: Map<string, KubeObject[]>
  routes: KubeObject[]
}

/** Widely used kinds that only configure something, and so explain no missing pod or Service. */
const makesNothing =
  /(^|\.)(gateway\.networking\.k8s\.io|cert-manager\.io|external-secrets\.io|bitnami\.com|keda\.sh|traefik\.io|istio\.io|autoscaling\.k8s\.io)\/(?!Gateway$)|\/(ServiceMonitor|PodMonitor|PrometheusRule)$/

/** A value that is known only later seldom stands where it matters to the wiring. */
export function withKnownLinks(transition: Transition): Transition {
  const { object, directives } = transition.resource
  if (transition.after || directives.mode !== 'owned') return transition
  const isKnown = deferredIn(fromJson(linksOf(object) || 'null')).length === 0
  return isKnown ? { ...transition, after: object } : transition
}

export const changesLinks = ({ before, after, isAdopted }: Transition): boolean =>
  after !== undefined && linksOf(isAdopted ? undefined : before) !== linksOf(after)

/** Custom resources that the run creates or changes, whose operators may then make pods and Services. */
export function operatedBy({ objects }: ReleaseChange, namespace: string): Transition[] {
  return objects.filter(
    ({ resource: { id }, before, after }) =>
      isCustomResource(id) &&
      !makesNothing.test(`${groupOf(id)}/${id.kind}`) &&
      [namespace, ''].includes(id.namespace) &&
      !(before && after && isSameJson(before.spec, after.spec))
  )
}

/** The Services and routes around the release, which the run leaves as they are. */
export function outsidersOf({ objects, deleted }: ReleaseChange, around: Surroundings): KubeObject[] {
  const own = new Set([...objects.map(({ resource }) => resource.key), ...deleted.map(keyOfObject)])
  return [...[...around.services.values()].flat(), ...around.routes].filter(
    (object) => (isService(object) || isRoute(object)) && !own.has(keyOfObject(object)) && !isLeaving(object)
  )
}

export function networksOf(change: ReleaseChange, around: Surroundings): { before: Network; after: Network } {
  const all = [...change.objects, ...change.deleted.map((before) => ({ before, after: undefined }))]
  const pods = [...around.pods.values()].flat().filter((pod) => !isLeaving(pod) && !isOver(pod))
  const podsOf = podsByWorkload(pods)
  const workloads = all.flatMap(({ before, after }) => {
    const versions = [before ?? [], after ?? []].flat().filter(makesPods)
    const [known] = versions
    return known ? { before, after, versions, pods: podsOf(known) } : []
  })
  const ownPods = new Set(workloads.flatMap((workload) => workload.pods))
  const otherPods = pods.filter((pod) => !ownPods.has(pod)).flatMap((pod) => groupsOf(pod, [], []))
  const outsiders = outsidersOf(change, around)
  const at = (moment: 'before' | 'after', counts: (source: KubeObject) => boolean): Network => {
    const groups = workloads.flatMap(({ [moment]: source, versions, pods: live }) =>
      source && counts(source) ? groupsOf(source, versions, live) : []
    )
    return new Network([...all.flatMap((one) => one[moment] ?? []), ...outsiders], [...groups, ...otherPods])
  }
  // A workload that is scaled to zero serves nobody now, but its Service is still wired correctly.
  return { before: at('before', runsPods), after: at('after', makesPods) }
}
