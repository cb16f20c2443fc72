import type { ResourceChange } from '../../changes/change.ts'
import { isTask } from '../../changes/rerun-job.ts'
import type { Check } from '../../model/check.ts'
import { keyOf } from '../../model/identity.ts'
import { isService } from '../../model/kinds.ts'
import { allConfigUsesOf } from '../../model/pod-spec.ts'
import { applyOperations, awaitedKeys } from '../../plan/apply-operations.ts'
import { barrier, type Operation } from '../../plan/operation.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { selectsPodsOf } from '../../workloads/selectors.ts'
import { asksOneOf } from './gates.ts'
import type { Participant, Rollout } from './rollout.ts'
import { mayWiden } from './widening.ts'

/** Whether what was written of it before the steps is not yet what its manifest says. */
const isWrittenAgain = ({ configNames }: Rollout, change: ResourceChange): boolean =>
  mayWiden(change) ||
  (!isTask(change.resource) &&
    !change.live &&
    allConfigUsesOf(change.body).some(({ source }) => keyOf(source) in configNames))

/** Whether a check asks a Service whose new version does not run yet. `started` are the participants that do. */
export function isTooEarlyFor(
  check: Check,
  changes: ResourceChange[],
  { early }: Rollout,
  started: Participant[]
): boolean {
  if (!('service' in check.request)) return false
  if (started.some((one) => asksOneOf(check, one.change.resource.id.namespace, one))) return false
  const { namespace, name } = check.request.service
  const near = changes.filter(({ resource }) => resource.id.namespace === namespace)
  const service = near.find(({ resource }) => isService(resource.id) && resource.id.name === name)
  if (!service) return false
  const workloads = near.filter(({ body }) => selectsPodsOf(service.body, body))
  return [service, ...workloads].some(({ action, resource }) => action !== 'none' && !early.has(resource.key))
}

/** The manifests as they are. Each Deployment's controller finishes an ordinary rolling update, and keeps the new pods. */
export function promotionOperations({ changes, graph }: Snapshot, rollout: Rollout): Operation[] {
  const held = new Set(rollout.participants.map(({ change }) => change.resource.key))
  const byKey = new Map(changes.map((change) => [change.resource.key, change]))
  const arrange = (one: Operation): Operation => {
    const change = 'key' in one ? byKey.get(one.key) : undefined
    if (!change) return one
    const { key } = change.resource
    if (rollout.early.has(key) && !isWrittenAgain(rollout, change)) return barrier(one.id, one.after)
    return one.type === 'apply' ? { ...one, mayBeOutdated: change.action !== 'none' || held.has(key) } : one
  }
  const lasting = changes.filter(({ resource }) => resource.stage !== 'test')
  return applyOperations(lasting, graph, awaitedKeys(changes, graph, true).union(held)).map(arrange)
}
