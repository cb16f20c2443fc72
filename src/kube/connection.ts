import { stringify } from 'node:querystring'
import pLimit, { type LimitFunction } from 'p-limit'
import pRetry from 'p-retry'
import { fromJson, hashOf, toJson } from '../model/json.ts'
import { omit } from '../model/object.ts'
import { messageOf, UserError } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'
import { codeOf, describeRequest, isCertificateError, readText, type Answer } from '../system/http.ts'
import { Interruption, pause, until } from '../system/signals.ts'
import { ApiError, hasStatus, isBadBody, isRefusal, isWebhookDown, refusalOf } from './api-error.ts'
import { Credentials, RenewalError, type HideSecret } from './credentials.ts'
import type { Access } from './kubeconfig.ts'
import { Transport, type RequestKind } from './transport.ts'
import { parseWarnings, WarningFilter } from './warnings.ts'

export interface ApiRequest {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE'
  path: string
  query?: Record<string, string | undefined>
  body?: unknown
  contentType?: string
  accept?: string
  /** For a request that the API server passes on to a pod: these headers go along, and any status is an answer. */
  forwarded?: Record<string, string>
  signal: AbortSignal
  /** Awaited before every attempt, so that a retry cannot outlive the lock. */
  beforeAttempt?: () => Promise<void>
  /** Skips the queue and times out sooner. */
  isUrgent?: boolean
  /** Limits the attempts, for a caller that retries by itself or can do without the result. */
  attempts?: number
  /** Called for each attempt that got no response from the API server, and may still reach it. */
  onNoAnswer?: () => void
  /** Gets the Warning headers of each response, also of an error. */
  onWarnings?: (texts: string[]) => void
}

/** The timeout of each attempt: short at first, and then longer than the server's own 60 s, for slow webhooks. */
const silences = [10_000, 20_000, 40_000, 65_000]

const retryWindows = { neverConnected: 25_000, serverError: 45_000 }

/** An apply is parsed as YAML, which refuses or rewrites these characters when they are raw. */
function encodeBody(body: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return toJson(body).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, escape)
}

/** Logs an attempt when its headers arrive, and again if its body breaks off. */
async function traceRequest(
  { method, path, query = {}, signal }: ApiRequest,
  exchange: Promise<Answer>,
  debug: (text: string) => void
): Promise<void> {
  const started = performance.now()
  const mode = query.dryRun ? ' (dry run)' : query.watch ? ' (watch)' : ''
  const log = (outcome: string | number): void => debug(describeRequest(method, path, outcome, started) + mode)
  try {
    const { status, body } = await exchange
    log(status)
    body.once('error', (error) => signal.aborted || log(codeOf(error) || 'failed'))
  } catch (error) {
    log(signal.aborted ? 'aborted' : codeOf(error) || 'failed')
  }
}

/** Authenticated requests to one API server: kept alive, many at once, and repeated where that can help. */
export class Connection {
  readonly access: Access
  readonly warnings = new WarningFilter()
  /** The server's words for each. Most callers do without the answer, and a plan has to say so. */
  readonly deniedReads = new Set<string>()
  readonly #credentials: Credentials
  readonly #transport: Transport
  readonly #queue: LimitFunction
  #clockOffset?: number
  #isAuthenticated = false
  /** The latest error that no success has followed, to explain a timeout. */
  lastError?: string
  /** Gets a line for each attempt at a request. */
  debug?: (text: string) => void

  static async open(access: Access, env: Environment, hide: HideSecret): Promise<Connection> {
    const transport = await Transport.open(access.cluster, env)
    return new Connection(access, new Credentials(access, env, hide), transport)
  }

  private constructor(access: Access, credentials: Credentials, transport: Transport) {
    this.access = access
    this.#credentials = credentials
    this.#transport = transport
    this.#queue = pLimit(transport.concurrency)
  }

  /** Tells clusters apart, even two behind one tunnel address. */
  get identity(): string {
    return hashOf([this.#transport.server.href, this.authority])
  }

  /** The same through any tunnel or proxy. */
  get authority(): string {
    return hashOf(this.#transport.trust.ca?.toString().replace(/\s/g, '') ?? this.#transport.server.href)
  }

  /** The server's time, from its Date headers: runners' clocks are not trusted. Up to a second behind. */
  now(): number {
    return this.#clockOffset === undefined ? Date.now() : performance.now() + this.#clockOffset
  }

  async send(request: ApiRequest): Promise<unknown> {
    return this.#retrying(request, (silenceMs) => {
      const attempt = async (): Promise<unknown> => {
        try {
          const text = await readText(await this.#attempt(request, silenceMs, 'short'))
          return request.accept === '*/*' ? text : fromJson(text)
        } finally {
          this.#queue.concurrency = this.#transport.concurrency
        }
      }
      // The requests ahead in the queue, and the wait for the lock, may have later deadlines.
      return until(request.isUrgent ? attempt() : this.#queue(attempt), request.signal)
    })
  }

  /** One attempt at a watch or a log, outside the queue, because it stays open. */
  stream(request: ApiRequest, silenceMs: number): Promise<Answer> {
    return this.#attempt(request, silenceMs, request.query?.watch ? 'watch' : 'other')
  }

  async #attempt(request: ApiRequest, silenceMs: number, kind: RequestKind): Promise<Answer> {
    const { method, signal } = request
    const { server } = this.#transport
    signal.throwIfAborted()
    const credential = this.#credentials.current ?? (await until(this.#credentials.renew(), signal))
    await request.beforeAttempt?.()
    const query = stringify(omit(request.query, (name) => request.query?.[name] === undefined))
    const url = new URL(server.pathname.replace(/\/$/, '') + request.path + (query && `?${query}`), server)
    const body = request.body === undefined ? undefined : encodeBody(request.body)
    const headers = {
      accept: request.accept ?? 'application/json',
      'accept-encoding': request.query?.watch ? 'identity' : 'gzip',
      'user-agent': 'kube-release',
      ...request.forwarded,
      ...(body && {
        'content-type': request.contentType ?? 'application/json',
        'content-length': Buffer.byteLength(body)
      }),
      // As with kubectl, credentials never travel in the clear.
      ...(url.protocol === 'https:' && this.#credentials.headers(credential))
    }
    const exchange = this.#transport.exchange(url, credential, { method, headers, body, signal, silenceMs }, kind)
    if (this.debug) void traceRequest(request, exchange, this.debug)
    const answer = await exchange
    // A pod's Date header and its 401 say nothing about the API server.
    if (request.forwarded) return answer
    this.#readClock(answer)
    request.onWarnings?.(parseWarnings(answer.headers.warning))
    if (answer.status >= 200 && answer.status < 300) {
      this.#isAuthenticated = true
      this.lastError = undefined
      return answer
    }
    if (answer.status === 401) this.#credentials.reject(credential)
    throw await refusalOf(answer)
  }

  #readClock({ headers }: Answer): void {
    const offset = Date.parse(headers.date ?? '') - performance.now()
    if (Number.isNaN(offset)) return
    // Each header is rounded down and delayed, so the largest offset is the truest, unless the clock was set back.
    const isSetBack = offset < (this.#clockOffset ?? offset) - 5000
    this.#clockOffset = isSetBack ? offset : Math.max(this.#clockOffset ?? offset, offset)
  }

  async #retrying(request: ApiRequest, attempt: (silenceMs: number) => Promise<unknown>): Promise<unknown> {
    const started = performance.now()
    const seen = { silences: 0, refusals: 0 }
    const isRetryable = (error: Error): boolean => {
      const elapsed = performance.now() - started
      if (error instanceof RenewalError) return elapsed < retryWindows.serverError
      if (error instanceof UserError || error instanceof Interruption || isCertificateError(error)) return false
      if (!(error instanceof ApiError)) return this.#clockOffset !== undefined || elapsed < retryWindows.neverConnected
      if (error.status === 401) return ++seen.refusals <= (this.#isAuthenticated ? 3 : 1)
      if (isBadBody(error) || isWebhookDown(error)) return false
      return (
        error.status === 429 || ((error.status >= 500 || error.status === 408) && elapsed < retryWindows.serverError)
      )
    }
    const silence = (): number => (request.isUrgent && seen.silences === 0 ? 4000 : (silences[seen.silences] ?? 65_000))
    try {
      return await pRetry(() => attempt(silence()), {
        retries: (request.attempts ?? Infinity) - 1,
        minTimeout: 50,
        maxTimeout: 2000,
        randomize: true,
        signal: request.signal,
        onFailedAttempt: ({ error }) => {
          if (!(error instanceof ApiError) || error.status > 500) request.onNoAnswer?.()
        },
        shouldRetry: async ({ error }) => {
          if (request.signal.aborted || !isRetryable(error)) return false
          this.lastError = error.message || codeOf(error)
          if (codeOf(error) === 'ETIMEDOUT') seen.silences++
          if (error instanceof ApiError && error.retryAfterMs) await pause(error.retryAfterMs, request.signal)
          return true
        }
      })
    } catch (error) {
      request.signal.throwIfAborted()
      throw this.#explain(error)
    }
  }

  #explain(error: unknown): unknown {
    const { origin } = this.#transport.server
    if (hasStatus(error, 401))
      return new Error(`The cluster at ${origin} rejected the credentials (401). They may have expired.`)
    if (isRefusal(error) || error instanceof Interruption) return error
    const advice = isCertificateError(error)
      ? "Check the kubeconfig's certificates."
      : 'Check the address, the proxy and any firewall.'
    return new Error(`Cannot reach the cluster at ${origin}: ${messageOf(error) || codeOf(error)}. ${advice}`)
  }
}
