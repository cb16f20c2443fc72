import { isDebug } from '@actions/core'
import type { getOctokit } from '@actions/github'
import pRetry, { AbortError } from 'p-retry'
import { textAt, valueAt } from '../model/field-path.ts'
import { describeRequest } from '../system/http.ts'
import { delayed, pause, timeLimited, until } from '../system/signals.ts'
import { debug } from './log.ts'

type Octokit = ReturnType<typeof getOctokit>

export type Rest = Octokit['rest']

/** What every request takes: the repository, and its time limit. */
export interface Common {
  owner: string
  repo: string
  request: { signal: AbortSignal }
}

interface CallOptions {
  /** For what a run can do without: it waits for no rate limit, is retried once, and ends with this signal. */
  within?: AbortSignal
}

export const statusOf = (error: unknown): number => Number(valueAt(error, 'status') ?? 500)

/** How long GitHub asks us to wait; undefined for an error that waiting does not fix. */
export function delayFor(error: Error): number | undefined {
  const status = statusOf(error)
  const header = (name: string): string | undefined => textAt(error, 'response', 'headers', name)
  if (status !== 403 && status !== 429) return status >= 500 ? 0 : undefined
  if (header('retry-after')) return Number(header('retry-after')) * 1000
  if (header('x-ratelimit-remaining') === '0')
    return Math.max(0, Number(header('x-ratelimit-reset')) * 1000 - Date.now())
  // A secondary rate limit that names no time asks for at least a minute.
  return status === 429 || /rate limit/i.test(error.message) ? 60_000 : undefined
}

/** These lines need no redactor: a path holds only the repository, numbers and a commit. */
function traceRequests({ hook, request: { endpoint } }: Octokit): void {
  hook.wrap('request', async (send, options) => {
    const started = performance.now()
    let outcome: string | number = 'failed'
    try {
      const response = await send(options)
      outcome = response.status
      return response
    } catch (error) {
      if (valueAt(error, 'response')) outcome = statusOf(error)
      throw error
    } finally {
      debug(`GitHub: ${describeRequest(options.method, new URL(endpoint(options).url).pathname, outcome, started)}`)
    }
  })
}

/** How long one run waits for rate limits, in all. */
const longestWaitMs = 130_000

/** GitHub's REST API with retries, which @actions/github lacks. */
export class GitHubApi {
  readonly #repository: { owner: string; repo: string }
  readonly #cancel: AbortSignal
  readonly #connect: () => Promise<Rest>
  #rest?: Promise<Rest>
  /** A rate limit applies to the token, so every request waits for it: one sent meanwhile can extend it. */
  #limit?: { until: number; error: Error }
  #delayedMs = 0

  constructor(token: string, apiUrl: string, repository: string, cancel: AbortSignal) {
    const [owner = '', repo = ''] = repository.split('/')
    this.#repository = { owner, repo }
    // A cancelled step has a few seconds left to report that; the post step does the rest.
    this.#cancel = delayed(cancel, 6500)
    // Loaded on first use, so that a run without GitHub work starts sooner.
    this.#connect = async () => {
      const github = await import('@actions/github')
      const octokit = github.getOctokit(token, { baseUrl: apiUrl, log: silent })
      if (isDebug()) traceRequests(octokit)
      return octokit.rest
    }
  }

  /** `work` may be repeated whole, so work that creates something must first look for it. */
  async call<T>(work: (rest: Rest, common: Common) => Promise<T>, { within }: CallOptions = {}): Promise<T> {
    const rest = await (this.#rest ??= this.#connect())
    const end = within ?? this.#cancel
    const attempt = async (): Promise<T> => {
      const limit = this.#limit
      if (limit && limit.until > Date.now()) {
        if (within || this.#delayedMs > longestWaitMs) throw new AbortError(limit.error)
        await pause(limit.until - Date.now(), end)
      }
      const signal = timeLimited(15_000, 'GitHub did not answer.', end)
      const answer = work(rest, { ...this.#repository, request: { signal } })
      return within ? until(answer, signal) : answer
    }
    return pRetry(attempt, {
      retries: within ? 1 : 3,
      minTimeout: 400,
      signal: end,
      shouldRetry: ({ error }) => {
        const delay = delayFor(error)
        if (within) return delay === 0
        if (delay) this.#noteLimit(Date.now() + delay, error)
        return delay !== undefined
      }
    })
  }

  #noteLimit(end: number, error: Error): void {
    const added = end - Math.max(this.#limit?.until ?? 0, Date.now())
    if (added <= 0) return
    this.#delayedMs += added
    this.#limit = { until: end, error }
  }
}

const ignore = (): void => undefined

const silent = { debug: ignore, info: ignore, warn: ignore, error: ignore }
