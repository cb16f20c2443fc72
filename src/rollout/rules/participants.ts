import type { V1ServicePort } from '@kubernetes/client-node'
import type { ResourceChange } from '../../changes/change.ts'
import { valueAt } from '../../model/field-path.ts'
import { keyOf } from '../../model/identity.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import type { KubeObject, Labels, Raw } from '../../model/object.ts'
import { podTemplateOf, templateOf } from '../../model/pod-spec.ts'
import { problemAt, refuseIfAny, type Problem } from '../../model/problem.ts'
import type { Step } from '../../model/rollout.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { backendsOf, isRoute, type Backend } from '../../wiring/rules/links.ts'
import { mayScaleToZero } from '../../workloads/autoscalers.ts'
import { selectsLabels, type Service } from '../../workloads/selectors.ts'
import { frontsIn, selects, type Surroundings } from './fronts.ts'
import { replacesRunningPods, whyNotHoldable } from './holdable.ts'
import { isExposed, targetOf, type Fronts, type Participant, type RolloutLayout } from './rollout.ts'
import { stableSelectorOf } from './traffic.ts'
import { servicesBehind } from './weights.ts'

/** The Service stays as it is until promotion, so as it is, it must lead to the new pods too. */
function whyNotShared(
  service: Pick<ResourceChange, 'live' | 'body'>,
  labels: Labels,
  backends: Backend[]
): string | undefined {
  const { name, namespace } = service.body.metadata
  const portsOf = (object: KubeObject | undefined): Raw<V1ServicePort>[] => (object as Service).spec?.ports ?? []
  const wanted = new Map(portsOf(service.body).map(({ port, targetPort = port }) => [port, targetPort]))
  const { kept = [], dropped = [] } = Object.groupBy(portsOf(service.live), ({ port }) =>
    wanted.has(port) ? 'kept' : 'dropped'
  )
  const isUsed = (port: Raw<V1ServicePort>): boolean =>
    backends.some(
      (one) => one.name === name && one.namespace === namespace && [port.port, port.name].includes(one.port)
    )
  if (!selects(stableSelectorOf(service.live as KubeObject), labels)) return 'selector'
  if (kept.some(({ port, targetPort = port }) => wanted.get(port) !== targetPort)) return 'targetPort'
  return dropped.some((port) => kept.length === 0 || isUsed(port)) ? 'ports' : undefined
}

function unsharedServices({ changes, deletions }: Snapshot, { change, services }: Participant): Problem[] {
  const backends = changes.flatMap(({ live }) => (live && isRoute(live) ? backendsOf(live) : []))
  return services.flatMap(({ id }) => {
    const declared = changes.find(({ resource }) => resource.key === keyOf(id))
    const live = declared?.live ?? deletions.find(({ entry }) => keyOf(entry) === keyOf(id))?.live
    if (!live || !selects(stableSelectorOf(live), templateOf(change.live ?? change.body).labels)) return []
    const field = whyNotShared(declared ?? { live, body: live }, templateOf(change.body).labels, backends)
    const message = `Service/${id.name} cannot route to both versions of Deployment/${change.resource.id.name}, because its ${field} would have to differ. Deploy this change with strategy: rolling.`
    return field ? problemAt((declared ?? change).resource.origin, message) : []
  })
}

/** Once it has been scaled to zero only its new ReplicaSet grows again, and a pinned Service would have no pod. */
function withoutPins({ services, unpinnable }: Fronts): Fronts {
  const reason = 'its pods can be scaled to zero during the pause'
  return { services: [], unpinnable: [...unpinnable, ...services.map(({ id }) => ({ name: id.name, reason }))] }
}

function participantOf(change: ResourceChange, fronts: Fronts, changes: ResourceChange[]): Participant {
  const near = (kind: string): ResourceChange[] =>
    changes.filter(
      ({ resource: { id, directives }, live }) =>
        isKind(id, kind) && id.namespace === change.resource.id.namespace && live && directives.mode === 'owned'
    )
  const names = fronts.services.map(({ id }) => id.name)
  const routes = near(Kind.httpRoute).filter(({ live }) =>
    servicesBehind(live as KubeObject).some((name) => names.includes(name))
  )
  // Weights need a copy of each Service, and pods that are ready although no load balancer has been told of them.
  const isDeclared = fronts.services.every(({ id }) => changes.some(({ resource }) => resource.key === keyOf(id)))
  const mayWeigh = isDeclared && !isExposed(fronts) && !podTemplateOf(change.body)?.spec.readinessGates?.length
  const budgets = near(Kind.disruptionBudget).filter(
    ({ live }) => names.length > 0 && selectsLabels(valueAt(live, 'spec', 'selector'), templateOf(change.body).labels)
  )
  return {
    ...fronts,
    change,
    routes: mayWeigh ? routes : [],
    budgets: budgets.map(({ resource }) => targetOf(resource))
  }
}

/** `revision` is the rollout's own. What it created before a pause has no stable version. */
export function findParticipants(
  snapshot: Snapshot,
  around: Surroundings,
  steps: Step[],
  revision: number
): Pick<RolloutLayout, 'participants' | 'whyWaiting'> {
  const { changes, inventory } = snapshot
  const frontsOf = frontsIn(snapshot, around)
  const pauses = steps.some(({ text }) => text === 'pause')
  const participants: Participant[] = []
  const whyWaiting = new Map<string, string>()
  for (const change of changes.filter(replacesRunningPods)) {
    const { id, key } = change.resource
    if (inventory.get(key)?.createdIn === revision) continue
    const fronts = pauses && mayScaleToZero(around.autoscalers, id) ? withoutPins(frontsOf(change)) : frontsOf(change)
    const neverStarts = isExposed(fronts) && !steps.some(({ percent }) => percent)
    const why = whyNotHoldable(change) ?? (neverStarts ? 'no step gives it a share' : undefined)
    if (why) whyWaiting.set(key, why)
    else participants.push(participantOf(change, fronts, changes))
  }
  refuseIfAny(participants.flatMap((one) => unsharedServices(snapshot, one)))
  return { participants, whyWaiting }
}
