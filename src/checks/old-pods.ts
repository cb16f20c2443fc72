// A pod that is shutting down still answers on the connections that it has. So a check that goes through a gateway or
// another workload can be answered by the old version, after the rollout has ended.
import type { ExecutionContext } from '../execute/context.ts'
import { isRunning } from '../health/pods.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { Check } from '../model/check.ts'
import { isService } from '../model/kinds.ts'
import { namespaceOf, type KubeObject } from '../model/object.ts'
import { count } from '../model/wording.ts'
import { selectorOf, selectsPodsOf } from '../workloads/selectors.ts'

/** Kubernetes' default grace period. With no workload in between, only the gateway has to catch up. */
const mostMs = { behindWorkload: 30_000, behindGateway: 5000 }

const servicesOf = ({ runs }: ExecutionContext): KubeObject[] =>
  [...runs.values()]
    .flatMap(({ latest, change }) => (change.resource.copyOf ? [] : (latest ?? change.live ?? [])))
    .filter((object) => isService(object) && selectorOf(object))

/** A check of a Service asks that one's new pods directly, so its own old ones have no say. */
export function oldPodsBehind(context: ExecutionContext, { request }: Check): KubeObject[] {
  const { checked = [], others = [] } = Object.groupBy(servicesOf(context), ({ metadata: { name, namespace } }) =>
    'service' in request && request.service.name === name && request.service.namespace === namespace
      ? 'checked'
      : 'others'
  )
  // One that is past its deadline is on a node that no longer reports.
  const isStopping = (pod: KubeObject): boolean =>
    isRunning(pod) && Date.parse(pod.metadata.deletionTimestamp ?? '') > context.session.cluster.connection.now()
  return [...new Set(others.map(namespaceOf))]
    .flatMap((namespace) => context.watches.objectsIn({ type: knownTypes.pod, namespace }) ?? [])
    .filter(isStopping)
    .filter((pod) => others.some((one) => selectsPodsOf(one, pod)) && !checked.some((one) => selectsPodsOf(one, pod)))
}

/** Call it before a check. The function that it gives waits for the old pods, and says whether there were any. */
export function watchOldPods(context: ExecutionContext, check: Check): () => Promise<boolean> {
  const { session, watches, stopped } = context
  const howMany = (): number => (check.test.type === 'http' ? oldPodsBehind(context, check).length : 0)
  const atStart = howMany()
  const limitMs = servicesOf(context).length > 1 ? mostMs.behindWorkload : mostMs.behindGateway
  const until = performance.now() + Math.min(limitMs, session.settings.timeout / 4)
  return async () => {
    const pods = Math.max(atStart, howMany())
    if (pods === 0) return false
    const text = `${count(pods, 'old pod')} may have answered; it is repeated once the old version has stopped.`
    session.tell({ type: 'waiting', subject: `Check ${check.name}`, text })
    const isOver = (): boolean => performance.now() >= until || howMany() === 0
    // The check that follows says so if the run has ended.
    await watches.until(() => isOver() || undefined, stopped).catch(() => undefined)
    return true
  }
}
