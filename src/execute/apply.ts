import type { ResourceChange } from '../changes/change.ts'
import { fingerprintOf } from '../changes/diff.ts'
import { isTask } from '../changes/rerun-job.ts'
import { describeRestart } from '../changes/restart-reasons.ts'
import { addressOf } from '../kube/address.ts'
import { isSameJson } from '../model/json.ts'
import type { KubeObject } from '../model/object.ts'
import { problemOf, UserError } from '../model/problem.ts'
import type { Write } from '../plan/operation.ts'
import { warn } from '../session/session.ts'
import { Interruption } from '../system/signals.ts'
import { isHeld } from '../workloads/held-deployment.ts'
import type { ExecutionContext } from './context.ts'
import { waitForEarlierJob, withoutTtl } from './jobs.ts'
import { isStored, type ResourceRun } from './resource-run.ts'
import { write } from './writer.ts'

type Deciding = Omit<Write, 'key'>

/** What a rollout writes for now, in place of the decided change's body. Undefined, or that body, is the real write. */
type Interim = (change: ResourceChange) => Promise<KubeObject | undefined> | KubeObject | undefined

/** Decides a change again if need be, writes it, and notes that in the revision. */
export async function apply(
  context: ExecutionContext,
  run: ResourceRun,
  deciding: Deciding,
  interim?: Interim
): Promise<void> {
  await failingTheRun(run, async () => {
    if (run.change.isSkipped) return writeAndRecord(context, run)
    await replan(context, run, deciding)
    const body = await interim?.(run.change)
    // A Job runs once, so what it is started with is its real write.
    if (!body || isTask(run.change.resource) || isSameJson(body, run.change.body))
      return writeAndRecord(context, run, body)
    const change = run.change.action === 'none' ? { ...run.change, action: 'apply' as const } : run.change
    run.see(await writeChange(context, run, change, body))
    run.noteInterim(body)
    run.activity = undefined
    run.state = 'applied'
    // With no hash in the inventory, the next look at it cannot take it for settled.
    if (change.outcome === 'created') context.store?.draft.record(change)
  })
}

/** Ends an interim write with the change as it was decided. */
export const writeAsDeclared = (context: ExecutionContext, run: ResourceRun): Promise<void> =>
  failingTheRun(run, () => writeAndRecord(context, run))

async function failingTheRun(run: ResourceRun, writing: () => Promise<void>): Promise<void> {
  try {
    await writing()
  } catch (error) {
    if (error instanceof Interruption) throw error
    // Nothing was changed by a write that the server refused.
    run.change = { ...run.change, outcome: 'unchanged', restartedBy: [], overwrites: [] }
    run.state = 'failed'
    throw error
  }
}

async function writeAndRecord(context: ExecutionContext, run: ResourceRun, body = run.change.body): Promise<void> {
  const { store } = context
  const { change } = run
  const object = change.action === 'none' ? change.result : await writeChange(context, run, change, body)
  run.see(object)
  run.interim = undefined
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
  { mayBeOutdated, mayBecome }: Deciding
): Promise<void> {
  const address = addressOf(run.change.resource)
  if (run.change.action === 'await') {
    run.activity = 'waiting for it to exist'
    run.hasWaited = true
    await watches.until(() => watches.watch(address, undefined).objects.get(address.name), stopped)
  }
  const latest = (key: string): KubeObject | undefined => runs.get(key)?.latest ?? runs.get(key)?.change.result
  const decided = await replanner(run.change, { cluster: session.cluster, mayBeOutdated, latest })
  if (!mayBecome.includes(decided.action))
    throw new UserError(
      `It now needs a ${decided.action}, which the approved plan did not have. Plan again. If the new plan still shows an update, delete the object before you deploy.`
    )
  // Taking a rollout's own writes back is no change to the release, and an object that this run made stays new.
  run.change = run.reported ? { ...decided, outcome: run.reported.outcome } : decided
}

async function writeChange(
  context: ExecutionContext,
  run: ResourceRun,
  change: ResourceChange,
  sent: KubeObject
): Promise<KubeObject> {
  const { session, watches, store, stopped } = context
  const { subject } = run
  const { resource, action, outcome } = change
  if (isTask(resource) && action !== 'tag') await waitForEarlierJob(context, run, change.live)
  stopped.throwIfAborted()
  run.state = 'pending'
  run.activity = 'being written'
  run.hasWaited ||= change.live !== undefined && (action === 'replace' || action === 'create')
  if (outcome === 'created') store?.draft.update(resource.id, { createdIn: store.draft.number })
  const onNoAnswer = (): void =>
    store?.draft.update(resource.id, { unansweredAt: new Date(session.cluster.connection.now()).toISOString() })
  const body = change.jobHash !== undefined && run.isAwaited ? withoutTtl(sent) : sent
  const object = await write({ ...session, cluster: session.cluster.with({ onNoAnswer }) }, watches, change, body)
  const text = isHeld(sent) ? 'its new pods start beside the stable ones' : reasonsFor(change)
  if (outcome === 'created' || (outcome !== 'unchanged' && !resource.copyOf))
    session.tell({ type: 'changed', subject, change: run.interim ? 'updated' : outcome, text })
  for (const edit of run.interim ? [] : change.overwrites)
    warn(session, problemOf(subject, `: overwrote a manual edit of ${edit}.`))
  return object
}

function reasonsFor(change: ResourceChange): string | undefined {
  const reasons = describeRestart(change, 'restarts because').join('; ')
  return reasons || (change.isAdopted ? 'adopted' : undefined)
}
