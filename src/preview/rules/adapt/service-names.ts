import { mapStrings } from '../../../model/field-path.ts'
import { isService } from '../../../model/kinds.ts'
import { podSpecsOf } from '../../../model/pod-spec.ts'
import { routeClaimsOf } from '../../../wiring/rules/route-claims.ts'
import type { Adaptation, PreviewFacts } from './adaptation.ts'
import { serviceNamePattern } from './name-patterns.ts'
import { movedObjects } from './namespace.ts'
import { mapSettings } from './settings-text.ts'

export function serviceNameRewriter(facts: PreviewFacts): (text: string) => string {
  const { source, release, objects } = facts
  const services = new Set(movedObjects(facts).flatMap((one) => (isService(one) ? one.metadata.name : [])))
  // A namespace may be named like a top-level domain, as in shop.dev.
  const hosts = objects.flatMap(routeClaimsOf).map(({ host }) => host)
  return (text) => {
    if (!source || !text.toLowerCase().includes(`.${source}`)) return text
    return text.replace(serviceNamePattern, (whole, service: string, namespace: string, at: number) => {
      const end = at + whole.length
      const isHost =
        !text.startsWith('.svc', end) && hosts.some((host) => text.endsWith(host, end) && host.endsWith(whole))
      return namespace.toLowerCase() === source && services.has(service.toLowerCase()) && !isHost
        ? `${service}.${release.namespace}`
        : whole
    })
  }
}

/** With the environment's domain among them, a short name could lead to its Service. */
export const moveSearchDomains: Adaptation = {
  summary: "DNS search domains are the preview's",
  prepare:
    ({ source, release }) =>
    (object) => {
      const move = (domain: string): string =>
        source && domain.startsWith(`${source}.svc`) ? release.namespace + domain.slice(source.length) : domain
      for (const spec of podSpecsOf(object)) spec.dnsConfig &&= mapStrings(spec.dnsConfig, move)
    }
}

export const moveServiceNames: Adaptation = {
  summary: "DNS names of the release's own Services lead to the preview's",
  prepare(facts) {
    const rewrite = serviceNameRewriter(facts)
    return (object) => void Object.assign(object, mapSettings(object, rewrite))
  }
}
