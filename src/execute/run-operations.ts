import { listSome } from '../model/wording.ts'
import { isDeletion, type Operation } from '../plan/operation.ts'
import { note } from '../session/session.ts'
import { Interruption, scopeOf } from '../system/signals.ts'
import type { ExecutionContext } from './context.ts'
import { execute, type Journal } from './executor.ts'
import { perform } from './perform.ts'

const reminderMs = 10_000

function logStillWaiting({ session, runs, deletions, watches }: ExecutionContext): void {
  const busy = [...runs.values()].filter(({ state, activity }) => state === 'pending' || activity)
  const lines = busy.map(({ subject, tracker, activity }) => `${subject} (${activity ?? tracker?.verdict.summary})`)
  if (lines.length > 0) note(session, `Still waiting for ${listSome(lines, 10)}.`)
  const going = [...deletions.values()]
    .filter(({ state }) => state === 'terminating')
    .map((run) => `${run.subject} (${run.obstacle(watches)})`)
  if (going.length > 0) note(session, `Still waiting for the deletion of ${listSome(going, 10)}.`)
}

async function performLogged(operation: Operation, context: ExecutionContext): Promise<void> {
  if (operation.type === 'barrier') return
  const started = performance.now()
  const debug = (text: string): void =>
    context.session.tell({ type: 'debug', text: `Operation ${operation.id} (${operation.type}): ${text}` })
  debug('started')
  try {
    await perform(operation, context)
    debug(`done in ${Math.round(performance.now() - started)} ms`)
  } catch (error) {
    debug(error instanceof Interruption ? 'interrupted' : 'failed')
    throw error
  }
}

export function runOperations(
  outer: Omit<ExecutionContext, 'stopped'>,
  operations: Operation[],
  stopsOnFailure: boolean
): Promise<Journal> {
  const stop = scopeOf(outer.session.cluster.signal)
  const context = { ...outer, stopped: stop.signal }
  const reminder = setInterval(() => logStillWaiting(context), reminderMs)
  return execute(operations, {
    perform: (operation) => performLogged(operation, context),
    stop,
    stopsOthers: (operation) => stopsOnFailure && !isDeletion(operation)
  }).finally(() => {
    clearInterval(reminder)
    stop.abort()
  })
}
