import { imagesByContainer } from '../images/rules/workload-images.ts'
import { LiveState } from '../kube/live-state.ts'
import { problemOf, refuseIfAny, type Problem } from '../model/problem.ts'
import { awaitReady } from './await-ready.ts'
import type { ExecutionContext } from './context.ts'
import type { ResourceRun } from './resource-run.ts'

/** The owner of one of `workloads` may be a controller that puts its own image back, whose pods are then ready. */
function revertedImages({ change: { resource, body, result = body }, tracker, subject }: ResourceRun): Problem[] {
  if (resource.directives.mode !== 'images' || !tracker) return []
  const [written, now] = [imagesByContainer(result), imagesByContainer(tracker.object)]
  return Object.keys(imagesByContainer(body))
    .filter((name) => now[name] !== written[name])
    .map((name) =>
      problemOf(
        subject,
        `: someone changed the image of container ${name} to ${now[name]} during the deploy. If a controller such as Argo CD or Flux keeps it in sync, set the image there.`
      )
    )
}

/** Green means that all are ready together, not that each once was. */
export async function verify(context: ExecutionContext): Promise<void> {
  const { session, discovery, runs } = context
  const lasting = [...runs.values()].filter(
    ({ tracker, change }) => tracker && !tracker.logs && !change.resource.directives.hook
  )
  for (;;) {
    // What was ready at once has no watch. It is read again if the run has spent time on something else.
    const hasWaited =
      [...runs.values()].some((run) => run.hasWaited || run.tracker?.hasWaited) || context.result.checks !== undefined
    const unwatched = hasWaited ? lasting.filter(({ tracker }) => !tracker?.isWatched) : []
    const state = new LiveState(session, discovery)
    state.expect(unwatched.map(({ change }) => change.resource.id))
    await Promise.all(
      unwatched.map(async ({ change: { resource }, tracker }) =>
        tracker?.see(await state.get(resource.type, resource.id))
      )
    )

    const relapsed = lasting.filter(({ tracker }) => tracker?.look() !== 'ready')
    if (relapsed.length === 0) return refuseIfAny(lasting.flatMap(revertedImages))
    await Promise.all(relapsed.map((run) => awaitReady(context, run)))
  }
}
