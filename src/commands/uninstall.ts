import { deletionResult } from '../changes/results.ts'
import { decideDeletions } from '../deletion/decide-deletions.ts'
import { listData } from '../deletion/list-namespace.ts'
import { otherReleasesIn, removedPreviews } from '../deletion/rules/guards/namespace-contents.ts'
import { changeRelease, type Goal } from '../engine/change-release.ts'
import { desiredNothing } from '../engine/desired/from-history.ts'
import { asPlanned } from '../execute/context.ts'
import { runPlan, withLeftoversWarned } from '../execute/run-plan.ts'
import { noSuchRelease } from '../history/current-revision.ts'
import { checkGate, digestOf } from '../history/plan-digest.ts'
import type { LiveState } from '../kube/live-state.ts'
import { uniqueBy } from '../model/collections.ts'
import { keyOf } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { Metadata } from '../model/object.ts'
import type { Preview } from '../model/revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { planDeletionsOnly } from '../plan/planners.ts'
import { readPreview } from '../preview/find-previews.ts'
import { isSameRepository } from '../preview/rules/namespace.ts'
import { deletionPolicyOf, type Session } from '../session/session.ts'
import { deleteSecrets } from '../store/tidy-history.ts'

/** A missing release is success. A preview that was killed before its first record may still have left its namespace. */
async function withoutHistory(
  session: Session,
  state: LiveState,
  desired: DesiredRelease,
  holds: Metadata[]
): Promise<Result> {
  const { release, settings, cluster } = session
  const deletions = await decideDeletions(state, deletionPolicyOf(session, true), { candidates: [], declared: [] })
  const plan = { desired, history: [], changes: [], deletions, removes: true }
  const planDigest = digestOf(plan, cluster.connection.identity, release)
  if (settings.expectPlan !== 'none') checkGate(settings.expectPlan, planDigest)
  const remarks = [noSuchRelease(release)]
  if (settings.dryRun) {
    const planned = deletions.flatMap((deletion) => deletionResult(deletion, 'planned'))
    return resultOf('planned', { remarks, planDigest, resources: planned })
  }
  // `helm uninstall` leaves them.
  await deleteSecrets(session, holds)
  const { resources } = withLeftoversWarned(
    session,
    await runPlan(session, planDeletionsOnly(deletions, settings.wait), asPlanned, 'uninstalled')
  )
  return resultOf('uninstalled', { remarks, resources, holds: [] })
}

function removeRelease(session: Session, reconsider?: Goal['reconsider']): Promise<Result> {
  const desired: Goal['desired'] = async (current, state, { history, index }) => {
    const nothing = await desiredNothing(current, state, history)
    return history.length > 0
      ? nothing
      : ((await reconsider?.()) ?? withoutHistory(current, state, nothing, index.holds))
  }
  return changeRelease(session, { desired, reconsider })
}

async function hasNeighbours({ cluster, release }: Session): Promise<boolean> {
  return otherReleasesIn(release.namespace, await listData(cluster, release.namespace), release).length > 0
}

/** A preview that went earlier has kept its copies for those that shared them. Its guards say whether any still does. */
async function removeKeptCopies(session: Session, { repository }: Preview): Promise<Result[]> {
  const { cluster, release } = session
  const desired: Goal['desired'] = async (current, state, { history }) =>
    history.at(-1)?.status === 'uninstalled' ? desiredNothing(current, state, history) : resultOf('skipped')
  const results: Result[] = []
  for (const name of removedPreviews(await listData(cluster, release.namespace))) {
    const found = name && name !== release.name ? await readPreview(session, { ...release, name }) : undefined
    if (found && isSameRepository(found.preview.repository, repository))
      results.push(await changeRelease({ ...session, release: found.release, preview: found.preview }, { desired }))
  }
  return results
}

export async function uninstall(session: Session, reconsider?: Goal['reconsider']): Promise<Result> {
  const { preview, settings } = session
  if (!preview || settings.dryRun) return removeRelease(session, reconsider)
  const hadNeighbours = await hasNeighbours(session)
  const first = await removeRelease(session, reconsider)
  if (first.status !== 'uninstalled') return first
  const namespace = first.resources.find((one) => isKind(one, Kind.namespace))?.change
  const hasShared = namespace !== 'deleted' && first.resources.some(({ change }) => change === 'updated')
  const later = hasShared ? await removeKeptCopies(session, preview) : []
  // Previews that are removed at the same time each leave the namespace to the others, so the last to end looks again.
  if (hadNeighbours && namespace === 'kept' && !(await hasNeighbours(session)))
    later.push(await removeRelease(session, reconsider))
  const resources = uniqueBy(
    [first, ...later].flatMap((one) => one.resources),
    keyOf
  )
  return { ...(later.find(({ succeeded }) => !succeeded) ?? first), resources }
}
