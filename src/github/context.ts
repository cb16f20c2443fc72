import { existsSync, readFileSync } from 'node:fs'
import { textAt, valueAt } from '../model/field-path.ts'
import type { Run } from '../model/revision.ts'
import type { Environment } from '../model/text-file.ts'
import type { PullRequest } from '../preview/rules.ts'

/** What the runner says about this run. */
export interface RunContext {
  run: Run
  event?: string
  /** The event's own. */
  pullRequest?: PullRequest
  apiUrl: string
}

function pullRequestIn(payload: unknown): PullRequest | undefined {
  const own = valueAt(payload, 'pull_request')
  const commented = valueAt(payload, 'issue', 'pull_request') ? valueAt(payload, 'issue') : undefined
  const number = Number(valueAt(own ?? commented, 'number') ?? (own && valueAt(payload, 'number')))
  if (!number) return undefined
  const [head, base] = ['head', 'base'].map((side) => textAt(own, side, 'repo', 'full_name'))
  // A fork that has been deleted leaves null.
  const isFork =
    valueAt(own, 'head', 'repo') === null ||
    (head !== undefined && head !== (base ?? textAt(payload, 'repository', 'full_name') ?? head))
  return {
    number,
    isFork,
    isClosed: own !== undefined && (textAt(payload, 'action') === 'closed' || textAt(own, 'state') === 'closed')
  }
}

export function readContext(env: Environment): RunContext {
  const { GITHUB_EVENT_PATH: eventPath, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: runId } = env
  const payload: unknown = eventPath && existsSync(eventPath) ? JSON.parse(readFileSync(eventPath, 'utf8')) : {}
  const server = env.GITHUB_SERVER_URL || 'https://github.com'
  return {
    event: env.GITHUB_EVENT_NAME,
    pullRequest: pullRequestIn(payload),
    apiUrl: env.GITHUB_API_URL || 'https://api.github.com',
    run: {
      // GITHUB_SHA is a merge commit there, which nobody would recognise.
      commit: textAt(payload, 'pull_request', 'head', 'sha') ?? (env.GITHUB_SHA || undefined),
      repository: repository || undefined,
      // Run numbers count within a workflow file, whose display name need not be unique.
      workflow: /[^/]+(?=@)/.exec(env.GITHUB_WORKFLOW_REF ?? '')?.[0] ?? (env.GITHUB_WORKFLOW || undefined),
      number: Number(env.GITHUB_RUN_NUMBER) || undefined,
      attempt: Number(env.GITHUB_RUN_ATTEMPT) || undefined,
      url: repository && runId ? `${server}/${repository}/actions/runs/${runId}` : undefined,
      actor: env.GITHUB_ACTOR || undefined
    }
  }
}

/** Every input that the step was given, known or not. */
export function givenInputs(env: Environment): Map<string, string> {
  const given = Object.entries(env).filter(([name]) => name.startsWith('INPUT_'))
  return new Map(given.map(([name, value]) => [name.slice('INPUT_'.length).toLowerCase(), value ?? '']))
}
