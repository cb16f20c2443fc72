import { deferredIn } from '../../manifest/deferred.ts'
import { listAt, textAt } from '../../model/field-path.ts'
import { problemAt, type Problem } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import { listSome } from '../../model/wording.ts'
import { describeClaim, routeClaimsOf } from '../../wiring/rules/route-claims.ts'
import { dependsOnPullRequest, type PullRequestMarks } from './own-address.ts'

/** A Gateway that the preview brings along carries nobody else's requests. */
function hasOwnGateway({ object, id }: Resource, resources: Resource[]): boolean {
  const parents = listAt(object, 'spec', 'parentRefs')
  const isOwn = (parent: unknown): boolean =>
    (textAt(parent, 'namespace') ?? id.namespace) === id.namespace &&
    resources.some((one) => one.id.kind === 'Gateway' && one.id.name === textAt(parent, 'name'))
  return parents.length > 0 && parents.every(isOwn)
}

/** The rules that would give a preview the requests that are meant for production, or for another preview. */
export function fixedRoutes(resources: Resource[], marks: PullRequestMarks): Problem[] {
  const isOwn = (text: string): boolean => deferredIn(text).length > 0 || dependsOnPullRequest(text, marks)
  return resources.flatMap((resource) => {
    if (resource.directives.mode === 'external' || hasOwnGateway(resource, resources)) return []
    const fixed = routeClaimsOf(resource.object).filter(
      ({ host, path, conditions }) => ![host, path, ...conditions].some(isOwn)
    )
    if (!fixed[0]) return []
    const message =
      `${resource.id.kind}/${resource.declaredName} serves ${listSome([...new Set(fixed.map(describeClaim))])} for every pull request, ` +
      'so a preview would answer requests that are not meant for it. Put ${release.pr} into its host, as in pr-${release.pr}.example.com.'
    return problemAt(resource.origin, message, fixed[0].field)
  })
}
