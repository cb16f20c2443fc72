import { existsSync, readFileSync } from 'node:fs'
import { valueAt } from '../model/field-path.ts'
import type { Run } from '../model/revision.ts'
import type { Environment } from '../model/text-file.ts'
import { readEvent, type Event } from './event.ts'

/** What the runner says about this run. */
export interface RunContext {
  /** Its commit is the workflow's own. RunSource knows the one that is deployed. */
  run: Run
  event: Event
  apiUrl: string
  serverUrl: string
}

export function readContext(env: Environment): RunContext {
  const { GITHUB_EVENT_PATH: eventPath, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: runId } = env
  const payload: unknown = eventPath && existsSync(eventPath) ? JSON.parse(readFileSync(eventPath, 'utf8')) : {}
  const server = env.GITHUB_SERVER_URL || 'https://github.com'
  const commit = env.GITHUB_SHA || undefined
  // Only in a push event is it the time of this very push, and a number.
  const pushedAt = env.GITHUB_EVENT_NAME === 'push' ? valueAt(payload, 'repository', 'pushed_at') : undefined
  return {
    event: readEvent(env.GITHUB_EVENT_NAME, payload, repository, commit),
    apiUrl: env.GITHUB_API_URL || 'https://api.github.com',
    serverUrl: server,
    run: {
      commit,
      repository: repository || undefined,
      // Run numbers count within a workflow file, whose display name need not be unique.
      workflow: /[^/]+(?=@)/.exec(env.GITHUB_WORKFLOW_REF ?? '')?.[0] ?? (env.GITHUB_WORKFLOW || undefined),
      number: Number(env.GITHUB_RUN_NUMBER) || undefined,
      attempt: Number(env.GITHUB_RUN_ATTEMPT) || undefined,
      url: repository && runId ? `${server}/${repository}/actions/runs/${runId}` : undefined,
      actor: env.GITHUB_ACTOR || undefined,
      pushedAt: typeof pushedAt === 'number' ? new Date(pushedAt * 1000).toISOString() : undefined
    }
  }
}
