import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import https, { type RequestOptions } from 'node:https'
import { pipeline, type Readable } from 'node:stream'
import type { SecureContext } from 'node:tls'
import { createGunzip } from 'node:zlib'
import { isFields } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import { whenAborted } from './signals.ts'
import { systemContext } from './trust.ts'

export interface Exchange extends RequestOptions {
  body?: string
  secureContext?: SecureContext
  /** How long the other side may stay silent, before its answer or within it. */
  silenceMs: number
}

export interface Answer {
  status: number
  headers: IncomingMessage['headers']
  body: Readable
}

/** What either version of HTTP can send. */
export interface PlainRequest extends Pick<Exchange, 'body' | 'silenceMs'> {
  method: string
  headers: OutgoingHttpHeaders
  signal: AbortSignal
}

export const silence = (ms: number): Error =>
  Object.assign(new Error(`no answer for ${ms / 1000}s`), { code: 'ETIMEDOUT' })

export function answerOf(status: number, headers: Answer['headers'], raw: Readable): Answer {
  const isZipped = headers['content-encoding'] === 'gzip'
  // Whoever reads the body gets the pipeline's error.
  return { status, headers, body: isZipped ? pipeline(raw, createGunzip(), () => undefined) : raw }
}

/** A proxy's answer to CONNECT would otherwise pass for the server's. Only its 5xx and the like are worth a retry. */
function proxyRefusal(url: URL, status: number): Error {
  const refusal = `proxy answered ${status} when asked to connect to ${url.host}`
  if (status >= 500 || status === 429 || status === 408) return new Error(`the ${refusal}`)
  const advice = status === 407 ? "Check the user and password in the proxy's address" : 'Allow that host in the proxy'
  return new UserError(`The ${refusal}. ${advice}, or bypass it (proxy-url, HTTPS_PROXY, NO_PROXY).`)
}

/** One attempt at a request. node:http, because fetch takes neither a client certificate nor a proxy agent. */
export function exchange(url: URL, { body, silenceMs, signal, ...options }: Exchange): Promise<Answer> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    if (url.protocol === 'https:' && !options.ca && !options.cert) options.secureContext ??= systemContext()
    const request = (url.protocol === 'https:' ? https : http).request(url, options)
    // The socket's own timeout starts too late to cover a stalled handshake or proxy.
    const timer = setTimeout(() => fail(silence(silenceMs)), silenceMs)
    const fail = (error: Error): void => {
      clearTimeout(timer)
      request.destroy(error)
      reject(error)
    }
    request.on('error', fail)
    request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) fail(proxyRefusal(url, statusCode))
    })
    const stopListening = signal && whenAborted(signal, () => fail(signal.reason as Error))
    request.on('close', () => {
      clearTimeout(timer)
      stopListening?.()
    })
    request.on('response', (response) => {
      clearTimeout(timer)
      response.setTimeout(silenceMs, () => response.destroy(silence(silenceMs)))
      resolve(answerOf(response.statusCode ?? 0, response.headers, response))
    })
    request.on('upgrade', (response, socket, head) => {
      clearTimeout(timer)
      socket.unshift(head)
      resolve({ status: 101, headers: response.headers, body: socket })
    })
    request.end(body)
  })
}

/** With events, because stream/consumers is slow over hundreds of small answers. */
export function readText({ body }: Answer): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    body.on('data', (chunk: Buffer) => chunks.push(chunk))
    body.on('end', () => resolve(Buffer.concat(chunks).toString())).on('error', reject)
    if (body.errored) reject(body.errored)
  })
}

export function codeOf(error: unknown): string {
  return isFields(error) && typeof error.code === 'string' ? error.code : ''
}

export function isCertificateError(error: unknown): boolean {
  return /CERT|UNABLE_TO_VERIFY|ERR_OSSL|ERR_SSL|EPROTO/.test(codeOf(error))
}

/** A line for the debug log. `started` is from `performance.now`. A query is left out, because it may hold a secret. */
export function describeRequest(method: string, path: string, outcome: string | number, started: number): string {
  return `${method} ${path.split('?')[0]} ${outcome} ${Math.round(performance.now() - started)}ms`
}
