import type { ResourceChange } from '../changes/change.ts'
import { hashUse, missing, recordedHashes, useName } from '../changes/restart-on-config-change.ts'
import type { RevisionDraft } from '../history/revision-draft.ts'
import { configAddress } from '../kube/address.ts'
import type { Cluster } from '../kube/cluster.ts'
import { keyOf } from '../model/identity.ts'
import { allConfigUsesOf } from '../model/pod-spec.ts'
import { note, warn } from '../session/session.ts'
import { scopeOf } from '../system/signals.ts'
import { NotReady, type ExecutionContext } from './context.ts'
import { ReadinessTracker } from './readiness-tracker.ts'
import { isStored, type ResourceRun } from './resource-run.ts'
import { objectWithStatus } from './status-evidence.ts'

export async function awaitReady(context: ExecutionContext, run: ResourceRun): Promise<void> {
  const { session, watches, store, stopped } = context
  const { resource, action, outcome, isEstablished, live } = run.change
  if (!isStored(run.object)) return
  const isFresh = action !== 'none' && outcome !== 'unchanged'
  const before = isEstablished && !isFresh ? live : undefined
  const showsAllLogs = session.settings.command === 'run'
  run.tracker ??= new ReadinessTracker(
    { access: session, watches, resource, isFresh, before, showsAllLogs },
    run.object
  )
  const wasReady = run.state === 'ready'
  run.state = 'pending'
  const { signal, abort } = scopeOf()
  run.waiting = signal
  let isReady = await run.tracker.wait(stopped, session.settings.failFast).finally(abort)
  if (isReady && run.tracker.verdict.lacksStatus && !isEstablished) {
    run.tracker.withStatus = await objectWithStatus(session, run.change, run.tracker.object)
    if (run.tracker.withStatus) isReady = await run.tracker.wait(stopped, session.settings.failFast)
  }
  run.state = isReady ? 'ready' : 'failed'
  run.recordJob(store?.draft)
  if (!isReady) throw new NotReady()
  if (wasReady) return
  const { verdict } = run.tracker
  if (verdict.note) note(session, `${run.subject}: ${verdict.note}`)
  // The status that a rollout's weights earned says nothing about the route without them.
  if (verdict.warning && !run.reported?.wasHeld) warn(session, `${run.subject}: ${verdict.warning}`)
  if (store) await noteLateConfig(session.cluster, run.change, store.draft)
}

/** Pods that needed a missing Secret started with the one that came, which is then no reason to restart them. */
async function noteLateConfig(
  cluster: Cluster,
  { resource, body, action }: ResourceChange,
  draft: RevisionDraft
): Promise<void> {
  const { hashKey } = draft.data
  const recorded = recordedHashes(body, hashKey)
  const late = allConfigUsesOf(body).filter((use) => !use.optional && recorded[useName(use)] === missing)
  if (late.length === 0 || (action === 'none' && draft.inventory.get(keyOf(resource.id))?.configSeen)) return
  const hashes = late.map(
    async (use) => [useName(use), hashUse(use, await cluster.get(configAddress(use.source)), hashKey)] as const
  )
  draft.update(resource.id, { configSeen: Object.fromEntries(await Promise.all(hashes)) })
}
