import { listAt, textAt, type FieldPath } from '../../model/field-path.ts'
import type { KubeObject } from '../../model/object.ts'
import { listSome } from '../../model/wording.ts'
import { describeClaim, routeClaimsOf, type RouteClaim } from '../../wiring/rules/route-claims.ts'

/** A Gateway that the preview brings along carries nobody else's requests. */
function hasOwnGateway(route: KubeObject, objects: KubeObject[]): boolean {
  const parents = listAt(route, 'spec', 'parentRefs')
  const { namespace } = route.metadata
  const isOwn = (parent: unknown): boolean =>
    (textAt(parent, 'namespace') ?? namespace) === namespace &&
    objects.some(({ kind, metadata }) => kind === 'Gateway' && metadata.name === textAt(parent, 'name'))
  return parents.length > 0 && parents.every(isOwn)
}

/** What a route may take from others. A host counts even at its own Gateway, since external-dns can publish it. */
export const sharedClaimsOf = (route: KubeObject, objects: KubeObject[]): RouteClaim[] =>
  routeClaimsOf(route).filter(({ host }) => host !== '*' || !hasOwnGateway(route, objects))

/** The rules that would give a preview the requests that are meant for production, or for another preview. */
export function fixedRulesOf(
  route: KubeObject,
  objects: KubeObject[],
  isOwn: (text: string) => boolean
): { text: string; field: FieldPath } | undefined {
  const fixed = sharedClaimsOf(route, objects).filter(
    ({ host, path, conditions }) => ![host, path, ...conditions].some(isOwn)
  )
  const claims = listSome([...new Set(fixed.map(describeClaim))])
  return fixed[0] && { text: `serves ${claims} for every pull request`, field: fixed[0].field }
}
