import type { LiveState } from '../../kube/live-state.ts'
import { UserError, type Problem } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import type { PausedRollout, StoredRevision } from '../../model/revision.ts'
import { whyTooLong } from '../../model/rollout.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import { splitByAction } from '../../plan/hooks.ts'
import { secretsOf } from '../../secrets/held-secrets.ts'
import type { Session } from '../../session/session.ts'
import { typedResources } from './look-up-kinds.ts'
import { withSharing } from './sharing.ts'

/** The release as the paused run wanted it. What that has run already does not run again. */
export async function desiredFromPause(
  session: Session,
  state: LiveState,
  revision: StoredRevision
): Promise<DesiredRelease> {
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
