import type { Readable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { MiB } from '../model/limits.ts'
import { messageOf, UserError } from '../model/problem.ts'
import { codeOf, describeRequest, exchange, isCertificateError, type Answer } from '../system/http.ts'
import { isLoopback } from '../system/proxy.ts'
import { pause } from '../system/signals.ts'
import type { RegistryAccess } from './access.ts'
import { Connections } from './connections.ts'
import { apiHostOf } from './rules/address.ts'
import { LookUpFailure, reasons } from './rules/why-unknown.ts'

export interface Request {
  method: 'HEAD' | 'GET' | 'POST'
  accept?: string
  authorization?: string
  form?: URLSearchParams
}

interface Received extends Omit<Answer, 'body'> {
  /** Empty unless the status is 200. */
  body: Buffer
}

export interface Reply extends Received {
  /** Who gave it, after any redirects. */
  url: URL
  /** Whether a redirect led to another origin, so that the host that was asked does not vouch for it. */
  isForeign: boolean
}

/** Far above any real manifest or token. */
const mostBytes = 4 * MiB
const mostRedirects = 5
const retryPausesMs = [100, 300, 900]

const isTlsMissing = (error: unknown): boolean =>
  isCertificateError(error) && /wrong version number|packet length too long/.test(messageOf(error))

class ServerError extends LookUpFailure {}

function mayPass(error: unknown): boolean {
  if (error instanceof LookUpFailure || error instanceof UserError) return error instanceof ServerError
  return !isCertificateError(error) && !/^(ENOTFOUND|ECONNREFUSED)$/.test(codeOf(error))
}

/** HTTP with one registry and the servers that it names. Rejects only with a LookUpFailure. */
export class RegistryClient {
  readonly host: string
  readonly access: RegistryAccess
  readonly #connections: Connections
  readonly #api: URL
  #isPlainHttp = false

  constructor(host: string, access: RegistryAccess) {
    this.host = host
    this.access = access
    this.#connections = new Connections(host, access)
    this.#api = new URL(`https://${apiHostOf(host)}/v2/`)
  }

  /** As in Docker, a registry on this machine is tried with TLS first, and may do without. */
  async sendToApi(path: string, request: Request): Promise<Reply> {
    if (!this.#isPlainHttp) {
      try {
        return await this.send(new URL(this.#api.href + path), request)
      } catch (error) {
        const { cause } = error as LookUpFailure
        const mayBeOnPort80 = this.#api.port === '' && codeOf(cause) === 'ECONNREFUSED'
        if (!isLoopback(this.#api) || !(isTlsMissing(cause) || mayBeOnPort80)) throw error
        this.#isPlainHttp = true
      }
    }
    return this.send(new URL(`http://${this.host}/v2/${path}`), request)
  }

  async send(first: URL, request: Request): Promise<Reply> {
    let [url, isForeign] = [first, false]
    for (let redirects = 0; redirects <= mostRedirects; redirects++) {
      this.#refuseClearText(url)
      const reply = await this.#sendWithRetries(url, isForeign ? { ...request, authorization: undefined } : request)
      const { location } = reply.headers
      if (![301, 302, 303, 307, 308].includes(reply.status) || !location) return { ...reply, url, isForeign }
      const next = URL.parse(location, url.href)
      isForeign ||= next?.origin !== first.origin
      // A form holds a credential, and is nothing without it.
      if (!next || (isForeign && request.form)) break
      url = next
    }
    throw new LookUpFailure(reasons.redirects(this.nameOf(first)))
  }

  nameOf(url: URL): string {
    return url.host === this.#api.host ? this.host : `${url.host}, to which ${this.host} points,`
  }

  /** A registry elsewhere has no business with the plain ports of this machine. */
  #refuseClearText(url: URL): void {
    if (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url) && isLoopback(this.#api))) return
    throw new LookUpFailure(reasons.insecure(this.host, `${url.protocol}//${url.host}`))
  }

  /** Not p-retry: where the deadline falls in a pause, the last failure is still the one to report. */
  async #sendWithRetries(url: URL, request: Request, [pauseMs, ...later] = retryPausesMs): Promise<Received> {
    try {
      return await this.#sendOnce(url, request)
    } catch (error) {
      const { signal } = this.access
      const failure =
        error instanceof LookUpFailure ? error : new LookUpFailure(this.#explain(url, error), { cause: error })
      if (pauseMs === undefined || !mayPass(error)) throw failure
      await pause(pauseMs, signal).catch(() => Promise.reject(failure))
      return this.#sendWithRetries(url, request, later)
    }
  }

  async #sendOnce(url: URL, { method, form, ...given }: Request): Promise<Received> {
    const { signal, waitMs, debug } = this.access
    const started = performance.now()
    // A path that another server chose may be signed.
    const shown = url.origin + (url.host === this.#api.host ? url.pathname : '')
    const { status, headers, body } = await exchange(url, {
      ...(await this.#connections.optionsFor(url)),
      method,
      signal,
      // The deadline comes first.
      silenceMs: 2 * waitMs,
      body: form?.toString(),
      headers: {
        'user-agent': 'kube-release',
        ...(given.accept && { accept: given.accept }),
        ...(given.authorization && { authorization: given.authorization }),
        ...(form && { 'content-type': 'application/x-www-form-urlencoded' })
      }
    }).catch((error: unknown) => {
      debug(describeRequest(method, shown, codeOf(error) || 'failed', started))
      throw error
    })
    debug(describeRequest(method, shown, status, started))
    try {
      // An answer that is read to its end frees the socket for the next request.
      if (method === 'HEAD') await finished(body.resume()).catch(() => undefined)
      // 501 is how a server says that it has no HEAD.
      if (status >= 500 && status !== 501) throw new ServerError(reasons.status(this.nameOf(url), status))
      return { status, headers, body: method !== 'HEAD' && status === 200 ? await this.#read(url, body) : Buffer.of() }
    } finally {
      body.destroy()
    }
  }

  async #read(url: URL, body: Readable): Promise<Buffer> {
    const chunks: Buffer[] = []
    let bytes = 0
    for await (const chunk of body as AsyncIterable<Buffer>) {
      bytes += chunk.length
      if (bytes > mostBytes) throw new LookUpFailure(reasons.nonsense(this.nameOf(url), `over ${mostBytes / MiB} MiB`))
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  }

  #explain(url: URL, error: unknown): string {
    const server = this.nameOf(url)
    if (this.access.signal.aborted) return reasons.silent(server, this.access.waitMs)
    if (error instanceof UserError) return reasons.proxyRefused(server, error.message)
    if (isTlsMissing(error)) return reasons.withoutTls(server)
    if (/CERT|UNABLE_TO_VERIFY/.test(codeOf(error))) return reasons.untrusted(server, codeOf(error))
    return reasons.unreachable(server, codeOf(error) || messageOf(error))
  }
}
