import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import {
  displayName,
  groupKind,
  idOf,
  keyOf,
  keyOfObject,
  type KindId,
  type ObjectId,
  type ReleaseId
} from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { isOwnedBy } from '../model/ownership.ts'
import { problemAt, type Problem } from '../model/problem.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { describeClaim, routeClaimsOf } from './rules/route-claims.ts'

const commonRoutes: KindId[] = [knownTypes.ingress, { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'HTTPRoute' }]

/** In the whole cluster, or else in the namespaces at hand. */
async function liveRoutes(state: LiveState, ids: ObjectId[]): Promise<KubeObject[]> {
  const kinds = new Map([...commonRoutes, ...ids].map((kind) => [groupKind(kind), kind]))
  const namespaces = [...new Set(ids.map(({ namespace }) => namespace))]
  const lists = [...kinds.values()].map(async (kind) => {
    const type = await state.discovery.anyVersion(kind).catch(ignoring(403))
    if (!type) return []
    const everywhere = await state.all({ type, namespace: '' })
    return everywhere ?? (await Promise.all(namespaces.map((namespace) => state.all({ type, namespace })))).flat()
  })
  return (await Promise.all(lists)).flat().filter((route) => route !== undefined)
}

/** The hosts and paths that this run starts to claim, and that a route outside the release serves. */
export async function contestedRoutes(release: ReleaseId, state: LiveState, { changes }: Snapshot): Promise<Problem[]> {
  const claiming = changes.flatMap(({ resource, live, body, action }) => {
    const held = live ? routeClaimsOf(live).map(describeClaim) : []
    const isWritten = action === 'create' || action === 'apply' || action === 'replace'
    const claims = isWritten ? routeClaimsOf(body).filter((claim) => !held.includes(describeClaim(claim))) : []
    return claims.length > 0 ? { resource, claims } : []
  })
  if (claiming.length === 0) return []
  const declared = new Set(changes.map(({ resource }) => keyOf(resource.id)))
  const routes = await liveRoutes(
    state,
    claiming.map(({ resource }) => resource.id)
  )
  const servers = new Map(
    routes
      .filter(
        (route) => !isOwnedBy(route, release) && !declared.has(keyOfObject(route)) && !route.metadata.deletionTimestamp
      )
      .flatMap((route) => routeClaimsOf(route).map((claim) => [describeClaim(claim), route] as const))
  )
  return claiming.flatMap(({ resource, claims }) =>
    [...Map.groupBy(claims, (claim) => servers.get(describeClaim(claim)))].flatMap(([other, contested]) => {
      if (!other) return []
      const message =
        `${displayName(resource.id, release)} claims ${listSome([...new Set(contested.map(describeClaim))])}, which ` +
        `${displayName(idOf(other), release)} serves already. The gateway may send its requests to either. Give one of them another host or path.`
      return problemAt(resource.origin, message, contested[0]?.field)
    })
  )
}
