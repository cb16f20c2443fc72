import type { ExecutionContext } from '../execute/context.ts'
import type { Watches } from '../execute/watches.ts'
import { isServing } from '../health/pods.ts'
import { knownTypes } from '../kube/known-types.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { namespaceOf, type KubeObject, type Labels } from '../model/object.ts'
import type { Pod } from '../model/pod-spec.ts'
import { currentSetOf } from '../workloads/up-to-date.ts'
import { selects } from './rules/fronts.ts'
import { versionsOf, type Version } from './rules/versions.ts'

/** Undefined until the watches have read them. */
export function versionsNow(watches: Watches, deployment: KubeObject): Version[] | undefined {
  const context = watches.healthContext(false)
  const versions = versionsOf(deployment, context)
  return context.isComplete ? versions : undefined
}

/** A Deployment's versions, once they are as wanted or `ms` have passed. */
export function awaitVersions(
  { watches, stopped }: ExecutionContext,
  deployment: KubeObject,
  areAsWanted: (versions: Version[]) => boolean = () => true,
  ms = Infinity
): Promise<Version[]> {
  const deadline = performance.now() + ms
  return watches.until(() => {
    const versions = versionsNow(watches, deployment)
    return versions && (areAsWanted(versions) || performance.now() >= deadline) ? versions : undefined
  }, stopped)
}

/** The one that has the Deployment's template. */
export function newVersionOf(deployment: KubeObject, versions: Version[]): Version | undefined {
  const current = currentSetOf(
    deployment,
    versions.map(({ set }) => set)
  )
  return versions.find(({ set }) => set === current)
}

/** The ready pods that a Service's selector matches. */
export function selectedPods(service: KubeObject, versions: Version[]): Pod[] {
  const selector = (valueAt(service, 'spec', 'selector') ?? {}) as Labels
  return versions
    .flatMap(({ pods }) => pods)
    .filter((pod) => isServing(pod) && selects(selector, pod.metadata.labels ?? {}))
}

/** Whether the endpoints have caught up with the selector and the pods, which can take seconds. True if they may not be read. */
export function hasEndpoints(watches: Watches, service: KubeObject, versions: Version[]): boolean {
  const wanted = selectedPods(service, versions)
  const collection = { type: knownTypes.endpointSlice, namespace: namespaceOf(service) }
  const slices = watches.objectsIn(collection)
  if (!slices) return watches.isDenied(collection)
  const ready = new Set(
    slices
      .filter(({ metadata }) => metadata.labels?.['kubernetes.io/service-name'] === service.metadata.name)
      .flatMap((slice) => listAt(slice, 'endpoints'))
      .filter((endpoint) => valueAt(endpoint, 'conditions', 'ready') !== false)
      .map((endpoint) => textAt(endpoint, 'targetRef', 'uid'))
  )
  return versions.flatMap(({ pods }) => pods).every((pod) => ready.has(pod.metadata.uid) === wanted.includes(pod))
}
