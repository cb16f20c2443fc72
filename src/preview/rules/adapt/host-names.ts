import { listAt, textAt } from '../../../model/field-path.ts'
import { hashOf } from '../../../model/json.ts'
import { isKind, isService, Kind } from '../../../model/kinds.ts'
import { isFields, type Fields, type KubeObject } from '../../../model/object.ts'
import { routeClaimsOf } from '../../../wiring/rules/route-claims.ts'
import { fieldsAt, type PreviewFacts } from './adaptation.ts'
import { hostAnnotation, hostsInList } from './addresses.ts'

// Which hosts the manifests have, and what each is called in a preview.

export const isCertificate = (object: KubeObject): boolean =>
  isKind(
    object,
    'Certificate.cert-manager.io',
    'Certificate.cert.gardener.cloud',
    'ManagedCertificate.networking.gke.io'
  )

/** The lists of hosts that a certificate is asked for or served with. */
export function tlsListsOf(object: KubeObject): { holder: Fields; key: string }[] {
  const spec = fieldsAt(object, 'spec')
  const each = (holders: unknown[], ...keys: string[]): { holder: Fields; key: string }[] =>
    holders.filter(isFields).flatMap((holder) => keys.flatMap((key) => (holder[key] ? { holder, key } : [])))
  if (isKind(object, Kind.ingress)) return each(listAt(spec, 'tls'), 'hosts')
  if (isKind(object, 'Gateway.networking.istio.io')) return each(listAt(spec, 'servers'), 'hosts')
  if (isKind(object, 'Gateway.gateway.networking.k8s.io')) return each(listAt(spec, 'listeners'), 'hostname')
  if (isCertificate(object)) return each([spec], 'dnsNames', 'domains', 'commonName')
  return /^IngressRoute(TCP)?$/.test(object.kind) ? each(listAt(spec, 'tls', 'domains'), 'main', 'sans') : []
}

export const tlsHostsOf = (object: KubeObject): string[] =>
  tlsListsOf(object).flatMap(({ holder, key }) => [holder[key]].flat().map((host) => String(host).toLowerCase()))

const hostName = /^(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*$/

/** Not a Service's name, an IP address or a certificate's title. */
export function isPublic(host: string, { objects, source, release }: PreviewFacts): boolean {
  if (!hostName.test(host) || !host.includes('.') || /\.(svc|cluster\.local|\d+)$/.test(host)) return false
  const labels = host.split('.')
  const isInNamespace = [source, release.namespace].includes(labels.at(-1))
  return !objects.some((one) => isService(one) && one.metadata.name === labels.at(isInNamespace ? -2 : -1))
}

/** Those that requests come for. A VirtualService may also name Services, for requests from inside the mesh. */
export function servedHosts(facts: PreviewFacts): string[] {
  const hosts = facts.objects.flatMap((object) => {
    const annotations = Object.entries(fieldsAt(object, 'metadata', 'annotations') ?? {})
    const routed = routeClaimsOf(object).map(({ host }) => host)
    const isInMeshToo = object.kind === 'VirtualService' && listAt(object, 'spec', 'gateways').includes('mesh')
    return [
      ...routed.filter((host) => !isInMeshToo || isPublic(host, facts)),
      ...listAt(object, 'spec', 'listeners').flatMap((one) => textAt(one, 'hostname')?.match(/^[^*]+$/) ?? []),
      ...annotations.flatMap(([key, list]) => (hostAnnotation.test(key) ? hostsInList(list) : []))
    ]
  })
  const names = hosts.map((host) => host.toLowerCase().replace(/\.$/, ''))
  return [...new Set(names)].filter((host) => hostName.test(host) && !/\.svc(\.|$)/.test(host))
}

export const covers = (wildcard: string, host: string): boolean =>
  wildcard === '*' || (wildcard.startsWith('*.') && host.endsWith(wildcard.slice(1)))

const longestLabel = 63

/** One label below the domain, so that a wildcard certificate covers it. Hosts that begin alike take more of their labels. */
export function previewHosts(hosts: string[], pullRequest: number, domain: string): Map<string, string> {
  const suffix = `pr-${pullRequest}`
  const plain = [...new Set(hosts.map((host) => host.replace(/^\*\./, '')))]
  const startOf = (host: string, labels: number): string => host.split('.').slice(0, labels).join('-')
  const labelOf = (host: string, labels = 1): string => {
    const start = startOf(host, labels)
    const isTaken = plain.some((other) => other !== host && startOf(other, labels) === start)
    if (isTaken && labels < host.split('.').length) return labelOf(host, labels + 1)
    return new RegExp(`(^|-)${suffix}(-|$)`).test(start) ? start : `${start}-${suffix}`
  }
  const labels = plain.map((host) => labelOf(host))
  const nameOf = (host: string): string => {
    const label = labels[plain.indexOf(host)] ?? ''
    if (label.length <= longestLabel && labels.indexOf(label) === labels.lastIndexOf(label)) return `${label}.${domain}`
    const end = `-${hashOf(host).slice(0, 8)}-${suffix}`
    return `${startOf(host, 1).slice(0, longestLabel - end.length)}${end}.${domain}`
  }
  return new Map(hosts.map((host) => [host, host.startsWith('*.') ? `*.${nameOf(host.slice(2))}` : nameOf(host)]))
}
