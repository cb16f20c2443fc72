import { namespaceAddress } from '../../execute/namespace.ts'
import { remove, type Removed } from '../../execute/removal.ts'
import { Rollout } from '../../execute/rollout.ts'
import { Watches } from '../../execute/watches.ts'
import { keyOf, namespaceId } from '../../model/identity.ts'
import { problemsOf } from '../../model/problem.ts'
import { resultOf, type ResourceResult, type Result } from '../../model/run-report.ts'
import { stageOf } from '../../plan/hooks.ts'
import type { Deletion, ResourceChange, Snapshot } from '../../plan/snapshot.ts'
import type { LiveState } from '../../preflight/live-state.ts'
import { forClosing, warn, type Session } from '../../session/session.ts'
import { deleteRecords } from '../../store/store.ts'
import { describeFailure } from './converge.ts'
import { closeRevision, planDeletionsAgain, underLock, type OpenRevision } from './open-revision.ts'

/** The history goes last, so that a killed uninstall can be run again. */
async function dropHistory(
  session: Session,
  { lock, draft, earlier }: OpenRevision,
  home: Deletion | undefined
): Promise<void> {
  const closing = underLock(forClosing(session), lock)
  // Asked for under the lock, so that no deploy can start in a namespace that is about to go.
  if (home) await closing.cluster.delete(namespaceAddress(session), home.live?.metadata.uid, 'Background')
  await deleteRecords(home ? forClosing(session) : closing, earlier)
  if (home ?? draft.inventory.size === 0) return lock.discard()
  draft.markUninstalled()
  await lock.release(draft.revision)
}

export async function removeNamespace(session: Session, home: Deletion): Promise<ResourceResult[]> {
  using watches = new Watches(session)
  const { resources, leftovers } = await remove(session, watches, [home], new Map())
  for (const { message } of leftovers) warn(session, `${message}.`)
  return resources
}

/** Carries out an uninstall, and closes its revision. */
export async function dismantle(outer: Session, plan: Snapshot, state: LiveState, open: OpenRevision): Promise<Result> {
  const { lock, draft } = open
  const session = underLock(outer, lock)
  using watches = new Watches(session)
  const rollout = new Rollout({ session, plan, state, watches, draft, lock })
  const result = resultOf('uninstalled')
  const take = ({ resources, leftovers }: Removed): boolean => {
    result.resources.push(...resources)
    result.problems.push(...leftovers)
    return leftovers.length === 0
  }
  const runHooks = async (stage: 'pre' | 'post'): Promise<boolean> => {
    const isDone = await rollout.run(
      plan.changes.filter(({ resource }: ResourceChange) => stageOf(resource, 'delete') === stage)
    )
    if (!isDone) Object.assign(result, await rollout.explain())
    return isDone
  }
  const removeHooks = async (): Promise<boolean> => {
    const hooks = plan.changes.flatMap(({ resource }) => draft.inventory.get(resource.key) ?? [])
    return take(
      await remove(
        session,
        watches,
        await planDeletionsAgain(session, state, new Map(), hooks, { isUninstall: true }),
        draft.inventory
      )
    )
  }
  const homeKey = keyOf(namespaceId(session.release.namespace))
  const home = plan.deletions.find(({ entry, action }) => keyOf(entry) === homeKey && action === 'delete')
  try {
    const rest = plan.deletions.filter((deletion) => deletion !== home)
    const isDone =
      (await runHooks('pre')) &&
      take(await remove(session, watches, rest, draft.inventory)) &&
      (await runHooks('post')) &&
      (await removeHooks())
    result.jobs = rollout.summary().jobs
    if (isDone) {
      await dropHistory(outer, open, home)
      if (home) result.resources.push(...(await removeNamespace(outer, home)))
      return result
    }
  } catch (error) {
    result.problems.push(...problemsOf(error))
  }
  draft.fail(`${describeFailure(result)} (uninstall)`)
  await closeRevision(outer, open)
  return { ...result, status: 'failed', succeeded: false, revision: lock.number }
}
