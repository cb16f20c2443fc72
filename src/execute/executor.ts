import type { Operation } from '../plan/operation.ts'
import { Interruption, type Scope } from '../system/signals.ts'

export interface JournalEntry {
  /** `interrupted` had started when the run was stopped. */
  state: 'done' | 'failed' | 'interrupted'
  error?: unknown
}

/** What happened to each operation, by id. One that never started is absent. */
export type Journal = Map<string, JournalEntry>

export interface ExecutorOptions {
  perform: (operation: Operation) => Promise<void> | void
  /** Once it is aborted, nothing new starts. A write that is under way is left to finish, so that its result is known. */
  stop: Scope
  stopsOthers: (failed: Operation) => boolean
}

/** Runs any plan: all that is free at once, and nothing after a failed dependency. It never throws for an operation. */
export function execute(operations: Operation[], { perform, stop, stopsOthers }: ExecutorOptions): Promise<Journal> {
  const unmet = new Map(operations.map(({ id, after }) => [id, new Set(after)]))
  const dependents = new Map(operations.map(({ id }): [string, Operation[]] => [id, []]))
  if (unmet.size < operations.length) throw new Error('Two operations of the plan have the same id.')
  for (const operation of operations) {
    for (const id of new Set(operation.after)) {
      if (!dependents.get(id)?.push(operation))
        throw new Error(`${operation.id} follows ${id}, which is not in the plan.`)
    }
  }

  const journal: Journal = new Map()
  const { promise, resolve } = Promise.withResolvers<Journal>()
  let running = 0
  const attempt = async (operation: Operation): Promise<JournalEntry> => {
    try {
      await perform(operation)
      return { state: 'done' }
    } catch (error) {
      if (error instanceof Interruption) return { state: 'interrupted', error }
      if (stopsOthers(operation)) stop.abort()
      return { state: 'failed', error }
    }
  }
  const start = (free: Operation[]): void => {
    for (const operation of free) {
      if (stop.signal.aborted) break
      running++
      void attempt(operation).then((entry) => {
        journal.set(operation.id, entry)
        running--
        const next = entry.state === 'done' ? (dependents.get(operation.id) ?? []) : []
        start(next.filter(({ id }) => unmet.get(id)?.delete(operation.id) && unmet.get(id)?.size === 0))
      })
    }
    if (running === 0) resolve(journal)
  }
  start(operations.filter(({ after }) => after.length === 0))
  return promise
}

export const isDone = (journal: Journal, id: string): boolean => journal.get(id)?.state === 'done'
