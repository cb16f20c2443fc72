import type { KubeObject } from '../../model/object.ts'
import { stableRulesOf } from './traffic.ts'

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
  stableRulesOf(route) as { backendRefs?: BackendRef[] }[]

export function servicesBehind(route: KubeObject): string[] {
  return rulesOf(route).flatMap(({ backendRefs = [] }) =>
    backendRefs.flatMap((backend) => serviceOf(backend, route) ?? [])
  )
}

/** AWS's load balancers refuse more. */
const greatestWeight = 999

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b))

/** Gives each Service's copy `percent` of what the Service gets. Other backends keep their shares. */
export function weightedRules(route: KubeObject, copies: Record<string, string>, percent: number): unknown[] {
  const copyOf = (backend: BackendRef): string | undefined => {
    const name = serviceOf(backend, route)
    return name !== undefined && Object.hasOwn(copies, name) ? copies[name] : undefined
  }
  return rulesOf(route).map((rule) => {
    const backends = rule.backendRefs ?? []
    if (!backends.some(copyOf)) return rule
    const unit = backends.map(({ weight = 1 }) => weight).reduce(commonDivisor) || 1
    const part = (backend: BackendRef, share: number): Required<Pick<BackendRef, 'weight'>> => ({
      ...backend,
      weight: ((backend.weight ?? 1) / unit) * share
    })
    const parts = backends.flatMap((backend) => {
      const name = copyOf(backend)
      return name ? [part(backend, 100 - percent), part({ ...backend, name }, percent)] : [part(backend, 100)]
    })
    const scale = Math.min(1, greatestWeight / Math.max(...parts.map(({ weight }) => weight)))
    const scaled = (weight: number): number => weight && Math.max(1, Math.round(weight * scale))
    return { ...rule, backendRefs: parts.map((one) => ({ ...one, weight: scaled(one.weight) })) }
  })
}
