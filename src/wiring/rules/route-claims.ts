import { orElse } from '../../model/collections.ts'
import { listAt, textAt, valueAt, type FieldPath } from '../../model/field-path.ts'
import { toJson } from '../../model/json.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { isFields, type KubeObject } from '../../model/object.ts'
import { isRoute } from './links.ts'

/** The requests that one rule of a route asks a gateway for. */
export interface RouteClaim {
  /** `*` where it takes every host. */
  host: string
  path: string
  /** The headers and query parameters that a request must have as well. */
  conditions: string[]
  /** Where the host is written, or would be. */
  field: FieldPath
}

const textsAt = (value: unknown, ...path: FieldPath): string[] => listAt(value, ...path).map(String)

function claim(
  host: string | undefined,
  path: string | undefined,
  field: FieldPath,
  conditions: string[] = []
): RouteClaim {
  return { host: host?.toLowerCase() || '*', path: path?.replace(/\/+\*?$/, '') || '/', conditions, field }
}

function ingressClaims(ingress: KubeObject): RouteClaim[] {
  const rules = listAt(ingress, 'spec', 'rules')
  if (rules.length === 0) return [claim('*', '/', ['spec', 'defaultBackend'])]
  return rules.flatMap((rule, index) =>
    orElse(listAt(rule, 'http', 'paths'), {}).map((entry) =>
      claim(textAt(rule, 'host'), textAt(entry, 'path'), ['spec', 'rules', index])
    )
  )
}

function gatewayClaims(route: KubeObject): RouteClaim[] {
  const matches = orElse(listAt(route, 'spec', 'rules'), {}).flatMap((rule) => orElse(listAt(rule, 'matches'), {}))
  return orElse(textsAt(route, 'spec', 'hostnames'), '*').flatMap((host) =>
    matches.map((match) => {
      const conditions = [...listAt(match, 'headers'), ...listAt(match, 'queryParams')].map(
        (one) => `${textAt(one, 'name')}=${textAt(one, 'value')}`
      )
      const path = textAt(match, 'path', 'value') ?? textAt(match, 'method', 'service')?.replace(/^/, '/')
      return claim(host, path, ['spec', 'hostnames'], conditions)
    })
  )
}

function traefikClaims(route: KubeObject): RouteClaim[] {
  return listAt(route, 'spec', 'routes').flatMap((rule, index) => {
    const argumentsOf = (matcher: string): string[] =>
      [...(textAt(rule, 'match') ?? '').matchAll(new RegExp(`\\b${matcher}\\w*\\(([^)]*)\\)`, 'g'))].flatMap(
        ([, list = '']) => list.replace(/[`"\s]/g, '').split(',')
      )
    const conditions = [...argumentsOf('Header'), ...argumentsOf('Query')]
    return orElse(argumentsOf('Host'), '*').flatMap((host) =>
      orElse(argumentsOf('Path'), '/').map((path) => claim(host, path, ['spec', 'routes', index], conditions))
    )
  })
}

function istioClaims(service: KubeObject): RouteClaim[] {
  // Without a gateway, it only steers requests inside the mesh.
  if (textsAt(service, 'spec', 'gateways').every((name) => name === 'mesh')) return []
  const matches = orElse(listAt(service, 'spec', 'http'), {}).flatMap((rule) => orElse(listAt(rule, 'match'), {}))
  return textsAt(service, 'spec', 'hosts').flatMap((host) =>
    matches.map((match) => {
      const path = ['prefix', 'exact', 'regex'].map((type) => textAt(match, 'uri', type)).find(Boolean)
      const conditions = ['headers', 'queryParams'].map((field) => valueAt(match, field)).filter(isFields)
      return claim(host, path, ['spec', 'hosts'], conditions.map(toJson))
    })
  )
}

/** For kinds that claim nothing, or get a host made up for them, when they name none. */
function hostClaims(route: KubeObject, ...field: FieldPath): RouteClaim[] {
  const host = textAt(route, ...field)
  return host ? [claim(host, textAt(route, 'spec', 'path'), field)] : []
}

export function routeClaimsOf(object: KubeObject): RouteClaim[] {
  if (isKind(object, Kind.ingress)) return ingressClaims(object)
  if (isRoute(object)) {
    const isInMesh = listAt(object, 'spec', 'parentRefs').every((parent) => textAt(parent, 'kind') === 'Service')
    return isInMesh ? [] : gatewayClaims(object)
  }
  if (isKind(object, 'IngressRoute.traefik.io', 'IngressRoute.traefik.containo.us')) return traefikClaims(object)
  if (isKind(object, 'IngressRouteTCP.traefik.io', 'IngressRouteTCP.traefik.containo.us'))
    return traefikClaims(object).map((one) => ({
      ...one,
      conditions: ['TCP', ...textsAt(object, 'spec', 'entryPoints')]
    }))
  if (isKind(object, 'VirtualService.networking.istio.io')) return istioClaims(object)
  if (isKind(object, 'Route.route.openshift.io')) return hostClaims(object, 'spec', 'host')
  return isKind(object, 'HTTPProxy.projectcontour.io') ? hostClaims(object, 'spec', 'virtualhost', 'fqdn') : []
}

/** Two claims with the same text compete for the same requests. */
export const describeClaim = ({ host, path, conditions }: RouteClaim): string =>
  `${host}${path}${conditions.length > 0 ? ` with ${conditions.toSorted().join(', ')}` : ''}`

/** Where a deploy replaces one host with another, the old ones. It may be a typo. */
export function replacedHosts(before: KubeObject[], after: KubeObject[]): string[] {
  const hostsOf = (routes: KubeObject[]): Set<string> => new Set(routes.flatMap(routeClaimsOf).map(({ host }) => host))
  const [old, next] = [hostsOf(before), hostsOf(after)]
  return next.has('*') || next.isSubsetOf(old) ? [] : [...old.difference(next)].filter((host) => host !== '*')
}
