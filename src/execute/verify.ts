import { LiveState } from '../kube/live-state.ts'
import { awaitReady } from './await-ready.ts'
import type { ExecutionContext } from './context.ts'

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
    if (relapsed.length === 0) return
    await Promise.all(relapsed.map((run) => awaitReady(context, run)))
  }
}
