import { asPlanned } from '../execute/context.ts'
import { runPlan } from '../execute/run-plan.ts'
import { RevisionDraft } from '../history/revision-draft.ts'
import { isUnfinished } from '../history/revisions.ts'
import { LiveState } from '../kube/live-state.ts'
import { lockedRevision } from '../lock/lock-state.ts'
import { withRevision } from '../lock/with-revision.ts'
import { bareId } from '../model/identity.ts'
import { isCustomResource, isWorkload } from '../model/kinds.ts'
import { isOwnedBy } from '../model/ownership.ts'
import type { InventoryEntry } from '../model/revision.ts'
import { resultOf, type ResourceResult, type Result } from '../model/run-report.ts'
import { formatDuration } from '../model/wording.ts'
import { toOperation } from '../plan/operation.ts'
import { lastDeployOf, readPreview } from '../preview/find-previews.ts'
import { sleepingPatch } from '../preview/rules/sleep.ts'
import type { Target } from '../rollout/rules/rollout.ts'
import { keepingHistory, type Session } from '../session/session.ts'
import { readStoredRelease } from '../store/read-history.ts'

/** Only what a deploy writes again, since nothing else would wake. */
async function awakeWorkloads(session: Session, inventory: InventoryEntry[]): Promise<Target[]> {
  const state = new LiveState(session)
  const entries = inventory.filter(
    (entry) =>
      entry.declared && entry.mode === 'owned' && !entry.isHook && (isWorkload(entry) || isCustomResource(entry))
  )
  state.expect(entries)
  const find = async (entry: InventoryEntry): Promise<Target[]> => {
    const type = await state.discovery.anyVersion(entry)
    const live = type && (await state.get(type, entry))
    return type && live && isOwnedBy(live, session.release) && sleepingPatch(live) ? [{ type, id: bareId(entry) }] : []
  }
  return (await Promise.all(entries.map(find))).flat()
}

/** Scales an idle preview to zero, holding its revision as a restart does. Undefined if it sleeps already, or is in use. */
export async function putToSleep(given: Session): Promise<Result | undefined> {
  const session = keepingHistory(given)
  const { settings, cluster } = session
  const stored = await readStoredRelease(session)
  const current = stored.history.at(-1)
  // A paused rollout cannot be scaled to zero and back.
  if (!current?.data || lockedRevision(stored) || isUnfinished(current.status)) return undefined
  const idleMs = cluster.connection.now() - lastDeployOf(current)
  const objects =
    idleMs > (settings.previewSleep ?? Infinity) ? await awakeWorkloads(session, current.data.inventory) : []
  if (objects.length === 0) return undefined

  const state = settings.dryRun ? 'planned' : 'applied'
  const asleep = resultOf('asleep', {
    revision: current.number,
    commit: current.data.run.commit,
    resources: objects.map(({ id }): ResourceResult => ({ ...id, change: 'updated', state, details: ['asleep'] })),
    remarks: [
      `This preview was not deployed for ${formatDuration(idleMs)}, so it is asleep: it is scaled to zero, and keeps its data. The next deploy wakes it. Push a commit, or re-run the job.`
    ]
  })
  if (settings.dryRun) return asleep
  return withRevision(session, stored, new RevisionDraft(current), async (open) => {
    // A deploy that changes nothing takes no lock.
    if ((await readPreview(session, session.release))?.deployedAt !== lastDeployOf(current)) return undefined
    const plan = { changes: [], operations: [toOperation('sleep', { type: 'sleep', objects })], stopsOnFailure: true }
    const { result } = await runPlan(open.guard(session), plan, asPlanned, 'asleep')
    open.draft.data.isAsleep = result.succeeded || undefined
    return result.succeeded ? asleep : result
  })
}
