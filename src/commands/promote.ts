import { changeRelease } from '../engine/change-release.ts'
import { desiredFromRevision } from '../engine/desired/from-history.ts'
import { withSharing } from '../engine/desired/sharing.ts'
import { typedResources } from '../engine/desired/typed.ts'
import { readRelease } from '../engine/plan-and-lock.ts'
import { lastGood } from '../history/revisions.ts'
import type { LiveState } from '../kube/live-state.ts'
import { UserError, type Problem } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { History, PausedRollout, StoredRevision } from '../model/revision.ts'
import { whyTooLong } from '../model/rollout.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { splitByAction } from '../plan/hooks.ts'
import { pausedRevision } from '../rollout/rules/paused.ts'
import { secretsOf } from '../secrets/held-secrets.ts'
import type { Session } from '../session/session.ts'

function meantRevision(history: History, { settings, release }: Session): StoredRevision {
  const paused = pausedRevision(history)
  if (paused && (settings.revision ?? paused.number) === paused.number) return paused
  throw new UserError(
    paused
      ? `Revision ${settings.revision} is not the paused one, which is ${paused.number}. Nothing was changed.`
      : `Release ${release.name} in namespace ${release.namespace} has no paused rollout. It may have been promoted, aborted or replaced; see command: status.`
  )
}

/** The release as the paused run wanted it. What that has run already does not run again. */
async function desiredFromPause(session: Session, state: LiveState, revision: StoredRevision): Promise<DesiredRelease> {
  const paused = revision.data?.paused
  if (!paused) throw new UserError(revision.damage ?? `Revision ${revision.number} holds no rollout.`)
  const { strategy, steps, passed, done, runsTests, release } = paused
  const tooLong = whyTooLong(steps.slice(passed.length - 1), session.settings.timeout)
  if (tooLong) throw new UserError(tooLong)
  const problems: Problem[] = []
  const { hooks } = session.settings
  const typed = async (manifests: PausedRollout['resources']): Promise<Resource[]> =>
    (await typedResources(session, state.discovery, manifests, {}, problems)).map((resource) => {
      const declaredName =
        manifests.find(({ origin }) => origin === resource.origin)?.declaredName ?? resource.declaredName
      const runsAlways = resource.directives.runsAlways || declaredName !== resource.id.name
      return { ...resource, declaredName, directives: { ...resource.directives, runsAlways } }
    })
  const all = await withSharing(session.release, state, await typed(paused.resources))
  const { resources } = splitByAction(all, 'upgrade', { hooks, test: runsTests })
  const dormant = await typed(paused.dormant)
  return {
    ...release,
    action: 'upgrade',
    resources,
    dormant,
    leftAlone: new Set(dormant.map(({ key }) => key)),
    secrets: secretsOf(revision),
    chart: revision.chart,
    rollout: { strategy, steps, resumed: { steps: passed, done } },
    problems
  }
}

/** What may be deleted or taken over, and how the end is judged, is the word of the deploy that paused. */
function asDeployed(session: Session, { number, data }: StoredRevision): Session {
  const { prune, adopt } = data?.paused?.inputs ?? session.settings
  const own = { timeout: session.settings.timeout, wait: true, revision: number }
  const settings = { ...session.settings, ...data?.intent?.options, prune, adopt, ...own }
  return { ...session, settings }
}

export async function promote(given: Session): Promise<Result> {
  const { session, stored } = await readRelease(given)
  return changeRelease(asDeployed(session, meantRevision(stored.history, session)), {
    desired: (current, state, { history }) => desiredFromPause(current, state, meantRevision(history, current))
  })
}

/** A rollback to the stable version, which ends a rollout that is paused, or that a killed run has left. */
export function abort(session: Session): Promise<Result> {
  return changeRelease(session, {
    desired: async (current, state, { history }) => {
      const [latest, good] = [history.at(-1), lastGood(history)]
      if (pausedRevision(history)) meantRevision(history, current)
      if (good && latest?.data?.inventory.some(({ isCopy }) => isCopy))
        return desiredFromRevision(current, state, history, good, true)
      const found = { revision: latest?.number, commit: good?.data?.run.commit, remarks: ['No rollout is paused.'] }
      return resultOf(current.settings.dryRun ? 'planned' : 'unchanged', found)
    }
  })
}
