import { once } from 'node:events'
import { connect, constants, type ClientHttp2Session, type OutgoingHttpHeaders } from 'node:http2'
import { isIP } from 'node:net'
import { connect as connectTls, type ConnectionOptions } from 'node:tls'
import { MiB } from '../model/limits.ts'
import { answerOf, silence, type Answer, type Exchange } from './http.ts'
import { until, whenAborted } from './signals.ts'

const reset = (): Error => Object.assign(new Error('the connection was closed'), { code: 'ECONNRESET' })

/** All requests to one server on one connection, which saves a handshake for each that is in flight. */
export class Http2Connection {
  /** Undefined until the server has said whether it speaks HTTP/2. */
  isSpoken?: boolean
  readonly #server: URL
  readonly #tls: ConnectionOptions
  #session?: Promise<ClientHttp2Session | undefined>

  constructor(server: URL, tls: ConnectionOptions) {
    this.#server = server
    this.#tls = tls
  }

  /** One attempt at a request. Undefined, with nothing sent, if the server speaks only HTTP/1.1. */
  async exchange(
    url: URL,
    request: Pick<Exchange, 'method' | 'headers' | 'body' | 'silenceMs'> & { signal: AbortSignal }
  ): Promise<Answer | undefined> {
    const { method, headers, body, silenceMs, signal } = request
    const opening = (this.#session ??= this.#open(silenceMs))
    const forget = (): void => {
      if (this.#session === opening) this.#session = undefined
    }
    const session = await until(opening, signal).catch((error: unknown) => {
      if (!signal.aborted) forget()
      throw error
    })
    if (!session) return undefined
    // The server has said goodbye, as it does to spread its load.
    if (session.closed || session.destroyed) {
      forget()
      return this.exchange(url, request)
    }
    return new Promise((resolve, reject) => {
      const all = { ...(headers as OutgoingHttpHeaders), ':method': method, ':path': url.pathname + url.search }
      const stream = session.request(all, { endStream: body === undefined })
      const abort = (): void => void stream.destroy(signal.reason as Error)
      whenAborted(signal, abort)
      stream.setTimeout(silenceMs, () => {
        // The connection may be dead, so the next attempt gets a new one.
        forget()
        stream.destroy(silence(silenceMs))
        session.close()
      })
      stream.on('error', reject)
      stream.on('close', () => {
        signal.removeEventListener('abort', abort)
        reject(reset())
      })
      stream.on('response', (answer) =>
        resolve(answerOf(Number(answer[constants.HTTP2_HEADER_STATUS]), answer, stream))
      )
      if (body !== undefined) stream.end(body)
    })
  }

  async #open(silenceMs: number): Promise<ClientHttp2Session | undefined> {
    const host = this.#server.hostname.replace(/^\[|\]$/g, '')
    const port = Number(this.#server.port || 443)
    const socket = connectTls({
      host,
      port,
      servername: isIP(host) ? undefined : host,
      ...this.#tls,
      ALPNProtocols: ['h2', 'http/1.1']
    })
    const timer = setTimeout(() => socket.destroy(silence(silenceMs)), silenceMs)
    await once(socket.setNoDelay(), 'secureConnect').finally(() => clearTimeout(timer))
    this.isSpoken = socket.alpnProtocol === 'h2'
    if (!this.isSpoken) return void socket.destroy()
    // The default windows of 64 KiB would cost a round trip for each 64 KiB of a list.
    const session = connect(this.#server.origin, {
      createConnection: () => socket,
      maxSessionMemory: 512,
      settings: { initialWindowSize: 4 * MiB }
    })
    session.once('connect', () => session.setLocalWindowSize(16 * MiB))
    // Each of its streams gets the error too.
    return session.on('error', () => undefined)
  }
}
