import { messageOf } from '../model/problem.ts'
import { Interruption } from '../system/signals.ts'
import { delayFor, GitHubApi, statusOf } from './api.ts'
import type { RunContext } from './context.ts'
import { isUnprivileged } from './event.ts'
import { warning } from './log.ts'

/** Gives undefined where there is no token, and also after a failure, which becomes a warning. */
export type Ask = <T>(
  failure: string,
  permission: string,
  work: (api: GitHubApi) => Promise<T>
) => Promise<T | undefined>

export function askWith(token: string | undefined, { run, event, apiUrl }: RunContext, cancel: AbortSignal): Ask {
  if (!token || !run.repository) return () => Promise.resolve(undefined)
  const api = new GitHubApi(token, apiUrl, run.repository, cancel)
  return async (failure, permission, work) => {
    try {
      return await work(api)
    } catch (error) {
      // Nobody wants the answer any more.
      if (error instanceof Interruption && error.kind === 'stop') return undefined
      const isDenied = error instanceof Error && statusOf(error) === 403 && delayFor(error) === undefined
      const advice = isUnprivileged(event)
        ? " A fork's token is read-only."
        : ` The job needs the permission ${permission}.`
      const reason = messageOf(error)
        .replaceAll(token, '***')
        .replace(/ - https:\S+$/, '')
        .slice(0, 300)
      warning({ message: `${failure} (${reason}).${isDenied ? advice : ''}` })
      return undefined
    }
  }
}
