import type { ResourceChange } from '../../changes/change.ts'
import { restartsPods } from '../../changes/results.ts'
import { valueAt } from '../../model/field-path.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { isScaledToZero } from '../../model/pod-spec.ts'
import { maxSurgeOf, replicasOf } from '../../workloads/held-deployment.ts'

/** A Deployment that has pods before and after, and that gets a new template or may. */
export function replacesRunningPods(change: ResourceChange): boolean {
  const { resource, live, action, body, isProvisional, isAutoscaled } = change
  if (!isKind(resource.id, Kind.deployment) || resource.stage !== 'main' || !live) return false
  const isChanged = restartsPods(change) || (isProvisional && (action === 'apply' || action === 'none'))
  return isChanged && !isScaledToZero(live) && (isAutoscaled || !isScaledToZero(body))
}

const defaults: [path: string[], value: unknown][] = [
  [['minReadySeconds'], 0],
  [['progressDeadlineSeconds'], 600],
  [['strategy', 'rollingUpdate', 'maxSurge'], '25%'],
  [['strategy', 'rollingUpdate', 'maxUnavailable'], '25%']
]

/** A hold would take such a field over, and its end would lose the value. */
function fieldSetByOthers({ body, result, isProvisional }: ResourceChange): string | undefined {
  const isForeign = ([path, byDefault]: (typeof defaults)[number]): boolean =>
    valueAt(body.spec, ...path) === undefined && (valueAt(result?.spec, ...path) ?? byDefault) !== byDefault
  return isProvisional ? undefined : defaults.find(isForeign)?.[0].at(-1)
}

/** Why its two versions cannot be held side by side. Goes on a sentence, as after "because". */
export function whyNotHoldable(change: ResourceChange): string | undefined {
  const { resource, action, body, live, result = body, clearing } = change
  if (resource.directives.mode !== 'owned') return 'it is only patched'
  if (action === 'replace') return 'it is replaced'
  if (maxSurgeOf(result.spec, replicasOf(live)) === 0) return 'it may not surge'
  if ([body, live].some((one) => valueAt(one, 'spec', 'paused') === true)) return 'its rollout is paused'
  if (!valueAt(live, 'status', 'readyReplicas')) return 'it has no ready pod'
  if (clearing) return 'some of its fields have to be cleared first'
  const field = fieldSetByOthers(change)
  return field && `someone else sets its ${field}`
}
