import { driftedFields } from '../drift/rules/drifted-fields.ts'
import { isUnfinished } from '../history/revisions.ts'
import { valueAt } from '../model/field-path.ts'
import type { ReleaseId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { isReplicated } from '../model/pod-spec.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import { withSpec } from './body.ts'
import type { ResourceChange } from './change.ts'
import { afterDryRun } from './decide-change.ts'
import { withoutDropped } from './diff.ts'
import { applyLocally, patchLocally } from './local-apply.ts'
import { deployedManifests, previousManifest } from './previous-manifest.ts'

export const onlyReads = 'this account can only read'

/** Marks a change whose dry run was denied to an account that can only read. */
export const asPredicted = (change: ResourceChange): ResourceChange => ({
  ...change,
  unchecked: onlyReads,
  isPredicted: true
})

/** An update as far as it can be told without the server's dry run. */
export function predictUpdate(
  change: ResourceChange,
  live: KubeObject,
  { release, entry, history }: { release: ReleaseId; entry?: InventoryEntry; history: History }
): ResourceChange {
  const { resource, action, body, hash, isAutoscaled } = change
  // A paused revision's manifest has the rollout's fields, which `live` is already without.
  const ended = history.filter(({ status }) => !isUnfinished(status))
  const isSameManifest = entry?.hash === hash
  const earlier =
    action === 'apply' && !isSameManifest
      ? [previousManifest(live, history) ?? [], deployedManifests(live, ended)].flat()
      : []
  const kept = isAutoscaled ? withSpec(body, { replicas: 0 }) : body
  const merged =
    action === 'patch' ? patchLocally(live, body) : applyLocally(live, body, isSameManifest ? body : earlier.at(-1))
  const stated = earlier.reduce((all, one) => withoutDropped(all, one, kept) as KubeObject, merged)
  // Of the defaults that take the place of a dropped field, this one must not go unseen.
  const result = isReplicated(live) ? withSpec(stated, { replicas: valueAt(stated, 'spec', 'replicas') ?? 1 }) : stated
  const overwrites = driftedFields(body, live, release, isAutoscaled).flatMap(({ field, manager }) =>
    manager ? `${field}, set by ${manager}` : []
  )
  const predicted = afterDryRun(change, live, { result, overwrites }, entry, history)
  // Without the manifest before it, a field that has been dropped cannot be seen.
  const isWhole = isSameManifest || earlier.length > 0 || resource.directives.mode === 'images'
  if (predicted.outcome === 'unchanged' && isWhole) return predicted
  return asPredicted({ ...predicted, action, outcome: 'updated' })
}
