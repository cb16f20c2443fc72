import type { ResourceChange } from '../../changes/change.ts'
import { isTask } from '../../changes/rerun-job.ts'
import type { Check } from '../../model/check.ts'
import { keyOf } from '../../model/identity.ts'
import { isService } from '../../model/kinds.ts'
import { allConfigUsesOf } from '../../model/pod-spec.ts'
import { applyOperations, awaitedKeys } from '../../plan/apply-operations.ts'
import { reachableFrom } from '../../plan/explicit-edges.ts'
import { barrier, type Operation } from '../../plan/operation.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { isRoute } from '../../wiring/rules/links.ts'
import { selectsPodsOf } from '../../workloads/selectors.ts'
import { routesOf, servicesOf } from './participants.ts'
import { drain } from './plan-return.ts'
import type { Rollout } from './rollout.ts'

const readsCopies = ({ configNames }: Rollout, { resource }: ResourceChange): boolean =>
  allConfigUsesOf(resource.object).some(({ source }) => keyOf(source) in configNames)

/** Whether a check asks a Service that has its new version only after promotion, and may be down during it. */
export function awaitsPromotion({ request }: Check, changes: ResourceChange[], rollout: Rollout): boolean {
  if (!('service' in request)) return false
  const { namespace, name } = request.service
  const near = changes.filter(({ resource }) => resource.id.namespace === namespace)
  const service = near.find(({ resource }) => isService(resource.id) && resource.id.name === name)
  if (!service || servicesOf(rollout.participants).includes(service.resource)) return false

  const workloads = near.filter(({ body }) => selectsPodsOf(service.body, body))
  return [service, ...workloads].some(({ action, resource }) => action !== 'none' && !rollout.early.has(resource.key))
}

/** Updates the stable objects while the copies take all the traffic, so that no request meets a pod that is ending. */
export function promotionOperations({ changes, graph }: Snapshot, rollout: Rollout, returning: Operation): Operation[] {
  const { participants, early } = rollout
  const stable = participants.map(({ change }) => change.resource.key)
  const services = new Set(servicesOf(participants).map(({ key }) => key))
  const routes = new Set(routesOf(participants).map(({ key }) => key))
  const awaited = awaitedKeys(changes, graph, true).union(new Set(stable))
  const byKey = new Map(changes.map((change) => [change.resource.key, change]))
  const needed = reachableFrom(graph, stable)
  const arrange = (one: Operation): Operation => {
    const change = 'key' in one ? byKey.get(one.key) : undefined
    if (!change) return one
    const { key, id, stage, directives } = change.resource
    // A workload that started on copies of its configuration moves to the originals.
    const isDone = early.has(key) && (isTask(change.resource) || !readsCopies(rollout, change))
    if (services.has(key) || (isDone && !routes.has(key))) return barrier(one.id, one.after)
    if (one.type !== 'apply') return one
    // A route may name a port that its Service gets only when the traffic returns.
    const followsTraffic = stage === 'post' || directives.phase === 'after' || (isRoute(id) && !needed.has(key))
    const mayBeOutdated = change.action !== 'none' || routes.has(key)
    return { ...one, mayBeOutdated, after: followsTraffic ? [...one.after, returning.id] : one.after }
  }
  const lasting = changes.filter(({ resource }) => resource.stage !== 'test')
  // Applying a Service is what gives it back its own selector.
  const switching = applyOperations(
    lasting.filter(({ resource }) => services.has(resource.key)),
    new Map(),
    awaited,
    'return: '
  ).map((one) =>
    one.type === 'apply'
      ? { ...one, mayBeOutdated: true, after: [...one.after, ...stable.map((key) => `ready ${key}`)] }
      : one
  )
  const after = [...switching.filter(({ type }) => type === 'apply').map(({ id }) => id)]
  return [
    ...applyOperations(lasting, graph, awaited).map(arrange),
    ...switching,
    { ...returning, after },
    { ...drain('copies'), after: [returning.id] }
  ]
}
