import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { uniqueBy } from '../model/collections.ts'
import { displayName, groupKind, idOf, keyOf, keyOfObject, type ReleaseId } from '../model/identity.ts'
import { isLeaving } from '../model/object.ts'
import { isOwnedBy } from '../model/ownership.ts'
import { problemAt, type Problem } from '../model/problem.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { httpRouteKind } from './rules/links.ts'
import { describeClaim, routeClaimsOf } from './rules/route-claims.ts'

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
  const ids = claiming.map(({ resource }) => resource.id)
  const namespaces = ids.map(({ namespace }) => namespace)
  const kinds = uniqueBy([knownTypes.ingress, httpRouteKind, ...ids], groupKind)
  const routes = (await Promise.all(kinds.map((kind) => state.everywhere(kind, namespaces)))).flat()
  const others = routes.filter((one) => !isOwnedBy(one, release) && !declared.has(keyOfObject(one)) && !isLeaving(one))
  const servers = new Map(
    others.flatMap((one) => routeClaimsOf(one).map((claim) => [describeClaim(claim), one] as const))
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
