import type { V1ServicePort } from '@kubernetes/client-node'
import type { ResourceChange } from '../../changes/change.ts'
import { restartsPods } from '../../changes/results.ts'
import { textAt, valueAt } from '../../model/field-path.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { isSubset, type KubeObject, type Labels, type Raw } from '../../model/object.ts'
import { isScaledToZero, templateOf } from '../../model/pod-spec.ts'
import { problemAt, refuseIfAny, type Problem } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import { backendsOf, isRoute, type Backend } from '../../wiring/rules/links.ts'
import type { Service } from '../../workloads/selectors.ts'
import type { Participant } from './rollout.ts'
import { servicesBehind, stableTrafficOf } from './traffic.ts'

export const servicesOf = (participants: Participant[]): Resource[] =>
  [...new Set(participants.flatMap(({ services }) => services))].map(({ resource }) => resource)

export const routesOf = (participants: Participant[]): Resource[] =>
  [...new Set(participants.flatMap(({ routes }) => routes))].map(({ resource }) => resource)

const selectorOfLive = (service: KubeObject): Labels => (stableTrafficOf(service) ?? {}) as Labels

const selects = (selector: Labels, labels: Labels): boolean =>
  Object.keys(selector).length > 0 && isSubset(selector, labels)

const replicasOf = (object: KubeObject | undefined): number => Number(valueAt(object, 'spec', 'replicas') ?? 1)

/** As few labels as will do, since NetworkPolicies and monitors select by them too. */
function labelsToHide(selectors: Labels[], labels: Labels): Labels {
  const hidden: Labels = {}
  for (let open = selectors.filter((selector) => selects(selector, labels)); open.length > 0;) {
    const uses = (key: string): number => open.filter((selector) => key in selector).length
    const [key = ''] = open
      .flatMap((selector) => Object.keys(selector))
      .sort((a, b) => uses(b) - uses(a) || a.localeCompare(b))
    hidden[key] = labels[key] ?? ''
    open = open.filter((selector) => !(key in selector))
  }
  return hidden
}

/** The Service stays as it is until promotion, so as it is, it must lead to the new pods too. */
function whyNotShared(service: ResourceChange, labels: Labels, backends: Backend[]): string | undefined {
  const { name, namespace } = service.resource.id
  const portsOf = (object: KubeObject | undefined): Raw<V1ServicePort>[] => (object as Service).spec?.ports ?? []
  const wanted = new Map(portsOf(service.body).map(({ port, targetPort = port }) => [port, targetPort]))
  const { kept = [], dropped = [] } = Object.groupBy(portsOf(service.live), ({ port }) =>
    wanted.has(port) ? 'kept' : 'dropped'
  )
  const isUsed = (port: Raw<V1ServicePort>): boolean =>
    backends.some(
      (one) => one.name === name && one.namespace === namespace && [port.port, port.name].includes(one.port)
    )
  if (!selects(selectorOfLive(service.live as KubeObject), labels)) return 'selector'
  if (kept.some(({ port, targetPort = port }) => wanted.get(port) !== targetPort)) return 'targetPort'
  return dropped.some((port) => kept.length === 0 || isUsed(port)) ? 'ports' : undefined
}

/** Whether two versions of it may run at once, and there is a running one to protect. */
function mayTakePart(change: ResourceChange): boolean {
  const { resource, live, action, body, isProvisional, isAutoscaled } = change
  if (!isKind(resource.id, Kind.deployment) || resource.stage !== 'main' || !live) return false
  const isChanged =
    (action === 'apply' && restartsPods(change)) || (isProvisional && (action === 'apply' || action === 'none'))
  const runsAlone = textAt(body, 'spec', 'strategy', 'type') === 'Recreate' || valueAt(body, 'spec', 'paused') === true
  return (
    isChanged &&
    !runsAlone &&
    resource.directives.mode === 'owned' &&
    !isScaledToZero(live) &&
    (isAutoscaled || !isScaledToZero(body))
  )
}

export const rolloutNamespaces = (changes: ResourceChange[]): string[] =>
  changes.filter(mayTakePart).map(({ resource }) => resource.id.namespace)

/** `otherServices` are all those in the cluster, as far as they can be listed. */
export function findParticipants(changes: ResourceChange[], otherServices: KubeObject[]): Participant[] {
  const problems: Problem[] = []
  const backends = changes.flatMap(({ live }) => (live && isRoute(live) ? backendsOf(live) : []))
  const participants = changes.filter(mayTakePart).flatMap((change): Participant[] => {
    const { resource, live, body, isAutoscaled } = change
    const near = (kind: string): ResourceChange[] =>
      changes.filter((one) => isKind(one.resource.id, kind) && one.resource.id.namespace === resource.id.namespace)
    const isOurs = (one: ResourceChange): boolean => one.live !== undefined && one.resource.directives.mode === 'owned'
    const { labels } = templateOf(body)
    const services = near(Kind.service).filter(
      (one) => isOurs(one) && selects(selectorOfLive(one.live as KubeObject), templateOf(live as KubeObject).labels)
    )
    if (services.length === 0) return []
    for (const service of services) {
      const field = whyNotShared(service, labels, backends)
      const message = `Service/${service.resource.id.name} cannot route to both versions of Deployment/${resource.id.name}, because its ${field} would have to differ. Deploy this change with strategy: rolling.`
      if (field) problems.push(problemAt(service.resource.origin, message))
    }
    const names = services.map((one) => one.resource.id.name)
    const routes = near(Kind.httpRoute).filter(
      (one) => isOurs(one) && servicesBehind(one.live as KubeObject).some((name) => names.includes(name))
    )
    const all = [
      ...near(Kind.service).flatMap((one) => [one.live ?? [], one.body].flat()),
      ...otherServices.filter(({ metadata }) => metadata.namespace === resource.id.namespace)
    ]
    return [
      {
        change,
        services,
        routes,
        hidden: labelsToHide(all.map(selectorOfLive), labels),
        stablePods: replicasOf(live),
        fullSize: replicasOf(isAutoscaled ? live : body)
      }
    ]
  })
  refuseIfAny(problems)
  return participants
}
