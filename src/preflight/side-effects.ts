import { changedSharedObjects } from '../changes/shared-objects.ts'
import { missingCheckTargets } from '../checks/missing-targets.ts'
import { objectsToDelete, type DeletionPolicy } from '../deletion/rules/deletion.ts'
import { movedWorkloads, replacedRelease } from '../deletion/rules/guards/wrong-release.ts'
import type { LiveState } from '../kube/live-state.ts'
import { refuseIfAny } from '../model/problem.ts'
import type { Tell } from '../model/progress.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { mixedWithNeighbours } from '../preview/neighbours.ts'
import { notice, warn } from '../session/session.ts'
import { contestedRoutes } from '../wiring/contested-routes.ts'
import { missingGateways } from '../wiring/missing-gateways.ts'
import { replacedHosts } from '../wiring/rules/route-claims.ts'

function tellOfReplacedHosts(tell: Tell, { changes, deletions, removes }: Snapshot): void {
  const settled = changes.filter(({ isProvisional }) => !isProvisional)
  const pruned = removes ? objectsToDelete(deletions) : []
  const hosts = replacedHosts(
    [...settled.flatMap(({ live }) => live ?? []), ...pruned],
    settled.flatMap(({ result, body }) => result ?? body)
  )
  if (hosts.length > 0) notice({ tell }, `After this deploy, the release no longer serves ${listSome(hosts)}.`)
}

/** Refuses a deploy that would delete or redirect what its user did not name, and warns of one that may. */
export async function checkSideEffects(
  state: LiveState,
  snapshot: Snapshot,
  { release, preview, allowDataLoss }: DeletionPolicy,
  prunes: boolean,
  tell: Tell
): Promise<void> {
  if (snapshot.desired.restores || snapshot.desired.action === 'delete' || snapshot.desired.rollout?.resumed) return
  refuseIfAny(prunes ? movedWorkloads(snapshot, release, allowDataLoss) : [])
  refuseIfAny(replacedRelease(snapshot, allowDataLoss))
  const { refusals, warnings } = changedSharedObjects(snapshot, release)
  const [targets, gateways, ...redirections] = await Promise.all([
    missingCheckTargets(state, snapshot),
    missingGateways(release, state, snapshot),
    contestedRoutes(release, state, snapshot),
    mixedWithNeighbours(release, preview !== undefined, state, snapshot)
  ])
  // Any other release may mean to take over from the one that serves now.
  const findings = preview ? refusals : warnings
  findings.push(...redirections.flat())
  refuseIfAny([...refusals, ...gateways.refusals, ...targets.refusals])
  for (const problem of [...warnings, ...gateways.warnings, ...targets.warnings]) warn({ tell }, problem)
  tellOfReplacedHosts(tell, snapshot)
}
