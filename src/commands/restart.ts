import { noChange, type ResourceChange } from '../changes/change.ts'
import { patchLocally } from '../changes/local-apply.ts'
import { asPredicted } from '../changes/predicted-change.ts'
import { effectOnPods, plannedResult } from '../changes/results.ts'
import { desiredFromRevision } from '../engine/desired/from-history.ts'
import { resourcesFromLive } from '../engine/desired/look-up-kinds.ts'
import { planAndLock } from '../engine/plan-and-lock.ts'
import { asPlanned } from '../execute/context.ts'
import { runPlan, withLeftoversWarned } from '../execute/run-plan.ts'
import { currentRevision, findNamed } from '../history/current-revision.ts'
import { RevisionDraft } from '../history/revision-draft.ts'
import { checkAwake, isGood, isPaused, isUnfinished } from '../history/revisions.ts'
import { LiveState } from '../kube/live-state.ts'
import { problemsFor } from '../kube/rejection.ts'
import { isLastHeldBy } from '../lock/lock-state.ts'
import { withRevision } from '../lock/with-revision.ts'
import { normalize } from '../manifest/normalize.ts'
import { displayName, keyOf } from '../model/identity.ts'
import { isRolledOut } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import { refuseIfAny, UserError, type Problem } from '../model/problem.ts'
import type { Revision } from '../model/revision.ts'
import { resultOf, type ResourceResult, type Result } from '../model/run-report.ts'
import { count } from '../model/wording.ts'
import { planRestart, restartChange, whyNotRestartable } from '../plan/restart.ts'
import { dryRunUpdate } from '../preflight/dry-run.ts'
import { isDeniedToReader } from '../preflight/read-only.ts'
import { findHeld } from '../rollout/held-objects.ts'
import { keepingHistory, warn, type Session } from '../session/session.ts'
import { readStoredRelease } from '../store/read-history.ts'

/** The annotation that does it is of no interest. */
function asRestarts(resources: ResourceResult[], changes: ResourceChange[]): ResourceResult[] {
  const details = new Map(changes.map((change) => [keyOf(change.resource.id), effectOnPods(change).details]))
  return resources.map((resource) => ({
    ...resource,
    diff: undefined,
    reasons: undefined,
    details: details.get(keyOf(resource)) ?? []
  }))
}

/** One change for each workload of the release. The server has checked those that restart. */
async function workloadChanges(session: Session, state: LiveState, current: Revision): Promise<ResourceChange[]> {
  const { release, settings, cluster } = session
  const entries = (current.data?.inventory ?? []).filter(
    (entry) => entry.declared && isRolledOut(entry) && entry.mode !== 'external' && entry.mode !== 'patch'
  )
  const what = 'a Deployment, StatefulSet or DaemonSet'
  const named = new Set(settings.only.map((name) => keyOf(findNamed('only', name, entries, what, release))))
  const problems: Problem[] = []
  const chosen = new Set<string>()
  const workloads = new Map<string, KubeObject>()
  state.expect(entries)
  const found = await Promise.all(entries.map(async (entry) => ({ entry, live: await state.find(entry) })))
  for (const { entry, live } of found) {
    const key = keyOf(entry)
    if (live) workloads.set(key, live)
    if (named.size > 0 && !named.has(key)) continue
    const why = whyNotRestartable(live, release, entry.mode)
    const message = `${displayName(entry, release)} cannot be restarted, because ${why}.`
    if (live && !why && isScaledToZero(live))
      warn(session, `${displayName(entry, release)} is scaled to zero, so it has no pod to restart.`)
    if (!why) chosen.add(key)
    else if (named.has(key) || (!live && isGood(current))) problems.push({ message })
    else warn(session, message)
  }
  refuseIfAny(problems)
  if (chosen.size === 0) throw new UserError(`Release ${release.name} has no workload that can be restarted.`)

  const origin = { file: `revision ${current.number}` }
  const objects = [...workloads.values()].map((live) => normalize({ object: structuredClone(live), origin }).object)
  const resources = await resourcesFromLive(session, state.discovery, objects, current.number)
  const changes = await Promise.all(
    resources.map(async (resource) => {
      const live = workloads.get(resource.key) as KubeObject
      if (!chosen.has(resource.key)) return noChange(resource, live)
      const change = restartChange(resource, live, cluster.connection.now())
      const options = { manager: change.manager, isAutoscaled: false }
      const checked = await dryRunUpdate(cluster, resource, live, change.body, options).catch(
        async (error: unknown) => {
          if (!(await isDeniedToReader(session, error))) problems.push(...problemsFor(resource, error))
        }
      )
      return checked
        ? { ...change, result: checked.result }
        : asPredicted({ ...change, result: patchLocally(live, change.body) })
    })
  )
  refuseIfAny(problems)
  return changes
}

/** Holds the current revision, so that no deploy comes between, and makes no new one. */
export function restart(first: Session): Promise<Result> {
  const { settings, release } = first
  return planAndLock(keepingHistory(first), async ({ session, stored }) => {
    const current = currentRevision(stored.history, session.release, session.preview)
    if (!current.data)
      throw new UserError(
        `Helm wrote revision ${current.number} of release ${release.name}. Deploy it with adopt: true first.`
      )
    checkAwake(current, release)
    if (isPaused(current))
      throw new UserError(`The rollout of revision ${current.number} is paused. Run promote or abort first.`)

    const state = new LiveState(session)
    const [held] = await findHeld(state, release, current.data.inventory)
    if (held && !isUnfinished(current.status))
      throw new UserError(
        `A rollout that did not end still holds ${displayName(held.id, release)}. Run abort or a deploy first.`
      )
    const [changes, desired] = await Promise.all([
      workloadChanges(session, state, current),
      desiredFromRevision(session, state, stored.history, current)
    ])
    const common = { revision: current.number, commit: current.data.run.commit }
    if (settings.dryRun) {
      const planned = changes.map((change) => plannedResult(change))
      return resultOf('planned', { ...common, resources: asRestarts(planned, changes) })
    }

    const ended = await withRevision(session, stored, new RevisionDraft(current), async (open) => {
      const restarting = changes.filter(({ action }) => action !== 'none').length
      session.tell({ type: 'phase', text: `Restarting ${count(restarting, 'workload')}` })
      // Without the store: a new fingerprint in the inventory would hide earlier manual edits from the next deploy.
      const plan = planRestart(changes, { ...desired, notes: '' }, settings)
      const ran = await runPlan(open.guard(session), plan, asPlanned, 'restarted')
      // A tag that has moved gives the new pods another digest.
      if (open.draft.data.images) open.draft.data.images = ran.result.images ?? open.draft.data.images
      return withLeftoversWarned(session, ran)
    })
    return ended && { ...ended, ...common, resources: asRestarts(ended.resources, changes) }
  })
}

/** For the post step: lets go of the revision that a killed restart held. There is nothing to undo. */
export async function recoverRestart(session: Session, holder: string): Promise<Result> {
  const stored = await readStoredRelease(session)
  const current = stored.history.at(-1)
  if (current && isLastHeldBy(stored, holder))
    await withRevision(keepingHistory(session), stored, new RevisionDraft(current), () => Promise.resolve())
  return resultOf('failed', { problems: [{ message: 'The run was cancelled. A restart that had begun continues.' }] })
}
