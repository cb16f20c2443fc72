import { listAt, textAt, valueAt } from '../../model/field-path.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'

const isConcrete = (host: unknown): host is string => typeof host === 'string' && !host.includes('*')

function balancerHost(object: KubeObject): string | undefined {
  const ingress = valueAt(object, 'status', 'loadBalancer', 'ingress', 0)
  const host = textAt(ingress, 'hostname') ?? textAt(ingress, 'ip')
  return host?.includes(':') ? `[${host}]` : host
}

function ingressAddress(ingress: KubeObject, missingCertificates: string[]): string | undefined {
  const host =
    listAt(ingress, 'spec', 'rules')
      .map((rule) => valueAt(rule, 'host'))
      .find(isConcrete) ?? balancerHost(ingress)
  const isSecured = listAt(ingress, 'spec', 'tls').some((tls) => {
    if (missingCertificates.includes(textAt(tls, 'secretName') ?? '')) return false
    const hosts = listAt(tls, 'hosts')
    return hosts.length === 0 || hosts.includes(host) || hosts.includes(host?.replace(/^[^.]+/, '*'))
  })
  return host && `${isSecured ? 'https' : 'http'}://${host}`
}

function routeAddress(route: KubeObject): string | undefined {
  const host = listAt(route, 'spec', 'hostnames').find(isConcrete)
  // The listener is another object's; only a port or section name tells that it is plain.
  const parents = listAt(route, 'spec', 'parentRefs')
  const isPlain =
    parents.length > 0 &&
    parents.every((parent) => valueAt(parent, 'port') === 80 || textAt(parent, 'sectionName') === 'http')
  return host && `${isPlain ? 'http' : 'https'}://${host}`
}

function serviceAddress(service: KubeObject): string | undefined {
  const host = balancerHost(service)
  const ports = listAt(service, 'spec', 'ports').map((port) => Number(valueAt(port, 'port')))
  if (!host) return undefined
  return ports.includes(443) ? `https://${host}` : `http://${host}${ports.includes(80) ? '' : `:${ports[0]}`}`
}

/** Where people reach the release. */
export function urlOf(objects: KubeObject[], missingCertificates: string[] = []): string | undefined {
  const finders = [
    [Kind.ingress, ingressAddress],
    [Kind.httpRoute, routeAddress],
    [Kind.service, serviceAddress]
  ] as const
  return finders
    .flatMap(([kind, find]) =>
      objects.filter((object) => isKind(object, kind)).map((object) => find(object, missingCertificates))
    )
    .find(Boolean)
}
