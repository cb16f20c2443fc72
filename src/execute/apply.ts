import type { ResourceChange } from '../changes/change.ts'
import { fingerprintOf } from '../changes/diff.ts'
import { isTask } from '../changes/rerun-job.ts'
import { addressOf } from '../kube/address.ts'
import { isWorkload } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { problemOf, UserError } from '../model/problem.ts'
import type { Operation } from '../plan/operation.ts'
import { withConfigCopies } from '../rollout/rules/copies.ts'
import { isSteered } from '../rollout/rules/traffic.ts'
import { warn } from '../session/session.ts'
import { Interruption } from '../system/signals.ts'
import type { ExecutionContext } from './context.ts'
import { waitForEarlierJob, withoutTtl } from './jobs.ts'
import { isStored, type ResourceRun } from './resource-run.ts'
import { write } from './writer.ts'

type ApplyOperation = Extract<Operation, { type: 'apply' }>

/** Decides a change again if need be, writes it, and notes that in the revision. */
export async function apply(context: ExecutionContext, run: ResourceRun, operation: ApplyOperation): Promise<void> {
  const { store } = context
  try {
    if (!run.change.isSkipped) await replan(context, run, operation)
    run.object =
      run.change.action === 'none' ? run.change.result : await writeChange(context, run, operation.configNames)
  } catch (error) {
    if (error instanceof Interruption) throw error
    // Nothing was changed by a write that the server refused.
    run.change = { ...run.change, outcome: 'unchanged', restartedBy: [], overwrites: [] }
    run.state = 'failed'
    throw error
  }
  const { change, object } = run
  run.tracker?.see(object)
  run.activity = undefined
  run.state = 'applied'
  if (!store || change.isSkipped) return
  store.draft.record(change)
  store.draft.update(change.resource.id, {
    hash: change.hash,
    fingerprint: isStored(object) ? fingerprintOf(object) : undefined,
    ...(change.restartedBy.length > 0 && { configSeen: undefined })
  })
  if (!run.isAwaited || change.action === 'none') run.recordJob(store.draft)
}

async function replan(
  { session, watches, replanner, runs, stopped }: ExecutionContext,
  run: ResourceRun,
  { mayBeOutdated, mayBecome }: ApplyOperation
): Promise<void> {
  const address = addressOf(run.change.resource)
  if (run.change.action === 'await') {
    run.activity = 'waiting for it to exist'
    run.hasWaited = true
    await watches.until(() => watches.watch(address, undefined).objects.get(address.name), stopped)
  }
  const latest = (key: string): KubeObject | undefined => runs.get(key)?.latest ?? runs.get(key)?.change.result
  const planned = run.change
  const decided = await replanner(planned, { cluster: session.cluster, mayBeOutdated, latest })
  if (!mayBecome.includes(decided.action))
    throw new UserError(
      `It now needs a ${decided.action}, which the approved plan did not have. Plan again. If the new plan still shows an update, delete the object before you deploy.`
    )
  run.change = decided
  // Taking a rollout's own steering back is no change to the release, and an object that this run made stays new.
  if (isSteered(run.change.live) || run.object) run.change = { ...run.change, outcome: planned.outcome }
}

async function writeChange(
  context: ExecutionContext,
  run: ResourceRun,
  configNames?: Record<string, string>
): Promise<KubeObject> {
  const { session, watches, store, stopped } = context
  const { change, subject } = run
  const { resource, action, outcome } = change
  if (isTask(resource) && action !== 'tag') await waitForEarlierJob(context, run, change.live)
  stopped.throwIfAborted()
  run.state = 'pending'
  run.activity = 'being written'
  run.hasWaited ||= change.live !== undefined && (action === 'replace' || action === 'create')
  if (outcome === 'created') store?.draft.update(resource.id, { createdIn: store.draft.number })
  const onNoAnswer = (): void =>
    store?.draft.update(resource.id, { unansweredAt: new Date(session.cluster.connection.now()).toISOString() })
  const sent = configNames && isWorkload(change.body) ? withConfigCopies(change.body, configNames) : change.body
  const body = change.jobHash !== undefined && run.isAwaited ? withoutTtl(sent) : sent
  const object = await write({ ...session, cluster: session.cluster.with({ onNoAnswer }) }, watches, change, body)
  if (outcome !== 'unchanged') session.tell({ type: 'changed', subject, change: outcome, text: reasonsFor(change) })
  for (const edit of change.overwrites) warn(session, problemOf(subject, `: overwrote a manual edit of ${edit}.`))
  return object
}

function reasonsFor({ restartedBy, isAdopted }: ResourceChange): string | undefined {
  if (restartedBy.length > 0) return `restarts because ${restartedBy.join(' and ')} changed`
  return isAdopted ? 'adopted' : undefined
}
