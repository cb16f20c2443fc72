import type { Deletion } from '../deletion/rules/deletion.ts'
import {
  hookDeletions,
  hookDeletionsAfterFailure,
  isDeletedAfter,
  uninstallHookDeletions
} from '../deletion/rules/finished-runs.ts'
import { lastGood } from '../history/revisions.ts'
import { revisionZero } from '../history/workload-revisions.ts'
import type { Check } from '../model/check.ts'
import { keyOf, namespaceId, type ReleaseId } from '../model/identity.ts'
import type { Stage } from '../model/resource.ts'
import type { History, Revision, StoredRevision } from '../model/revision.ts'
import { withGates } from '../rollout/rules/gates.ts'
import { afterEarlierRollout, endHolds, isConfigCopy, trafficReturn } from '../rollout/rules/plan-return.ts'
import { linksOf } from '../wiring/rules/links.ts'
import { applyOperations, awaitedKeys, withStuckPodDeletion } from './apply-operations.ts'
import { deleteOperations } from './delete-operations.ts'
import { inSequence, toOperation, type CanaryTargets, type Operation, type Plan } from './operation.ts'
import { deletionBasisOf, type Snapshot } from './snapshot.ts'

// The commands differ only in which of these makes their Plan.

export interface PlanOptions {
  wait: boolean
  failFast: boolean
}

export const commitId = 'commit'

export const awaitAllReady = (id: string): Operation[] => [toOperation(id, { type: 'verify' })]

export const checkOperations = (name: string, checks: Check[], canary?: CanaryTargets): Operation[] =>
  checks.map((check, index) => toOperation(`${name && `${name}: `}check ${index}`, { type: 'check', check, canary }))

/** Makes sure that what was written works: checks and tests run once everything is ready. */
export function verifyOperations(snapshot: Snapshot, waits: boolean): Operation[] {
  const { changes, graph, desired, unprovenPorts = [] } = snapshot
  const awaited = awaitedKeys(changes, graph, waits)
  const { tests = [], others = [] } = Object.groupBy(changes, ({ resource }) =>
    resource.stage === 'test' ? 'tests' : 'others'
  )

  const testing = [
    ...(tests.length > 0 ? applyOperations(tests, graph, awaited, 'test') : []),
    ...(waits ? unprovenPorts : []).map((port, index) => toOperation(`port ${index}`, { type: 'tryPort', port })),
    ...checkOperations('', desired.checks)
  ]
  const isWiringOpen = !desired.restores && others.some(({ isProvisional, body }) => isProvisional && linksOf(body))
  return inSequence(
    isWiringOpen ? [{ type: 'checkWiring', id: 'wiring', after: [], snapshot }] : [],
    awaitAllReady('verify'),
    testing,
    testing.length > 0 ? awaitAllReady('verify again') : [],
    [{ type: 'conclude', id: 'conclude', after: [], desired }]
  )
}

function applyAndVerify(snapshot: Snapshot, waits: boolean): Operation[] {
  const { changes, graph, gates = [] } = snapshot
  const lasting = changes.filter(({ resource }) => resource.stage !== 'test')
  return inSequence(
    withGates(applyOperations(lasting, graph, awaitedKeys(changes, graph, waits)), gates),
    verifyOperations(snapshot, waits)
  )
}

/** `deployed` comes before the prune: what cannot be deleted is a leftover, never a reason to undo. */
export function commitAndPrune(snapshot: Snapshot, waits: boolean, copies: Deletion[] = []): Operation[] {
  const { desired, changes, deletions, removes, earlierCopies } = snapshot
  const hooks = hookDeletions(changes, (resource) => isDeletedAfter(resource, 'succeeded'))
  const due = removes ? deletions.filter(({ action }) => action !== 'forget') : []
  // Minutes may pass before the prune, in which an object can change hands.
  const prune = deleteOperations(
    'prune',
    [...due, ...hooks, ...copies, ...earlierCopies.filter(isConfigCopy)],
    waits,
    deletionBasisOf(snapshot)
  )
  return inSequence([{ type: 'commit', id: commitId, after: [], desired, isLast: prune.length === 0 }], prune)
}

/** For a deploy and a rollback. */
export function planRevision(snapshot: Snapshot, { wait, failFast }: PlanOptions): Plan {
  const { changes, desired, unrestored, gates = [] } = snapshot
  const gated = gates.flatMap(({ change, services }) => [change.resource, ...services])
  const failure: Operation[] =
    unrestored.length > 0 ? [{ type: 'fail', id: 'unrestored', after: [], problems: unrestored }] : []
  return {
    changes,
    deletionBasis: deletionBasisOf(snapshot),
    operations: afterEarlierRollout(
      snapshot,
      inSequence(withStuckPodDeletion(applyAndVerify(snapshot, wait), changes), failure, commitAndPrune(snapshot, wait))
    ),
    afterDiagnosis: gated.length > 0 ? inSequence([trafficReturn(gated, false)], endHolds(gated)) : [],
    // A rollback restores all that it can.
    stopsOnFailure: failFast && !desired.restores
  }
}

/** Test hooks are written, so even an unchanged run holds the lock for them. */
export const runsTests = ({ changes }: Snapshot): boolean => changes.some(({ resource }) => resource.stage === 'test')

/** A run with nothing to change writes no revision, but green must still mean that it works. */
export function planUnchanged(snapshot: Snapshot, { wait, failFast }: PlanOptions): Plan {
  const { changes } = snapshot
  const deletionBasis = deletionBasisOf(snapshot)
  const tests = hookDeletions(changes, (resource) => resource.stage === 'test' && isDeletedAfter(resource, 'succeeded'))
  const verifying = applyAndVerify(snapshot, wait)
  const operations = inSequence(
    runsTests(snapshot) ? withStuckPodDeletion(verifying, changes) : verifying,
    deleteOperations('tests', tests, wait, deletionBasis)
  )
  return { changes, operations, deletionBasis, stopsOnFailure: failFast }
}

export function planUninstall(snapshot: Snapshot, release: ReleaseId, { wait }: PlanOptions): Plan {
  const { changes, graph, deletions, inventory } = snapshot
  const deletionBasis = deletionBasisOf(snapshot)
  const awaited = awaitedKeys(changes, graph, true)
  const hooksOf = (stage: Stage): Operation[] => {
    const hooks = changes.filter(({ resource }) => resource.stage === stage)
    return hooks.length > 0 ? applyOperations(hooks, graph, awaited, stage) : []
  }
  const isHome = (deletion: Deletion): boolean =>
    deletion.action === 'delete' && keyOf(deletion.entry) === keyOf(namespaceId(release.namespace))
  const { home = [], rest = [] } = Object.groupBy(deletions, (deletion) => (isHome(deletion) ? 'home' : 'rest'))
  const hooks = uninstallHookDeletions(changes, inventory)
  // The namespace is asked to go under the lock, so that no deploy can start in it, and waited for without.
  const namespace = deleteOperations('namespace', home, wait, deletionBasis)
  const isWaiting = ({ type }: Operation): boolean => type === 'awaitGone'
  const operations = inSequence(
    hooksOf('pre'),
    deleteOperations('uninstall', rest, wait, changes.length > 0 ? deletionBasis : undefined),
    hooksOf('post'),
    deleteOperations('hooks', hooks, wait, deletionBasis),
    namespace.filter((one) => !isWaiting(one)),
    // The history goes last, so that a killed uninstall can be run again.
    [{ type: 'dropHistory', id: commitId, after: [], withNamespace: home.length > 0 }],
    namespace.filter(isWaiting)
  )
  return { changes, operations: afterEarlierRollout(snapshot, operations), deletionBasis, stopsOnFailure: true }
}

/** For a cleanup, and for the namespace of a preview that has no history. */
export function planDeletionsOnly(deletions: Deletion[], waits: boolean): Plan {
  return { changes: [], operations: deleteOperations('cleanup', deletions, waits), stopsOnFailure: false }
}

/** The history lives in the namespace, so this one write comes before the lock. */
export function planNamespace({ changes }: Snapshot, release: ReleaseId): Plan {
  return {
    changes: changes.filter(({ resource }) => resource.key === keyOf(namespaceId(release.namespace))),
    operations: [{ type: 'createNamespace', id: 'namespace', after: [] }],
    stopsOnFailure: true
  }
}

/** What a failed run leaves unsettled, by key. */
export interface LeftByFailure {
  endedJobs: string[]
  /** Given up on, and so stopped before they can run later. */
  abandonedJobs: string[]
  failed: Set<string>
  succeeded: Set<string>
}

export function planAfterFailure(
  { changes, deletionBasis }: Plan,
  { endedJobs, abandonedJobs, failed, succeeded }: LeftByFailure
): Operation[] {
  const hooks = deletionBasis ? hookDeletionsAfterFailure(changes, failed, succeeded) : []
  return [
    ...endedJobs.map((key): Operation => ({ type: 'restoreTtl', id: `ttl ${key}`, after: [], key })),
    ...abandonedJobs.map((key): Operation => ({ type: 'stopJob', id: `stop ${key}`, after: [], key })),
    ...deleteOperations('failed hooks', hooks, true, deletionBasis)
  ]
}

export type Recovery = { type: 'none' } | { type: 'cleanup' } | { type: 'rollback'; to: StoredRevision }

/** From the record alone, so that the `post` step undoes exactly what the main step would have. */
export function planRecovery(failed: Revision, earlier: History): Recovery {
  const onFailure = failed.data?.intent?.onFailure ?? 'nothing'
  if (onFailure === 'nothing') return { type: 'none' }
  const good = onFailure === 'rollback' ? (lastGood(earlier) ?? revisionZero([failed])) : undefined
  return good ? { type: 'rollback', to: good } : { type: 'cleanup' }
}
