import { orElse } from '../../model/collections.ts'
import { listAt, textAt, valueAt, type FieldPath } from '../../model/field-path.ts'
import { groupOf, type KindId } from '../../model/identity.ts'
import { toJson } from '../../model/json.ts'
import { isKind, isService, Kind } from '../../model/kinds.ts'
import { namespaceOf, type KubeObject, type Labels } from '../../model/object.ts'
import { makesPods, templateOf, type Container } from '../../model/pod-spec.ts'
import { selectorOf, type Service } from '../../workloads/selectors.ts'

// What Services, routes and pod templates say about the way from a user to a pod.

/** Where a route sends some of its requests. */
export interface Backend {
  namespace: string
  name: string
  port?: number | string
  /** The requests that go there, as hosts and paths. They outlive a change of backend, and a route's renaming. */
  requests: string[]
  path: FieldPath
}

export const isRoute = (id: KindId): boolean =>
  isKind(id, Kind.ingress) || (groupOf(id) === 'gateway.networking.k8s.io' && id.kind.endsWith('Route'))

/** Each port as `name/protocol` and as `number/protocol`. */
export function portsOf(containers: Container[]): string[] {
  return containers
    .flatMap((container) => listAt(container, 'ports') as NonNullable<Container['ports']>)
    .flatMap(({ name, containerPort, protocol = 'TCP' }) =>
      [name ?? [], containerPort].flat().map((port) => `${port}/${protocol}`)
    )
}

function ingressBackends(ingress: KubeObject): Backend[] {
  // ingress-nginx answers these itself, and wants a backend only for form's sake.
  if (Object.keys(ingress.metadata.annotations ?? {}).some((key) => /\/(permanent|temporal)-redirect$/.test(key)))
    return []
  const at = (request: string, ...path: FieldPath): Backend[] => {
    const service = valueAt(ingress, ...path, 'service')
    const name = textAt(service, 'name')
    const port = (textAt(service, 'port', 'name') || valueAt(service, 'port', 'number')) as Backend['port']
    // AWS's controller looks up a backend with this port in an annotation.
    if (!name || port === 'use-annotation') return []
    return [{ namespace: namespaceOf(ingress), name, port, requests: [request], path: [...path, 'service'] }]
  }
  return [
    ...at('default', 'spec', 'defaultBackend'),
    ...listAt(ingress, 'spec', 'rules').flatMap((rule, index) =>
      listAt(rule, 'http', 'paths').flatMap((entry, inner) => {
        const request = `${textAt(rule, 'host') ?? '*'}${textAt(entry, 'path') ?? '/'}`
        return at(request, 'spec', 'rules', index, 'http', 'paths', inner, 'backend')
      })
    )
  ]
}

function gatewayBackends(route: KubeObject): Backend[] {
  const hosts = orElse(listAt(route, 'spec', 'hostnames'), '*')
  return listAt(route, 'spec', 'rules').flatMap((rule, index) => {
    const paths = orElse(listAt(rule, 'matches'), {}).map((match) => textAt(match, 'path', 'value') ?? '/')
    const requests = hosts.flatMap((host) => paths.map((path) => `${String(host)}${path}`))
    return listAt(rule, 'backendRefs').flatMap((backend, inner) => {
      const name = textAt(backend, 'name')
      const isOfService = !textAt(backend, 'group') && (textAt(backend, 'kind') ?? 'Service') === 'Service'
      if (!name || !isOfService || valueAt(backend, 'weight') === 0) return []
      const namespace = textAt(backend, 'namespace') ?? namespaceOf(route)
      const port = valueAt(backend, 'port') as Backend['port']
      return { namespace, name, port, requests, path: ['spec', 'rules', index, 'backendRefs', inner] }
    })
  })
}

export function backendsOf(route: KubeObject): Backend[] {
  const backends = isKind(route, Kind.ingress) ? ingressBackends(route) : gatewayBackends(route)
  // No Service can have a name such as Traefik's api@internal.
  return backends.filter(({ name }) => !name.includes('@'))
}

/** All that the wiring depends on in one object, for comparing. Empty where it plays no part. */
export function linksOf(object: KubeObject | undefined): string {
  if (!object) return ''
  const sorted = (labels: Labels = {}): unknown => Object.entries(labels).sort()
  if (isService(object)) {
    const service = object as Service
    const ports = (service.spec?.ports ?? []).map(({ name, port, targetPort, protocol = 'TCP' }) => [
      name ?? '',
      port,
      targetPort || port,
      protocol
    ])
    return toJson([sorted(selectorOf(service)), ports, service.spec?.type === 'ExternalName'])
  }
  if (isRoute(object)) return toJson(backendsOf(object))
  if (!makesPods(object)) return ''
  const { labels, containers } = templateOf(object)
  return isKind(object, Kind.job, Kind.cronJob) ? '' : toJson([sorted(labels), portsOf(containers)])
}

export const httpRouteKind: KindId = { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'HTTPRoute' }
