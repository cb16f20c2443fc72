import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import type { UnprovenPort } from '../model/check.ts'
import type { ApiType, ReleaseId } from '../model/identity.ts'
import { isService } from '../model/kinds.ts'
import { namespaceOf, type KubeObject } from '../model/object.ts'
import type { Problem } from '../model/problem.ts'
import { judgeWiring, type Finding } from './rules/broken-links.ts'
import { httpRouteKind, isRoute, linksOf } from './rules/links.ts'
import { changesLinks, withKnownLinks, type ReleaseChange, type Surroundings } from './rules/release-change.ts'

async function readInto(
  lists: Map<string, KubeObject[]>,
  state: LiveState,
  type: ApiType,
  namespaces: string[]
): Promise<void> {
  await Promise.all(
    [...new Set(namespaces)].map(async (namespace) => {
      const items = await state.all({ type, namespace })
      if (items) lists.set(namespace, items)
    })
  )
}

/** Finds the traffic that a deploy would break. It reads the cluster only where the release's own objects leave a doubt. */
export async function checkWiring(
  releaseId: ReleaseId,
  state: LiveState,
  release: ReleaseChange
): Promise<{ broken: Problem[]; warnings: Problem[]; unproven: UnprovenPort[] }> {
  const change = { ...release, objects: release.objects.map(withKnownLinks) }
  const changed = change.objects.filter(changesLinks)
  // Only what exists already can have something from outside the release that depends on it.
  const altered = [...changed.flatMap(({ before }) => before ?? []), ...change.deleted].filter(
    (object) => linksOf(object) && !isRoute(object)
  )
  if (changed.length === 0 && altered.length === 0) return { broken: [], warnings: [], unproven: [] }

  const around: Surroundings = { services: new Map(), pods: new Map(), routes: [] }
  const judge = (): Finding[] => judgeWiring(releaseId, change, around)
  const doubted = (): string[] => judge().map(({ namespace }) => namespace)
  const ofServices = altered.filter(isService).map(namespaceOf)
  const [ingresses = [], httpRoutes] = await Promise.all([
    state.allOf(knownTypes.ingress, ofServices),
    // It can lead to a Service from any other namespace.
    ofServices.length > 0 ? state.everywhere(httpRouteKind, ofServices) : [],
    readInto(around.services, state, knownTypes.service, [...altered.map(namespaceOf), ...doubted()])
  ])
  around.routes = [...ingresses, ...httpRoutes]
  // Without the pods, a Service that has only other people's would seem never to have worked.
  await readInto(around.pods, state, knownTypes.pod, [...ofServices, ...doubted()])

  const findings = judge()
  const problems = (areBroken: boolean): Problem[] =>
    findings.filter(({ isBroken }) => isBroken === areBroken).map(({ problem }) => problem)
  return {
    broken: problems(true),
    warnings: problems(false),
    unproven: findings.flatMap(({ unproven }) => unproven ?? [])
  }
}
