import type { V1ServicePort } from '@kubernetes/client-node'
import { hasStarted, isServing } from '../health/pods.ts'
import type { Cluster } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { ServicePort } from '../model/check.ts'
import { isLeaving, isSubset, type KubeObject, type Labels, type Raw } from '../model/object.ts'
import { containersOf, isOver, templateOf, type Pod } from '../model/pod-spec.ts'
import { listSome } from '../model/wording.ts'
import { stableSelectorOf } from '../rollout/rules/traffic.ts'
import { isHeld } from '../workloads/held-deployment.ts'
import { isPodOf } from '../workloads/pods.ts'
import type { Service } from '../workloads/selectors.ts'
import { CheckFault, MissingPermission, needing, NoVerdict } from './fault.ts'
import { PodFinder, type Watched } from './new-pods.ts'

export interface CheckTargets {
  /** The release's live workloads as this run left them. */
  workloads: KubeObject[]
  /** From `namespace/name` of a Service to the name of the one that selects the canary's pods. */
  serviceAliases?: Map<string, string>
  watched?: Watched
}

/** What the API server is asked to pass a request on to. */
export interface Endpoint {
  resource: 'pods' | 'services'
  namespace: string
  name: string
  port: number | string
  scheme: 'http' | 'https'
}

type Port = Raw<V1ServicePort>

export function portOf(service: Service, { name, port }: ServicePort): Port {
  const ports = (service.spec?.ports ?? []).filter(({ protocol = 'TCP' }) => protocol === 'TCP')
  if (port === undefined && ports.length === 1) return ports[0] as Port
  const found = ports.find((one) => port !== undefined && (one.port === Number(port) || one.name === port))
  if (found) return found
  // A headless Service need not list its pods' ports.
  if (ports.length === 0 && Number(port) > 0) return { port: Number(port) }
  const known = listSome(ports.map((one) => (one.name ? `${one.port} (${one.name})` : String(one.port)))) || 'none'
  const problem =
    port === undefined ? `The check must name a port of Service/${name}` : `Service/${name} has no port ${port}`
  throw new CheckFault(`${problem}. Its TCP ports: ${known}.`)
}

function schemeOf(wanted: ServicePort, { port, name, appProtocol }: Partial<Port>): Endpoint['scheme'] {
  const protocol = [appProtocol, name].find((word) => word === 'http' || word === 'https')
  return wanted.scheme ?? protocol ?? (port === 443 ? 'https' : 'http')
}

function targetPortOf(pod: Pod, { port, targetPort = port }: Port): number | undefined {
  if (typeof targetPort === 'number') return targetPort
  const ports = containersOf(pod.spec ?? { containers: [] }).flatMap((container) => container.ports ?? [])
  return ports.find(({ name }) => name === targetPort)?.containerPort
}

/** A selector may also name labels that pods get only when they run. */
const mayOwn = (workload: KubeObject, selector: Labels, pods: Pod[]): boolean =>
  isSubset(selector, templateOf(workload).labels) || pods.some((pod) => isPodOf(pod, workload))

/** Finds the pods that answer for one Service, again for each attempt. */
export class Endpoints {
  readonly #wanted: ServicePort
  readonly #asked = new Set<string | undefined>()

  constructor(wanted: ServicePort) {
    this.#wanted = wanted
  }

  async find(cluster: Cluster, targets: CheckTargets): Promise<Endpoint[]> {
    const { namespace, name } = this.#wanted
    const alias = targets.serviceAliases?.get(`${namespace}/${name}`)
    const service: Service | undefined =
      targets.watched?.objectsIn({ type: knownTypes.service, namespace }, alias ?? name)?.[0] ??
      (await cluster
        .get({ type: knownTypes.service, namespace, name: alias ?? name })
        .catch(needing('get', 'services', namespace)))
    if (!service) throw new CheckFault(`There is no Service/${alias ?? name} in the namespace ${namespace}.`)
    if (service.spec?.type === 'ExternalName')
      throw new CheckFault(`Service/${name} is an ExternalName and has no pods. Check a url.`, { isFinal: true })
    const port = portOf(service, this.#wanted)
    const scheme = schemeOf(this.#wanted, port)
    // A pin keeps requests from the new pods, and not checks.
    const selector = stableSelectorOf(service)
    if (Object.keys(selector).length === 0) return [{ resource: 'services', namespace, name, port: port.port, scheme }]

    const workloads = targets.workloads.filter(({ metadata }) => metadata.namespace === namespace)
    const pods = await this.#pods(new PodFinder(cluster, targets.watched), selector, workloads, alias !== undefined)
    const endpoints = pods.flatMap((pod): Endpoint[] => {
      const number = targetPortOf(pod, port)
      return number ? [{ resource: 'pods', namespace, name: pod.metadata.name, port: number, scheme }] : []
    })
    if (endpoints.length > 0) return endpoints
    throw new CheckFault(`No pod of Service/${name} has a port named ${port.targetPort}, which is its targetPort.`)
  }

  /** The Service itself, for an account that may not reach its pods. Any pod may answer, so never for the release's own. */
  insteadOfPods(error: unknown, targets: CheckTargets, isAnyPodEnough: boolean): Endpoint | undefined {
    const { namespace, name, port } = this.#wanted
    const mayBeOwn = targets.workloads.some(({ metadata }) => metadata.namespace === namespace)
    if (!(error instanceof MissingPermission) || port === undefined || (mayBeOwn && !isAnyPodEnough)) return undefined
    const scheme = schemeOf(this.#wanted, typeof port === 'number' ? { port } : { name: port })
    return { resource: 'services', namespace, name, port, scheme }
  }

  async #pods(finder: PodFinder, selector: Labels, workloads: KubeObject[], isCanary: boolean): Promise<Pod[]> {
    const { namespace, name } = this.#wanted
    const selected = await finder.matching(namespace, selector)
    const own = workloads.filter((workload) => mayOwn(workload, selector, selected))
    const isOurs = isCanary || own.length > 0
    const current = isOurs ? (await Promise.all(own.map((one) => finder.newAmong(selected, one)))).flat() : selected
    const isAnyHeld = own.some(isHeld)
    const isWanted = (pod: Pod): boolean =>
      (isAnyHeld && hasStarted(pod)) || (isOurs && this.#asked.has(pod.metadata.uid))
    // A new pod that hangs soon stops being ready, which must not take it out of the check.
    const pods = current.filter((pod) => isServing(pod) || (isWanted(pod) && !isLeaving(pod) && !isOver(pod)))
    for (const { metadata } of pods) this.#asked.add(metadata.uid)
    if (pods.length > 0) return pods.sort((a, b) => a.metadata.name.localeCompare(b.metadata.name))
    const text = `Service/${name} has no ready pod${isOurs ? ' of the new version' : ''} to check.`
    // Such a pod may have been evicted. Whether its successor starts is judged apart.
    throw isAnyHeld ? new NoVerdict(text) : new CheckFault(text)
  }
}
