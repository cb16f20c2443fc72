import { setImmediate } from 'node:timers/promises'
import { isTtlWithheld, restoreTtl } from '../../execute/job-keeper.ts'
import { remove } from '../../execute/removal.ts'
import { Rollout } from '../../execute/rollout.ts'
import { Watches } from '../../execute/watches.ts'
import { keyOf } from '../../model/identity.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { messageOf, problemsOf } from '../../model/problem.ts'
import type { InventoryEntry } from '../../model/revision.ts'
import { resultOf, type ResourceResult, type Result } from '../../model/run-report.ts'
import { count, listSome } from '../../model/wording.ts'
import { isLaterRun } from '../../plan/history.ts'
import { isDeletedAfter } from '../../plan/hooks.ts'
import { deletionResult } from '../../plan/results.ts'
import { isDue, type Deletion, type Snapshot } from '../../plan/snapshot.ts'
import type { LiveState } from '../../preflight/live-state.ts'
import { forClosing, note, warn, type Session } from '../../session/session.ts'
import type { ReleaseRecord } from '../../store/record.ts'
import { RevisionDraft } from '../../store/revision-draft.ts'
import { confirmRecord } from '../../store/store.ts'
import { planDeletionsAgain, underLock, type OpenRevision } from './open-revision.ts'

/** A mistake in the closing text is no reason to fail a deploy that works. */
function closingTexts(session: Session, { desired }: Snapshot, rollout: Rollout): Pick<Result, 'notes' | 'url'> {
  const resolve = (input: string, text: string | undefined): string | undefined => {
    try {
      return text ? rollout.resolve(text) : undefined
    } catch (error) {
      warn(session, `Input ${input}: ${messageOf(error)}`)
      return undefined
    }
  }
  return { notes: resolve('notes', desired.notes), url: resolve('url', desired.url) ?? rollout.summary().url }
}

/** The deletions of a run that deletes nothing, or has not deleted yet. */
export function pendingRemovals(session: Session, { deletions, removes }: Snapshot): ResourceResult[] {
  const why = session.settings.prune ? 'left for the next run that waits' : 'prune is off'
  const due = deletions.filter(isDue)
  if (!removes && due.length > 0) {
    const names = listSome(due.map(({ entry }) => `${entry.kind}/${entry.name}`))
    session.tell({
      type: 'notice',
      text: `${count(due.length, 'object')} left the manifests but not the cluster (${why}): ${names}.`
    })
  }
  return deletions.flatMap((deletion) =>
    deletionResult(deletion, removes ? 'planned' : 'left', removes ? undefined : why)
  )
}

/** Deletes what left the manifests, and the hooks that ask for it. What stays is a warning, never a failure. */
async function prune(
  session: Session,
  plan: Snapshot,
  state: LiveState,
  watches: Watches,
  { draft }: OpenRevision
): Promise<ResourceResult[]> {
  const entryOf = (key: string): InventoryEntry | [] => draft.inventory.get(key) ?? []
  const hooks = plan.changes
    .filter(({ resource }) => isDeletedAfter(resource, 'succeeded'))
    .flatMap(({ resource }) => entryOf(resource.key))
  const due = plan.removes ? plan.deletions.filter(isDue).map(({ entry }) => entry) : []
  const kept: Deletion[] = plan.removes ? plan.deletions.filter((deletion) => !isDue(deletion)) : []
  try {
    if (due.length > 0) session.tell({ type: 'phase', text: `Pruning ${count(due.length, 'object')}` })
    // Minutes may have passed since the plan, and an object may have changed hands.
    const surveyed = await planDeletionsAgain(session, state, draft.inventory, [...due, ...hooks], {
      isUninstall: false
    })
    const decided = new Map([...kept, ...surveyed].map((deletion) => [keyOf(deletion.entry), deletion]))
    const { resources, leftovers } = await remove(session, watches, [...decided.values()], draft.inventory)
    for (const { message } of leftovers) warn(session, `${message}. The next run tries again.`)
    const hookKeys = new Set(hooks.map(keyOf))
    return [
      ...resources.filter((resource) => !hookKeys.has(keyOf(resource))),
      ...(plan.removes ? [] : pendingRemovals(session, plan))
    ]
  } catch (error) {
    warn(session, `Pruning was left to the next run: ${messageOf(error)}`)
    return plan.deletions.flatMap((deletion) => deletionResult(deletion, 'left', 'left for the next run'))
  }
}

async function deleteFailedHooks(
  session: Session,
  state: LiveState,
  watches: Watches,
  rollout: Rollout,
  { draft, lock }: OpenRevision
): Promise<void> {
  const failed = [...rollout.runs].filter(
    ([, run]) => run.state === 'failed' && isDeletedAfter(run.change.resource, 'failed')
  )
  if (failed.length === 0) return
  const closing = underLock(forClosing(session), lock)
  const entries = failed.flatMap(([key]) => draft.inventory.get(key) ?? [])
  await remove(
    closing,
    watches,
    await planDeletionsAgain(closing, state, draft.inventory, entries, { isUninstall: false }),
    draft.inventory
  )
}

/** For the history, which `helm history` shows unredacted. So of a problem, only its subject is kept. */
export function describeFailure({ failures, problems }: Result): string {
  return `Failed: ${failures[0]?.headline ?? problems[0]?.message.split(': ')[0] ?? 'unknown cause'}`
}

/** Applies a plan, waits, records success and prunes. The revision stays open for the caller to undo or close. */
export async function converge(outer: Session, plan: Snapshot, state: LiveState, open: OpenRevision): Promise<Result> {
  const { lock, draft } = open
  const session = underLock(outer, lock)
  using watches = new Watches(session)
  const rollout = new Rollout({ session, plan, state, watches, draft, lock })
  const common = (): Partial<Result> => ({ revision: lock.number, ...rollout.summary() })
  try {
    if (!(await rollout.run(plan.changes))) {
      const explanation = await rollout.explain()
      await deleteFailedHooks(outer, state, watches, rollout, open).catch((error: unknown) =>
        warn(session, messageOf(error))
      )
      return resultOf('failed', { ...common(), ...explanation })
    }
    const texts = closingTexts(session, plan, rollout)
    await Promise.all([
      lock.checkNotOvertaken(forClosing(outer)),
      setImmediate().then(() => draft.succeed(plan, texts.notes ?? ''))
    ])
    const hasMoreToDo =
      (plan.removes && plan.deletions.some(({ action }) => action !== 'forget')) ||
      plan.changes.some(({ resource }) => resource.directives.hook)
    await (hasMoreToDo ? lock.save(draft.revision) : lock.release(draft.revision))
    const result = resultOf(plan.desired.restores ? 'rolled-back' : 'deployed', { ...common(), ...texts })
    result.resources.push(...(await prune(session, plan, state, watches, open)))
    return result
  } catch (error) {
    return resultOf('failed', { ...common(), problems: problemsOf(error) })
  }
}

/** A run with nothing to change writes no revision, but green must still mean that it works. */
export async function confirm(
  session: Session,
  plan: Snapshot,
  state: LiveState,
  current: ReleaseRecord
): Promise<Result> {
  note(session, `Nothing differs from revision ${current.number}.`)
  using watches = new Watches(session)
  const rollout = new Rollout({ session, plan, state, watches, draft: new RevisionDraft(session, current) })
  const isHealthy = await rollout.run(plan.changes)
  const common = { revision: current.number, ...rollout.summary() }
  if (!isHealthy) return resultOf('failed', { ...common, ...(await rollout.explain()) })

  // A preview's idle time counts from its last run, changed or not.
  if (session.preview ?? isLaterRun(session.run, current.confirmation?.run ?? current.data?.run ?? {}))
    await confirmRecord(session, current)
  for (const { change, latest } of rollout.runs.values()) {
    const isRecorded = plan.inventory.get(change.resource.key)?.job?.state === 'complete'
    if (latest && isKind(latest, Kind.job) && isRecorded && isTtlWithheld(change, latest))
      await restoreTtl(session, change, latest)
  }
  return resultOf('unchanged', {
    ...common,
    ...closingTexts(session, plan, rollout),
    resources: [...common.resources, ...pendingRemovals(session, plan)]
  })
}
