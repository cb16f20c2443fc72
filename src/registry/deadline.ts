import { scopeOf, timeLimited } from '../system/signals.ts'
import type { RegistryAccess } from './access.ts'

/** Gives `work` a signal that also aborts after `waitMs` and when the work is over, which ends all that it started. */
export async function withDeadline<T>(
  access: RegistryAccess,
  work: (limited: RegistryAccess) => Promise<T>
): Promise<T> {
  const scope = scopeOf(access.signal)
  try {
    const result = await work({ ...access, signal: timeLimited(access.waitMs, 'No answer in time.', scope.signal) })
    access.signal.throwIfAborted()
    return result
  } finally {
    scope.abort()
  }
}
