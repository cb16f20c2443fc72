// In one namespace, selectors know nothing of releases.
import type { ResourceChange } from '../../changes/change.ts'
import { valueAt } from '../../model/field-path.ts'
import { displayName, idOf, kindAndName, type ReleaseId } from '../../model/identity.ts'
import { isKind, isService, Kind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'
import { ownerOf } from '../../model/ownership.ts'
import { makesPods, templateOf } from '../../model/pod-spec.ts'
import { problemAt, type Problem } from '../../model/problem.ts'
import { listSome } from '../../model/wording.ts'
import { scales } from '../../workloads/autoscalers.ts'
import { selectorOf, selectsLabels, selectsPodsOf } from '../../workloads/selectors.ts'
import { pullRequestIn } from './names.ts'

/** What else is in a release's namespace. */
export interface Neighbours {
  services: KubeObject[]
  workloads: KubeObject[]
}

function selects(object: KubeObject, workload: KubeObject): boolean {
  const { labels } = templateOf(workload)
  if (isService(object)) return selectsPodsOf(object, workload)
  if (isKind(object, Kind.networkPolicy)) return selectsLabels(valueAt(object, 'spec', 'podSelector') ?? {}, labels)
  if (isKind(object, Kind.disruptionBudget)) return selectsLabels(valueAt(object, 'spec', 'selector'), labels)
  return valueAt(object, 'spec', 'scaleTargetRef') !== undefined && scales(object, idOf(workload))
}

export const isOfSamePullRequest = (object: KubeObject, release: ReleaseId): boolean =>
  pullRequestIn(release.name) !== undefined && pullRequestIn(ownerOf(object)?.name) === pullRequestIn(release.name)

const advice =
  'Add a label with ${release.name} to the pods and the selectors of both, or deploy into separate namespaces.'

function describe(object: KubeObject): string {
  const owner = ownerOf(object)
  return `${kindAndName(object)}${owner ? ` of release ${owner.name}` : ''}`
}

/** Where others' Services reach the release's pods, or its own selectors reach others' pods. */
export function mixedPods(
  changes: ResourceChange[],
  { services, workloads }: Neighbours,
  release: ReleaseId
): Problem[] {
  const own = changes.filter(({ resource }) => ['owned', 'create-only'].includes(resource.directives.mode))
  const ownWorkloads = own.filter(({ body }) => makesPods(body))
  // One that was made for this release alone takes nobody else's requests.
  const isDedicated = (service: KubeObject): boolean => Object.values(selectorOf(service) ?? {}).includes(release.name)
  const reached = ownWorkloads.flatMap(({ resource, body }) =>
    services
      .filter((service) => selects(service, body) && !isDedicated(service))
      .map((service) => {
        const message = `${describe(service)} selects the pods of ${displayName(resource.id, release)}, and would send them its requests. ${advice}`
        return problemAt(resource.origin, message, ['spec', 'template', 'metadata', 'labels'])
      })
  )
  const reaching = own.flatMap(({ resource, body }) => {
    // A policy takes no request away, and the releases of one pull request are one app.
    const mayReach = (workload: KubeObject): boolean =>
      isKind(body, Kind.networkPolicy) && isOfSamePullRequest(workload, release)
    const others = workloads.filter((workload) => selects(body, workload) && !mayReach(workload))
    // With no pod of its own, a Service is another name for a shared database or the like.
    const isAlias = isService(body) && !ownWorkloads.some((workload) => selects(body, workload.body))
    if (others.length === 0 || isAlias) return []
    const message = `${displayName(resource.id, release)} also selects the pods of ${listSome(others.map(describe))}. ${advice}`
    return problemAt(resource.origin, message, ['spec'])
  })
  return [...reached, ...reaching]
}
