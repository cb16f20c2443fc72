import { valueAt } from '../../model/field-path.ts'
import type { KindId } from '../../model/identity.ts'
import { fromJson, hashOf } from '../../model/json.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { annotationOf, isSubset, type KubeObject, type Labels } from '../../model/object.ts'
import { Annotation, prefix } from '../../model/ownership.ts'

// How a Service, a route and a pod are pointed at the new version. Each keeps what it takes to undo that.

/** The label by which a Service, and its copy, select the new version's pods. */
export const canarySelector = (service: string, revision: number): Labels => ({
  [`canary.${prefix}${service}`]: String(revision)
})

/** Services have the shortest names, and a label's value is as short. */
export function copyName(name: string, revision: number): string {
  const suffix = `-canary-${revision}`
  const room = 63 - suffix.length
  return (
    (name.length <= room ? name : `${name.slice(0, room - 9).replace(/[.-]+$/, '')}-${hashOf(name).slice(0, 8)}`) +
    suffix
  )
}

export const isSteered = (object: KubeObject | undefined): boolean =>
  annotationOf(object, Annotation.stableTraffic) !== undefined

export const steeredField = (id: KindId): 'selector' | 'rules' => (isKind(id, Kind.service) ? 'selector' : 'rules')

/** A Service's selector or a route's rules, as they are without a rollout. */
export function stableTrafficOf(object: KubeObject): unknown {
  const kept = annotationOf(object, Annotation.stableTraffic)
  return kept === undefined ? valueAt(object, 'spec', steeredField(object)) : fromJson(kept)
}

interface BackendRef {
  name: string
  group?: string
  kind?: string
  namespace?: string
  weight?: number
}

/** The Service that a backend names, if it is in the route's namespace. Another's may be closed to a copy. */
function serviceOf(
  { name, group = '', kind = 'Service', namespace }: BackendRef,
  route: KubeObject
): string | undefined {
  return group === '' && kind === 'Service' && (namespace ?? route.metadata.namespace) === route.metadata.namespace
    ? name
    : undefined
}

const rulesOf = (route: KubeObject): { backendRefs?: BackendRef[] }[] =>
  (stableTrafficOf(route) ?? []) as { backendRefs?: BackendRef[] }[]

export function servicesBehind(route: KubeObject): string[] {
  return rulesOf(route).flatMap(({ backendRefs = [] }) =>
    backendRefs.flatMap((backend) => serviceOf(backend, route) ?? [])
  )
}

const greatestWeight = 1_000_000

/** Gives each Service's copy `percent` of what the Service gets. Other backends keep their shares. */
export function weightedRules(route: KubeObject, copies: Record<string, string>, percent: number): unknown[] {
  const copyOf = (backend: BackendRef): string | undefined => {
    const name = serviceOf(backend, route)
    return name !== undefined && Object.hasOwn(copies, name) ? copies[name] : undefined
  }
  return rulesOf(route).map((rule) => {
    const backends = rule.backendRefs ?? []
    if (!backends.some(copyOf)) return rule
    const scale = Math.min(1, greatestWeight / (100 * Math.max(...backends.map(({ weight = 1 }) => weight))))
    const part = (backend: BackendRef, share: number): BackendRef => ({
      ...backend,
      weight: Math.round((backend.weight ?? 1) * share * scale)
    })
    const backendRefs = backends.flatMap((backend) => {
      const name = copyOf(backend)
      return name ? [part(backend, 100 - percent), part({ ...backend, name }, percent)] : [part(backend, 100)]
    })
    return { ...rule, backendRefs }
  })
}

export const hideLabels = (labels: Labels): Labels =>
  Object.fromEntries(
    Object.entries(labels).map(([key, value]) => [key, value ? `${value.slice(0, 56)}-canary` : 'canary'])
  )

/** The labels that put a canary's pod behind the stable Services, or take it out. Undefined where it has them. */
export function labelsToSet(pod: KubeObject, serves: boolean): Labels | undefined {
  const hidden = fromJson(annotationOf(pod, Annotation.hiddenLabels) ?? '{}') as Labels
  const wanted = serves ? hidden : hideLabels(hidden)
  return isSubset(wanted, pod.metadata.labels) ? undefined : wanted
}
