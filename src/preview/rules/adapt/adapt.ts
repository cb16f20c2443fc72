import { kindAndName } from '../../../model/identity.ts'
import { toJson } from '../../../model/json.ts'
import type { KubeObject } from '../../../model/object.ts'
import type { Manifest } from '../../../model/resource.ts'
import { count, listSome } from '../../../model/wording.ts'
import type { Adaptation, Edit, PreviewFacts } from './adaptation.ts'
import * as addresses from './addresses.ts'
import { hostRewriter, hostsOf, noDefaultBackends, ownHosts } from './hosts.ts'
import * as leftOut from './left-out.ts'
import * as mesh from './mesh.ts'
import * as namespace from './namespace.ts'
import { moveSearchDomains, moveServiceNames, serviceNameRewriter } from './service-names.ts'
import * as size from './size.ts'
import * as volumes from './volumes.ts'

const forDomain: Adaptation[] = [ownHosts, noDefaultBackends]

/** In order. Hosts come before addresses, so that a DNS name which has become the preview's own is kept. */
export const adaptations: Adaptation[] = [
  leftOut.noClusterObjects,
  leftOut.noAutoscalers,
  leftOut.noAlerts,
  leftOut.noOutsideEntries,
  leftOut.noWaitForLeftOut,
  ...forDomain,
  namespace.moveSubjects,
  namespace.moveNamespaceSelectors,
  namespace.moveReferences,
  namespace.keepGateways,
  namespace.moveObjects,
  moveServiceNames,
  moveSearchDomains,
  mesh.privateMeshRoutes,
  mesh.privateMeshSettings,
  size.oneReplica,
  size.yieldingBudgets,
  size.suspendedCronJobs,
  size.defaultPriority,
  addresses.noLoadBalancers,
  addresses.noFixedNodePorts,
  addresses.noFixedAddresses,
  addresses.noLoadBalancerGroups,
  addresses.noFixedDnsNames,
  addresses.noHostPorts,
  addresses.noReplication,
  volumes.provisionedClaims,
  volumes.newVolumes,
  volumes.emptyVolumes,
  volumes.nothingKept
]

/** Undefined where it is left out, and the very object where nothing changes. */
export function edited(object: KubeObject, edit: Edit): KubeObject | undefined {
  const copy = structuredClone(object)
  if (edit(copy) === 'leave out') return undefined
  return toJson(copy) === toJson(object) ? object : copy
}

export interface Adapted {
  manifests: Manifest[]
  leftOut: Manifest[]
  /** The namespace that the objects were moved from. */
  source?: string
  /** One line for each kind of change. */
  changes: string[]
  /** Gives an address in any other text, such as a check's, the change that it got in the manifests. */
  rewrite: (text: string) => string
}

/** Without `adaptsAll`, only the hosts change. */
export function adaptManifests(
  given: Manifest[],
  known: Omit<PreviewFacts, 'objects' | 'source'>,
  adaptsAll: boolean
): Adapted {
  const facts: PreviewFacts = { ...known, objects: given.map(({ object }) => object) }
  if (adaptsAll) facts.source = namespace.sourceNamespace(facts)
  const hosts = hostsOf(facts)
  const rewriters = [hostRewriter(hosts), serviceNameRewriter(facts), namespace.qualifiedNameRewriter(facts)]
  const rewrite = (text: string): string => rewriters.reduce((result, one) => one(result), text)
  const adapted: Adapted = { manifests: given, leftOut: [], source: facts.source, changes: [], rewrite }

  const describe = (rule: Adaptation, names: string[]): string => {
    if (rule === namespace.moveObjects) return `${count(names.length, 'object')} of ${facts.source}`
    const renamed = [...hosts.served].map(([old, host]) => `${old === '*' ? 'any host' : old} → ${host}`)
    return rule === ownHosts ? `${listSome(renamed, 10)}, in ${listSome(names, 10)}` : listSome(names, 10)
  }
  for (const rule of adaptsAll ? adaptations : forDomain) {
    if (rule === ownHosts && !facts.domain) continue
    const edit = rule.prepare(facts)
    const names: string[] = []
    adapted.manifests = adapted.manifests.flatMap((manifest) => {
      const object = edited(manifest.object, edit)
      if (object !== manifest.object) names.push(kindAndName(manifest.object))
      if (!object) adapted.leftOut.push(manifest)
      return object ? { ...manifest, object } : []
    })
    if (names.length > 0) adapted.changes.push(`${rule.summary}: ${describe(rule, names)}.`)
  }
  return adapted
}
