import { deletionResult } from '../changes/results.ts'
import { sharerAnnotation } from '../changes/shared-objects.ts'
import { decideDeletionsAgain } from '../deletion/decide-deletions.ts'
import { isDue, type Deletion, type DeletionBasis } from '../deletion/rules/deletion.ts'
import { ignoring } from '../kube/api-error.ts'
import type { Address } from '../kube/cluster.ts'
import { LiveState } from '../kube/live-state.ts'
import { displayName, keyOf, type ReleaseId } from '../model/identity.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { patchManager } from '../model/ownership.ts'
import { messageOf, type Problem } from '../model/problem.ts'
import type { ResourceResult, State } from '../model/run-report.ts'
import { count, listSome } from '../model/wording.ts'
import { deletionPolicyOf } from '../session/session.ts'
import { Interruption } from '../system/signals.ts'
import type { ExecutionContext } from './context.ts'
import type { Watches } from './watches.ts'
import { propagationFor, stubOf, waitUntilGone } from './writer.ts'

function whatHolds({ metadata }: KubeObject): string {
  const finalizers = metadata.finalizers?.filter((name) => name !== 'foregroundDeletion') ?? []
  if (finalizers.length > 0) return `held by the finalizer ${finalizers.join(', ')}`
  return metadata.finalizers?.length ? 'its pods are still ending' : 'still terminating'
}

/** One object's way out of the release, with the inventory kept in step. */
export class DeletionRun {
  readonly deletion: Deletion
  readonly subject: string
  /** `planned` until its turn has come. */
  state: State = 'planned'
  #refusal?: string
  #terminating?: { address: Address; object: KubeObject }

  constructor(release: ReleaseId, deletion: Deletion) {
    this.deletion = deletion
    this.subject = displayName(deletion.entry, release)
  }

  /** `isAwaited` says that `waitUntilGone` follows. */
  async delete(context: ExecutionContext, isAwaited: boolean): Promise<void> {
    const { cluster, release } = context.session
    const { entry, type, live, action } = this.deletion
    if (!type || !live || !isDue(this.deletion)) return
    const address = { type, namespace: entry.namespace, name: entry.name }
    try {
      if (action === 'unpatch') {
        const mark = sharerAnnotation(release)
        // Of a shared object only the mark goes: its owner needs the fields that this release set last.
        const unpatching = annotationOf(live, mark)
          ? cluster.patch(address, { metadata: { annotations: { [mark]: null } } })
          : cluster.apply(address, stubOf(live), { manager: patchManager(release), force: false })
        await unpatching.catch(ignoring(404, 409))
        return this.#finish(context)
      }
      const object = await cluster.delete(address, live.metadata.uid, propagationFor(live))
      if (!object || !isAwaited) return this.#finish(context)
      this.#terminating = { address, object }
      this.state = 'terminating'
    } catch (error) {
      if (!(error instanceof Interruption)) [this.state, this.#refusal] = ['undeleted', messageOf(error)]
      throw error
    }
  }

  async waitUntilGone(context: ExecutionContext): Promise<void> {
    if (!this.#terminating) return
    await waitUntilGone(context.session, context.watches, this.#terminating.address, this.#terminating.object)
    this.#finish(context)
  }

  /** Why it is still there, although it was asked to go. */
  obstacle(watches: Watches): string | undefined {
    const terminating = this.state === 'terminating' ? this.#terminating : undefined
    return terminating ? whatHolds(watches.latest(terminating.address, terminating.object).object) : this.#refusal
  }

  #finish({ session, store }: ExecutionContext): void {
    const isUnpatched = this.deletion.action === 'unpatch'
    this.state = isUnpatched ? 'applied' : 'gone'
    store?.draft.forget(this.deletion.entry, session.cluster.connection.now())
    session.tell({
      type: 'changed',
      subject: this.subject,
      ...(isUnpatched ? { change: 'updated', text: 'patch removed' } : { change: 'deleted' })
    })
  }
}

/** Takes up the deletions that follow, and notes in the inventory what stays. */
export async function confirmDeletions(
  context: ExecutionContext,
  planned: Deletion[],
  basis: DeletionBasis | undefined
): Promise<void> {
  const { session, store } = context
  const due = planned.filter(isDue)
  const takeUp = (deletions: Deletion[]): void => {
    for (const deletion of deletions)
      context.deletions.set(keyOf(deletion.entry), new DeletionRun(session.release, deletion))
  }
  takeUp(planned)
  const pruned = due.filter(({ isHookPolicy }) => !isHookPolicy).length
  if (pruned > 0) session.tell({ type: 'phase', text: `Removing ${count(pruned, 'object')}` })
  const decided =
    basis && due.length > 0
      ? await decideDeletionsAgain(
          new LiveState(session, context.discovery),
          deletionPolicyOf(session, basis.isUninstall),
          planned,
          basis
        )
      : planned
  takeUp(decided)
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
  const leftovers = runs.flatMap((run) =>
    run.obstacle(watches) ? { message: `${run.subject} is not gone: ${run.obstacle(watches)}` } : []
  )
  const unreached = runs.filter(({ state, deletion }) => state === 'planned' && isDue(deletion))
  const why = leftovers.length > 0 ? 'what has to go first is still there' : 'the run ended first'
  if (unreached.length > 0)
    leftovers.push({ message: `Not deleted, because ${why}: ${listSome(unreached.map(({ subject }) => subject))}` })
  const resources = runs.flatMap((run) =>
    run.state === 'planned'
      ? deletionResult(run.deletion, 'left', `not deleted, because ${why}`)
      : deletionResult(run.deletion, run.state, run.obstacle(watches))
  )
  return { resources, leftovers }
}
