import { stubOf } from '../changes/body.ts'
import { deletionResult, unpatched } from '../changes/results.ts'
import { sharerAnnotation } from '../changes/shared-objects.ts'
import { decideDeletionsAgain } from '../deletion/decide-deletions.ts'
import { isDue, type Deletion, type DeletionBasis } from '../deletion/rules/deletion.ts'
import { ignoring } from '../kube/api-error.ts'
import { LiveState } from '../kube/live-state.ts'
import { keyOf } from '../model/identity.ts'
import { annotationOf } from '../model/object.ts'
import { patchManager } from '../model/ownership.ts'
import { messageOf, problemOf, type Problem } from '../model/problem.ts'
import type { ResourceResult } from '../model/run-report.ts'
import { count, listSome } from '../model/wording.ts'
import { deletionPolicyOf } from '../session/session.ts'
import { Interruption } from '../system/signals.ts'
import type { ExecutionContext } from './context.ts'
import { DeletionRun } from './deletion-run.ts'
import { propagationFor, waitUntilGone } from './writer.ts'

/** `isAwaited` says that `awaitGone` follows. There is no run for a deletion that has been called off. */
export async function deleteObject(
  context: ExecutionContext,
  run: DeletionRun | undefined,
  isAwaited: boolean
): Promise<void> {
  if (!run) return
  const { cluster, release } = context.session
  const { entry, type, live, action } = run.deletion
  if (!type || !live || !isDue(run.deletion)) return
  const address = { type, namespace: entry.namespace, name: entry.name }
  try {
    if (action === 'unpatch') {
      const mark = sharerAnnotation(release, live)
      // Of a shared object only the mark goes: its owner needs the fields that this release set last.
      const unpatching = annotationOf(live, mark)
        ? cluster.patch(address, { metadata: { annotations: { [mark]: null } } })
        : cluster.apply(address, stubOf(live), { manager: patchManager(release), force: false })
      await unpatching.catch(ignoring(404, 409))
      return finish(context, run)
    }
    const object = await cluster.delete(address, live.metadata.uid, propagationFor(live))
    if (!object || !isAwaited) return finish(context, run)
    run.terminating = { address, object }
    run.state = 'terminating'
  } catch (error) {
    if (!(error instanceof Interruption)) [run.state, run.refusal] = ['undeleted', messageOf(error)]
    throw error
  }
}

export async function awaitGone(context: ExecutionContext, run: DeletionRun | undefined): Promise<void> {
  if (!run?.terminating) return
  await waitUntilGone(context.session, context.watches, run.terminating.address, run.terminating.object)
  finish(context, run)
}

function finish({ session, store }: ExecutionContext, run: DeletionRun): void {
  const isUnpatched = run.deletion.action === 'unpatch'
  run.state = isUnpatched ? 'applied' : 'gone'
  store?.draft.forget(run.deletion.entry, session.cluster.connection.now())
  session.tell({
    type: 'changed',
    subject: run.subject,
    ...(isUnpatched ? { change: 'updated', text: unpatched } : { change: 'deleted' })
  })
}

/** Takes up the deletions that follow, and notes in the inventory what stays. */
export async function confirmDeletions(
  context: ExecutionContext,
  planned: Deletion[],
  basis: DeletionBasis | undefined
): Promise<void> {
  const { session, store } = context
  const due = planned.filter(isDue)
  const register = (deletions: Deletion[]): void => {
    for (const deletion of deletions)
      context.deletions.set(keyOf(deletion.entry), new DeletionRun(session.release, deletion))
  }
  register(planned)
  const pruned = due.filter(({ isHookPolicy, entry }) => !isHookPolicy && !entry.isCopy).length
  if (pruned > 0) session.tell({ type: 'phase', text: `Removing ${count(pruned, 'object')}` })
  const state = new LiveState(session, context.discovery)
  const policy = deletionPolicyOf(session, basis?.isUninstall ?? false)
  const decided = basis && due.length > 0 ? await decideDeletionsAgain(state, policy, planned, basis) : planned
  register(decided)
  for (const { entry, action } of decided) {
    if (action === 'keep') store?.draft.inventory.delete(keyOf(entry))
    else if (action === 'forget') store?.draft.forget(entry, session.cluster.connection.now())
    else store?.draft.retire(entry)
  }
}

/** What became of each, and what should have gone and did not. */
export function describeDeletions({ deletions, watches }: ExecutionContext): {
  resources: ResourceResult[]
  leftovers: Problem[]
} {
  const runs = [...deletions.values()]
  const leftovers = runs.flatMap((run) => {
    const obstacle = run.obstacle(watches)
    return obstacle ? problemOf(run.subject, ` could not be deleted: ${obstacle}`) : []
  })
  const unreached = runs.filter(({ state, deletion }) => state === 'planned' && isDue(deletion))
  const blocking = leftovers.flatMap(({ subject }) => subject ?? [])
  const why = blocking.length > 0 ? `${listSome(blocking, 3)} must be deleted first` : 'the run ended first'
  if (unreached.length > 0)
    leftovers.push({ message: `Not deleted, because ${why}: ${listSome(unreached.map(({ subject }) => subject))}` })
  const resources = runs.flatMap((run) =>
    run.state === 'planned'
      ? deletionResult(run.deletion, 'left', `not deleted, because ${why}`)
      : deletionResult(run.deletion, run.state, run.obstacle(watches))
  )
  return { resources, leftovers }
}
