import type { ResourceChange } from '../../changes/change.ts'
import { referencesIn } from '../../manifest/deferred.ts'
import type { Check } from '../../model/check.ts'
import { keyOf } from '../../model/identity.ts'
import { preHooks } from '../../plan/explicit-edges.ts'
import { toOperation, type Operation } from '../../plan/operation.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { frontsIn, type Surroundings } from './fronts.ts'
import { replacesRunningPods, whyNotHoldable } from './holdable.ts'
import type { Fronts, Gate } from './rollout.ts'

/** One that reads a field of another object may have no value yet when the Deployment's turn comes. */
const mayGate = (check: Check): boolean =>
  check.gate !== false && check.test.type === 'http' && 'service' in check.request && referencesIn(check).length === 0

/** A way back must not wait for a check, and a first install has no users to protect. */
export function gateCandidates({ desired, changes }: Snapshot): ResourceChange[] {
  if (desired.restores || !desired.checks.some(mayGate)) return []
  return changes.filter((one) => replacesRunningPods(one) && one.resource.directives.wait && !whyNotHoldable(one))
}

/** Whether a check asks one of these Services. */
export function asksOneOf({ request }: Check, namespace: string, { services, unpinnable }: Fronts): boolean {
  const names = [...services.map(({ id }) => id), ...unpinnable].map(({ name }) => name)
  return 'service' in request && request.service.namespace === namespace && names.includes(request.service.name)
}

/** The write of a Service that waits for something may come after the pin, and would remove it. */
function withoutLateServices({ changes, graph }: Snapshot, { services, unpinnable }: Fronts): Fronts {
  const isLate = (key: string): boolean =>
    (graph.get(key) ?? []).some(({ on, isExplicit }) => isExplicit && on !== preHooks) &&
    changes.some(({ resource, action }) => resource.key === key && action !== 'none')
  const { late = [], early = [] } = Object.groupBy(services, ({ id }) => (isLate(keyOf(id)) ? 'late' : 'early'))
  const reason = 'its own change waits for another object'
  return { services: early, unpinnable: [...unpinnable, ...late.map(({ id }) => ({ name: id.name, reason }))] }
}

export function findGates(snapshot: Snapshot, around: Surroundings): Gate[] {
  const frontsOf = frontsIn(snapshot, around)
  const gating = snapshot.desired.checks.filter(mayGate)
  return gateCandidates(snapshot).flatMap((change) => {
    const fronts = withoutLateServices(snapshot, frontsOf(change))
    const checks = gating.filter((check) => asksOneOf(check, change.resource.id.namespace, fronts))
    return checks.length > 0 ? { ...fronts, change, checks } : []
  })
}

/** Only what waits until the Deployment is ready waits for its gate. */
export function withGates(operations: Operation[], gates: Gate[]): Operation[] {
  const byKey = new Map(gates.map((gate) => [gate.change.resource.key, gate]))
  return operations.flatMap((one): Operation[] => {
    const gate = 'key' in one ? byKey.get(one.key) : undefined
    if (!gate) return [one]
    const { key } = gate.change.resource
    const { services, unpinnable, checks } = gate
    const id = `gate ${key}`
    if (one.type !== 'apply') return [{ ...one, after: [...one.after, id] }]
    return [
      { ...one, type: 'holdFirstPod', fronts: { services, unpinnable }, checks },
      toOperation(id, { type: 'checkFirstPod', key, services }, [one.id])
    ]
  })
}
