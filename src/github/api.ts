import type { getOctokit } from '@actions/github'
import pRetry from 'p-retry'
import { textAt, valueAt } from '../model/field-path.ts'
import { delayed, pause, timeLimited } from '../system/signals.ts'
import { loadUndici } from './lazy-undici.ts'

export type Rest = ReturnType<typeof getOctokit>['rest']

/** What every request takes: the repository, and its time limit. */
export interface Common {
  owner: string
  repo: string
  request: { signal: AbortSignal }
}

export const statusOf = (error: unknown): number => Number(valueAt(error, 'status') ?? 500)

/** How long GitHub asks us to wait; undefined for a refusal that waiting does not mend. */
function delayFor(error: Error): number | undefined {
  const status = statusOf(error)
  const header = (name: string): string | undefined => textAt(error, 'response', 'headers', name)
  if (status !== 403 && status !== 429) return status >= 500 ? 0 : undefined
  if (header('retry-after')) return Number(header('retry-after')) * 1000
  if (header('x-ratelimit-remaining') === '0')
    return Math.max(0, Number(header('x-ratelimit-reset')) * 1000 - Date.now())
  return status === 429 || /rate limit/i.test(error.message) ? 5000 : undefined
}

const longestDelayMs = 60_000

/** GitHub's REST API with retries, which @actions/github lacks. */
export class GitHubApi {
  readonly #repository: { owner: string; repo: string }
  readonly #cancel: AbortSignal
  readonly #connect: () => Promise<Rest>
  #rest?: Promise<Rest>

  constructor(token: string, apiUrl: string, repository: string, cancel: AbortSignal) {
    const [owner = '', repo = ''] = repository.split('/')
    this.#repository = { owner, repo }
    // A cancelled step has a few seconds left to say so; the post step does the rest.
    this.#cancel = delayed(cancel, 6500)
    // Loaded on first use, so that a run without GitHub work starts sooner.
    this.#connect = async () => {
      const [github] = await Promise.all([import('@actions/github'), loadUndici()])
      return github.getOctokit(token, { baseUrl: apiUrl, log: silent }).rest
    }
  }

  /** `work` may be repeated whole, so work that creates something must first look for it. */
  async call<T>(work: (rest: Rest, common: Common) => Promise<T>): Promise<T> {
    const rest = await (this.#rest ??= this.#connect())
    const attempt = (): Promise<T> =>
      work(rest, {
        ...this.#repository,
        request: { signal: timeLimited(15_000, 'GitHub did not answer.', this.#cancel) }
      })
    return pRetry(attempt, {
      retries: 3,
      minTimeout: 400,
      signal: this.#cancel,
      shouldRetry: async ({ error }) => {
        const delay = delayFor(error)
        if (delay === undefined || !(delay <= longestDelayMs)) return false
        await pause(delay, this.#cancel)
        return true
      }
    })
  }
}

const ignore = (): void => undefined

const silent = { debug: ignore, info: ignore, warn: ignore, error: ignore }
