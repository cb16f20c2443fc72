import { isService } from '../../../model/kinds.ts'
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
    if (!source || !text.includes(`.${source}`)) return text
    return text.replace(serviceNamePattern, (whole, service: string, namespace: string, at: number) => {
      const end = at + whole.length
      const isHost =
        !text.startsWith('.svc', end) && hosts.some((host) => text.endsWith(host, end) && host.endsWith(whole))
      return namespace === source && services.has(service) && !isHost ? `${service}.${release.namespace}` : whole
    })
  }
}

export const moveServiceNames: Adaptation = {
  summary: "DNS names of the release's own Services lead to the preview's",
  prepare(facts) {
    const rewrite = serviceNameRewriter(facts)
    return (object) => void Object.assign(object, mapSettings(object, rewrite))
  }
}
