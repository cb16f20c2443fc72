import { remembered } from '../../model/collections.ts'
import { valueAt, type FieldPath } from '../../model/field-path.ts'
import { isKind, isService, Kind } from '../../model/kinds.ts'
import { namespaceOf, type KubeObject, type Labels } from '../../model/object.ts'
import { makesPods, templateOf } from '../../model/pod-spec.ts'
import { listSome } from '../../model/wording.ts'
import { selectorOf, type Service } from '../../workloads/selectors.ts'
import { portsOf, type Backend } from './links.ts'

export type ServicePort = NonNullable<NonNullable<Service['spec']>['ports']>[number]

/** Pods that look alike to a Service. */
export interface PodGroup {
  /** A workload, or a pod from outside the release. */
  source: KubeObject
  labels: Labels
  ports: string[]
}

export interface BrokenLink {
  type: 'selector' | 'target-port' | 'service' | 'port'
  /** Continues a sentence that starts with the Service's name. */
  text: string
  path: FieldPath
}

export const formatLabels = (labels: Labels): string =>
  Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(', ')

export const isJob = ({ source }: PodGroup): boolean => isKind(source, Kind.job, Kind.cronJob)

/**
 * The pods of a template. Labels and sidecars that its live pods have and none of `versions` declares come from
 * a webhook or from the application itself, as a database's `role=primary` does, so the next pods will have them too.
 */
export function groupsOf(source: KubeObject, versions: KubeObject[], livePods: KubeObject[]): PodGroup[] {
  const { labels, containers } = templateOf(source)
  const templates = versions.map(templateOf)
  const declaredNames = templates.flatMap((template) => template.containers.map(({ name }) => name))
  const additions = livePods.map(templateOf).map((pod) => ({
    labels: Object.entries(pod.labels).filter(([key]) => !templates.some((template) => key in template.labels)),
    containers: pod.containers.filter(({ name }) => !declaredNames.includes(name))
  }))
  return [{ labels: [], containers: [] }, ...additions].map((added) => ({
    source,
    labels: { ...Object.fromEntries(added.labels), ...labels },
    ports: portsOf([...containers, ...added.containers])
  }))
}

/** Pods get these without their template saying so. */
const controllerLabels = /(job-name|pod-name|pod-index)$/

function hasLabel({ source, labels }: PodGroup, key: string, value: string): boolean {
  if (labels[key] === value) return true
  if (isKind(source, Kind.job))
    return /^(batch\.kubernetes\.io\/)?job-name$/.test(key) && value === source.metadata.name
  if (!isKind(source, Kind.statefulSet)) return false
  const isOwnName = key === 'statefulset.kubernetes.io/pod-name' && value.replace(/-\d+$/, '') === source.metadata.name
  return isOwnName || key === 'apps.kubernetes.io/pod-index'
}

/** Services and pods at one moment: before the deploy, or after it. */
export class Network {
  readonly #services = new Map<string, Service>()
  readonly #groups: Map<string, PodGroup[]>
  readonly #byLabel = new Map<string, PodGroup[]>()
  readonly #selected = new Map<Service, PodGroup[]>()

  constructor(objects: KubeObject[], groups: PodGroup[]) {
    for (const service of objects.filter(isService))
      this.#services.set(`${namespaceOf(service)}/${service.metadata.name}`, service)
    this.#groups = Map.groupBy(groups, ({ source }) => namespaceOf(source))
    for (const group of groups)
      for (const [key, value] of Object.entries(group.labels))
        remembered(this.#byLabel, `${namespaceOf(group.source)}/${key}=${value}`, () => []).push(group)
  }

  service({ namespace = '', name }: { namespace?: string; name: string }): Service | undefined {
    return this.#services.get(`${namespace}/${name}`)
  }

  selectedBy(service: Service): PodGroup[] {
    const selector = Object.entries(selectorOf(service) ?? {})
    const matches = (group: PodGroup): boolean => selector.every(([key, value]) => hasLabel(group, key, value))
    const namespace = namespaceOf(service)
    const lists = selector.flatMap(([key, value]) =>
      controllerLabels.test(key) ? [] : [this.#byLabel.get(`${namespace}/${key}=${value}`) ?? []]
    )
    const fewest = lists.reduce((a, b) => (a.length < b.length ? a : b), this.#groups.get(namespace) ?? [])
    return remembered(this.#selected, service, () => fewest.filter(matches))
  }

  /** The link from a Service to its pods. A Job's pods soon end, so they cannot stand in for pods that served. */
  linkToPods(service: Service, port: ServicePort | undefined, countsJobs = false): BrokenLink | undefined {
    const selector = selectorOf(service)
    if (!selector) return undefined
    const groups = this.selectedBy(service).filter((group) => countsJobs || !isJob(group))
    if (groups.length === 0)
      return {
        type: 'selector',
        text: `selects ${formatLabels(selector)}, which matches no pod`,
        path: ['spec', 'selector']
      }
    if (typeof port?.targetPort !== 'string' || port.targetPort === '' || this.isDeclared(service, port))
      return undefined
    const names = groups
      .flatMap(({ ports }) => ports.map((one) => one.replace('/TCP', '')))
      .filter((one) => !/^\d+(\/|$)/.test(one))
    const known = names.length > 0 ? `they have ${listSome([...new Set(names)])}` : 'they name no port'
    return {
      type: 'target-port',
      text: `sends port ${port.port} to the targetPort "${port.targetPort}", which no container of its pods has (${known})`,
      path: ['spec', 'ports', service.spec?.ports?.indexOf(port) ?? 0, 'targetPort']
    }
  }

  isDeclared(service: Service, { port, targetPort, protocol = 'TCP' }: ServicePort): boolean {
    return this.selectedBy(service).some(({ ports }) => ports.includes(`${targetPort || port}/${protocol}`))
  }

  /** The whole way from a route's backend to the pods. */
  linkOf(backend: Backend): BrokenLink | undefined {
    const service = this.service(backend)
    if (!service) return { type: 'service', text: 'does not exist', path: [] }
    const ports = service.spec?.ports ?? []
    const port = ports.find((one) => one.port === backend.port || one.name === backend.port)
    if (port || backend.port === undefined || service.spec?.type === 'ExternalName')
      return this.linkToPods(service, port)
    const known = listSome(ports.map((one) => (one.name ? `${one.port} named ${one.name}` : String(one.port))))
    return { type: 'port', text: `has no port ${backend.port} (it has ${known || 'none'})`, path: [] }
  }
}

/** Whether it had pods to serve anyone with. */
export const runsPods = (object: KubeObject): boolean => makesPods(object) && valueAt(object, 'spec', 'replicas') !== 0
