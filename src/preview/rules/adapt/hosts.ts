import { listAt, mapStrings, textAt } from '../../../model/field-path.ts'
import { isKind, Kind } from '../../../model/kinds.ts'
import { isFields, type Fields, type KubeObject } from '../../../model/object.ts'
import { isRoute } from '../../../wiring/rules/links.ts'
import { sharedClaimsOf } from '../fixed-routes.ts'
import { fieldsAt, remove, type Adaptation, type PreviewFacts } from './adaptation.ts'
import { covers, isPublic, previewHosts, servedHosts, tlsHostsOf, tlsListsOf } from './host-names.ts'
import { mapSettings } from './settings-text.ts'
import { nameEnd, nameStart } from './name-patterns.ts'

interface Hosts {
  /** By the environment's host. `*` stands for the routes that name none. */
  served: Map<string, string>
  /** Also those that only a certificate names. */
  all: Map<string, string>
}

export function hostsOf(facts: PreviewFacts): Hosts {
  const { objects, domain, pullRequest, release } = facts
  if (!domain) return { served: new Map(), all: new Map() }
  const served = servedHosts(facts)
  const certified = objects
    .flatMap(tlsHostsOf)
    .filter((host) => isPublic(host, facts) && !served.some((one) => covers(host, one)))
  const all = previewHosts([...new Set([...served, ...certified])], pullRequest, domain)
  const hosts = { served: new Map([...all].filter(([host]) => served.includes(host))), all }
  if (objects.flatMap((one) => sharedClaimsOf(one, objects)).some(({ host }) => host === '*'))
    for (const map of Object.values(hosts)) map.set('*', `${release.name}.${domain}`)
  return hosts
}

/** A host also counts with escaped dots, and as a cookie's domain; not as the end of a longer one, or of a mail address. */
export function hostRewriter({ served }: Hosts): (text: string) => string {
  // A name such as `localhost` means something else in a variable.
  const hosts = [...served.keys()].filter((host) => host.includes('.'))
  if (hosts.length === 0) return (text) => text
  const choices = hosts.map((host) => host.split('.').map(RegExp.escape).join('\\\\?\\.')).join('|')
  const notInside = '(?<![\\w*-]\\\\?\\.)(?<!(?:^|[^\\w.+:/%-]|mailto:)[\\w.+-]{1,64}@)'
  const pattern = new RegExp(`${nameStart}${notInside}(?:${choices})${nameEnd}`, 'gi')
  return (text) =>
    text.replace(pattern, (found) => {
      const host = served.get(found.replaceAll('\\', '').toLowerCase()) ?? found
      return found.includes('\\.') ? host.replaceAll('.', '\\.') : host
    })
}

/** A wildcard gives way to the hosts that it covered: one for the whole domain would serve other previews too. */
function renameTlsHosts(object: KubeObject, { served, all }: Hosts, domain: string): void {
  const rename = (given: unknown): unknown[] => {
    // Istio may put a namespace before the host.
    const [, scope = '', host = ''] = /^(.*\/)?(.*)$/.exec(String(given).toLowerCase()) ?? []
    const renamed = [...served].flatMap(([old, name]) => (covers(host, old) ? name : []))
    const names = renamed.length > 0 ? renamed : [all.get(host) ?? []].flat()
    return names.length > 0 ? names.map((name) => scope + name) : [given]
  }
  for (const { holder, key } of tlsListsOf(object)) {
    const names = [...new Set([holder[key]].flat().flatMap(rename))]
    const isWildcardListener = key === 'hostname' && String(holder[key]).startsWith('*')
    holder[key] = Array.isArray(holder[key]) ? names : isWildcardListener ? `*.${domain}` : names[0]
  }
}

/** Rules that name no host, and hosts without a dot, which `hostRewriter` passes over. */
function renameRouteHosts(object: KubeObject, { served }: Hosts, objects: KubeObject[]): void {
  const spec = fieldsAt(object, 'spec')
  const claims = sharedClaimsOf(object, objects)
  if (!spec || claims.length === 0) return
  const rename = (host: unknown): unknown =>
    served.get(typeof host === 'string' && host ? host.toLowerCase() : '*') ?? host
  if (isKind(object, Kind.ingress)) {
    if (listAt(spec, 'rules').length === 0) spec.rules = [{}]
    for (const rule of listAt(spec, 'rules').filter(isFields)) rule.host = rename(rule.host)
  } else if (isRoute(object) && /^(HTTP|GRPC|TLS)Route$/.test(object.kind))
    spec.hostnames = [...new Set(claims.map(({ host }) => host))].map(rename)
  else if (object.kind === 'VirtualService') spec.hosts = mapStrings(spec.hosts, rename)
  else if (object.kind === 'IngressRoute')
    for (const rule of listAt(spec, 'routes').filter(isFields))
      if (typeof rule.match === 'string' && !/\bHost\w*\(/.test(rule.match))
        rule.match = `Host(\`${served.get('*')}\`) && (${rule.match})`
}

export const ownHosts: Adaptation = {
  summary: "Hosts are the preview's own",
  prepare(facts) {
    const hosts = hostsOf(facts)
    const rewrite = hostRewriter(hosts)
    return (object) => {
      renameRouteHosts(object, hosts, facts.objects)
      renameTlsHosts(object, hosts, facts.domain ?? '')
      Object.assign(object, mapSettings(object, rewrite))
    }
  }
}

/** Some controllers send a default backend every request that no rule in the cluster matches. */
export const noDefaultBackends: Adaptation = {
  summary: "A default backend serves only the preview's hosts",
  prepare: () => (object) => {
    const spec = isKind(object, Kind.ingress) ? fieldsAt(object, 'spec') : undefined
    const rules = listAt(spec, 'rules').filter(isFields)
    if (!spec?.defaultBackend || rules.length === 0) return
    const isRoot = (path: unknown): boolean =>
      /^\/?\*?$/.test(textAt(path, 'path') ?? '') && textAt(path, 'pathType') !== 'Exact'
    const fallback: Fields = { path: '/', pathType: 'Prefix', backend: spec.defaultBackend }
    for (const rule of rules) {
      const ofHost = rules.filter(({ host }) => host === rule.host).flatMap((one) => listAt(one, 'http', 'paths'))
      if (!ofHost.some(isRoot)) rule.http = { paths: [...listAt(rule, 'http', 'paths'), fallback] }
    }
    remove(spec, 'defaultBackend')
  }
}
