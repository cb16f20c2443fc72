import { knownTypes } from '../kube/known-types.ts'
import type { Pod } from '../model/pod-spec.ts'
import { messageOf } from '../model/problem.ts'
import { warn } from '../session/session.ts'
import type { ExecutionContext } from './context.ts'
import type { ResourceRun } from './resource-run.ts'

/** Ends with the wait for the StatefulSet, which has begun by now. */
export async function deleteStuckPods(
  { session, watches }: ExecutionContext,
  { tracker, waiting, subject }: ResourceRun
): Promise<void> {
  const tried = new Set<string>()
  const findStuck = (): Pod | undefined => {
    const pod = tracker?.judgement.podToDelete
    return pod && !tried.has(pod.metadata.name) ? pod : undefined
  }
  for (;;) {
    const pod = waiting && (await watches.until(findStuck, waiting).catch(() => undefined))
    if (!pod) return
    const { name, uid, namespace = '' } = pod.metadata
    tried.add(name)
    const warning = await session.cluster.delete({ type: knownTypes.pod, namespace, name }, uid, 'Background').then(
      () => `Deleted Pod/${name}: it is a broken pod of an old revision, and ${subject} was stuck waiting for it.`,
      (error: unknown) =>
        `${subject} is stuck on Pod/${name} of an old revision. Delete that pod by hand: ${messageOf(error)}`
    )
    warn(session, warning)
  }
}
