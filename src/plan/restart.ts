import { stubOf } from '../changes/body.ts'
import { noChange, type ResourceChange } from '../changes/change.ts'
import type { ReleaseId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { isOwnedBy, prefix, restartManager } from '../model/ownership.ts'
import type { Mode, Resource } from '../model/resource.ts'
import { holdBackOf } from '../workloads/held-back-pods.ts'
import { applyOperations, awaitedKeys } from './apply-operations.ts'
import type { DesiredRelease } from './desired-release.ts'
import { inSequence, type Plan } from './operation.ts'
import { awaitAllReady, checkOperations, type PlanOptions } from './planners.ts'

/** Undefined where a new template replaces at least one of its pods. */
export function whyNotRestartable(live: KubeObject | undefined, release: ReleaseId, mode?: Mode): string | undefined {
  if (!live) return 'it does not exist'
  if (mode !== 'images' && !isOwnedBy(live, release)) return 'it does not belong to this release'
  const holdBack = holdBackOf(live)
  if (!holdBack?.isAll) return undefined
  return holdBack.pods === Infinity ? holdBack.reason : `${holdBack.reason}, which holds back all of its pods`
}

export function restartChange(resource: Resource, live: KubeObject, now: number): ResourceChange {
  const annotations = { [`${prefix}restarted-at`]: new Date(now).toISOString() }
  const body = { ...stubOf(live), spec: { template: { metadata: { annotations } } } }
  return {
    ...noChange(resource, live),
    action: 'patch',
    manager: restartManager,
    outcome: 'updated',
    body,
    result: undefined
  }
}

/** `changes` also holds the workloads that stay as they are, because the checks may ask their pods. */
export function planRestart(changes: ResourceChange[], desired: DesiredRelease, { wait, failFast }: PlanOptions): Plan {
  const restarts = changes.filter(({ action }) => action !== 'none')
  const operations = inSequence(
    applyOperations(changes, new Map(), awaitedKeys(restarts, new Map(), wait)),
    checkOperations('', wait ? desired.checks : []),
    awaitAllReady('verify'),
    [{ type: 'conclude', id: 'conclude', after: [], desired }]
  )
  return { changes, operations, stopsOnFailure: failFast }
}
