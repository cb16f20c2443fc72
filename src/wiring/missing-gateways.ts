// A route whose IngressClass or Gateway does not exist is valid, and nothing serves it.
import { objectsToDelete } from '../deletion/rules/deletion.ts'
import { ignoring, isDenied } from '../kube/api-error.ts'
import type { LiveState } from '../kube/live-state.ts'
import { listAt, textAt, type FieldPath } from '../model/field-path.ts'
import { displayName, keyOf, type ObjectId, type ReleaseId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, namespaceOf, type KubeObject } from '../model/object.ts'
import { problemAt, type Findings } from '../model/problem.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { adviceOnBreak } from './rules/broken-links.ts'
import { isRoute } from './rules/links.ts'
import { routeClaimsOf } from './rules/route-claims.ts'

const ingressClass = { apiVersion: 'networking.k8s.io/v1', kind: 'IngressClass', namespace: '' }

const gateway = { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'Gateway' }

/** Empty where the route is left to a default, or to a parent of another kind. */
function gatewaysOf(route: KubeObject): ObjectId[] {
  if (isKind(route, Kind.ingress)) {
    const name = textAt(route, 'spec', 'ingressClassName')
    // Controllers that go by this annotation need no IngressClass.
    return name && !annotationOf(route, 'kubernetes.io/ingress.class') ? [{ ...ingressClass, name }] : []
  }
  const parents = listAt(route, 'spec', 'parentRefs')
  if (parents.some((parent) => (textAt(parent, 'kind') ?? gateway.kind) !== gateway.kind)) return []
  return parents.map((parent) => ({
    ...gateway,
    namespace: textAt(parent, 'namespace') ?? namespaceOf(route),
    name: textAt(parent, 'name') ?? ''
  }))
}

/** What may not be read may well be there. */
async function areAllMissing(state: LiveState, ids: ObjectId[]): Promise<boolean> {
  const exists = async (id: ObjectId): Promise<boolean> => {
    const type = await state.discovery.anyVersion(id).catch(ignoring(403))
    return !type || state.get(type, id).then(Boolean, isDenied)
  }
  return ids.length > 0 && !(await Promise.all(ids.map(exists))).includes(true)
}

/** Refuses where such a route takes the place of one that is served, and otherwise warns. */
export async function missingGateways(
  release: ReleaseId,
  state: LiveState,
  { changes, deletions, removes }: Snapshot
): Promise<Findings> {
  const findings: Findings = { refusals: [], warnings: [] }
  const declared = new Set(changes.map(({ resource }) => keyOf(resource.id)))
  const pruned = removes ? objectsToDelete(deletions) : []
  const routes = changes.filter(
    ({ resource: { id, directives }, action, isProvisional }) =>
      isRoute(id) && directives.wait && !isProvisional && ['create', 'apply', 'replace'].includes(action)
  )
  await Promise.all(
    routes.map(async ({ resource: { id, origin }, body, live }) => {
      const wanted = gatewaysOf(body)
      const isIngress = isKind(id, Kind.ingress)
      const isSame = live && gatewaysOf(live).map(keyOf).join() === wanted.map(keyOf).join()
      if (isSame || wanted.some((one) => declared.has(keyOf(one)))) return
      if (!(await areAllMissing(state, wanted))) return
      const hosts = routeClaimsOf(body).map(({ host }) => host)
      const isPredecessor = (one: KubeObject): boolean =>
        isKind(one, Kind.ingress) &&
        namespaceOf(one) === id.namespace &&
        routeClaimsOf(one).some(({ host }) => hosts.includes(host))
      // A Gateway's new route has a status to wait for, and the one before it is pruned only after that.
      const before = live ?? (isIngress ? pruned.find(isPredecessor) : undefined)
      const isServed = before !== undefined && !(await areAllMissing(state, gatewaysOf(before)))
      const classes = ((isIngress && (await state.allOf(ingressClass, ['']))) || []).map(
        ({ metadata }) => metadata.name
      )
      const names = listSome(wanted.map((one) => displayName(one, release)))
      const known = classes.length > 0 ? ` The cluster has ${listSome(classes)}.` : ''
      const text = `${displayName(id, release)} names ${names}, which does not exist.${known}`
      const path: FieldPath = ['spec', isIngress ? 'ingressClassName' : 'parentRefs']
      if (isServed) findings.refusals.push(problemAt(origin, `${text} ${adviceOnBreak(body)}`, path))
      // In a cluster with no IngressClass at all, the controller does without.
      else if (!isIngress || classes.length > 0)
        findings.warnings.push(problemAt(origin, `${text} No request will get through until that changes.`, path))
    })
  )
  return findings
}
