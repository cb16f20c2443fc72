import { randomBytes } from 'node:crypto'
import type { ResourceChange } from '../changes/change.ts'
import { markEstablished } from '../changes/established.ts'
import { mustCreateNamespace } from '../changes/namespace.ts'
import { withNodePortMoves } from '../changes/node-ports.ts'
import { decideDeletions } from '../deletion/decide-deletions.ts'
import { isDue } from '../deletion/rules/deletion.ts'
import { distantHistory } from '../deletion/rules/guards/wrong-release.ts'
import { knownInventory } from '../history/inventory.ts'
import { latestData } from '../history/revisions.ts'
import type { LiveState } from '../kube/live-state.ts'
import { keyOf } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { collect, keepProblems, prefixed, problemOf, refuseIfAny, UserError, type Problem } from '../model/problem.ts'
import type { History } from '../model/revision.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { buildGraph } from '../plan/graph.ts'
import { declaredIds, type Snapshot } from '../plan/snapshot.ts'
import { findHeld, markHeld } from '../rollout/held-objects.ts'
import { deletionPolicyOf, hasOwnNamespace, warn, type Session } from '../session/session.ts'
import { withMissingCertificates } from '../wiring/missing-certificates.ts'
import { refuseBrokenWiring } from '../wiring/refuse-broken-wiring.ts'
import type { PlanContext } from './plan-context.ts'
import { Planning } from './planning.ts'
import { checkSideEffects } from './side-effects.ts'

function inOrderOfFiles(problems: Problem[]): Problem[] {
  return problems.toSorted(
    (a, b) => (a.place?.file ?? '').localeCompare(b.place?.file ?? '') || (a.place?.line ?? 0) - (b.place?.line ?? 0)
  )
}

/** Checks everything and writes nothing. Refuses with every problem at once. */
export async function takeSnapshot(
  session: Session,
  state: LiveState,
  desired: DesiredRelease,
  history: History
): Promise<Snapshot> {
  const { settings, release } = session
  const inventory = knownInventory(history, release)
  const hashKey = latestData(history)?.hashKey ?? randomBytes(16).toString('hex')
  const context: PlanContext = { session, state, desired, history, inventory, hashKey }

  // An object that could not be read would show up here again, as an unknown name.
  const orderProblems: Problem[] = []
  const graph = collect(orderProblems, () => buildGraph(desired, settings.wait, orderProblems))
  const problems = desired.problems.length > 0 ? [...desired.problems] : orderProblems
  if (!graph || orderProblems.length > 0) throw new UserError(inOrderOfFiles(problems))

  const isUninstall = desired.action === 'delete'
  const policy = deletionPolicyOf(session, isUninstall)
  const declared = declaredIds(context)

  // Asked now, so that the answer is there when it is needed.
  if (isUninstall) state.runningPods(release.namespace).catch(() => undefined)
  const added = declared.filter((id) => !inventory.has(keyOf(id)))
  state.expect(added, 'new')
  const isAsked = settings.createNamespace || hasOwnNamespace(session)
  const namespaceCheck = state
    .namespace(release.namespace)
    .then((condition) => !isUninstall && mustCreateNamespace(release.namespace, condition, desired.resources, isAsked))
  // Where it is refused, its objects are still checked as far as they can be.
  const isNamespaceComing = namespaceCheck.catch(() => true)
  const planning = new Planning(context, graph, isNamespaceComing)
  const finding = findHeld(state, release, inventory.values())
  const examining = Promise.all([finding, ...desired.resources.map(({ key }) => planning.changeFor(key))]).then(
    ([held, ...planned]) => markHeld(withNodePortMoves(planned.filter((change) => change !== undefined)), held)
  )
  const request = { candidates: [...inventory.values()], declared, changes: examining }
  const [changes, all, createsNamespace] = await Promise.all([
    examining,
    decideDeletions(state, policy, request),
    namespaceCheck.catch((error: unknown) => keepProblems(problems, error))
  ])
  const { earlierCopies = [], deletions = [] } = Object.groupBy(all, ({ entry }) =>
    entry.isCopy && !isUninstall ? 'earlierCopies' : 'deletions'
  )
  for (const { entry, reason, isUnreadable } of isUninstall ? deletions : [])
    if (isUnreadable) problems.push(problemOf(`${entry.kind}/${entry.name}`, `: ${reason}`))
  const refused = inOrderOfFiles([...problems, ...planning.problems])
  const removes = isUninstall || (settings.prune && settings.wait)
  const hasWork =
    changes.some(({ action }) => action !== 'none') ||
    (removes && !planning.hasRefusedWorkload && deletions.some(isDue))
  const restoresTheRest = desired.restores && createsNamespace === false && hasWork
  // Before any refusal, of which it may be the cause.
  for (const problem of distantHistory(context, release)) warn(session, problem)
  if (!restoresTheRest) refuseIfAny(refused)
  const unrestored = refused.map(prefixed('Not restored: '))
  for (const problem of planning.hasRefusedWorkload ? [] : unrestored) warn(session, problem)
  const snapshot: Snapshot = {
    desired,
    history,
    inventory,
    hashKey,
    graph,
    changes: markEstablished(changes, deletions, history),
    deletions,
    earlierCopies,
    held: await finding,
    removes,
    createsNamespace: createsNamespace === true,
    unrestored: planning.hasRefusedWorkload ? unrestored : [],
    takenAt: session.cluster.connection.now()
  }
  const after = ({ isProvisional, result, body }: ResourceChange): KubeObject | undefined =>
    isProvisional ? undefined : (result ?? body)
  await checkSideEffects(state, snapshot, policy, settings.prune, session.tell)
  const ports = isUninstall ? [] : await refuseBrokenWiring(session, state, snapshot, after)
  return withMissingCertificates(session, state, { ...snapshot, ...(ports.length > 0 && { unprovenPorts: ports }) })
}
