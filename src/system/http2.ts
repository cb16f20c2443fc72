import { once } from 'node:events'
import { connect, type ClientHttp2Session } from 'node:http2'
import { Duplex, Readable } from 'node:stream'
import { connect as connectTls, type ConnectionOptions, type TLSSocket } from 'node:tls'
import { MiB } from '../model/limits.ts'
import { answerOf, silence, type Answer, type PlainRequest } from './http.ts'
import { hostOf } from './proxy.ts'
import { whenAborted } from './signals.ts'

const handshakeMs = 4000

const reset = (): Error => Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' })

/**
 * Given the socket itself, Node's session takes it over, and often misses a break that comes during a write.
 * Behind this stream it stays an ordinary socket, which reports every error.
 */
function relayTo(socket: TLSSocket): Duplex {
  const relay = new Duplex({
    read: () => undefined,
    writev: (chunks, done) => socket.write(Buffer.concat(chunks.map(({ chunk }) => chunk as Buffer)), () => done())
  })
  socket.on('data', (chunk: Buffer) => relay.push(chunk))
  return relay.on('finish', () => socket.destroy()).on('close', () => socket.destroy())
}

/** One connection that carries many requests at once. */
export class Http2Connection {
  readonly #session: ClientHttp2Session
  #streams = 0

  /** Undefined if the server speaks only HTTP/1.1. */
  static async open(server: URL, options: ConnectionOptions): Promise<Http2Connection | undefined> {
    const address = { host: hostOf(server), port: Number(server.port || 443) }
    const socket = connectTls({ ...options, ...address, ALPNProtocols: ['h2', 'http/1.1'] }).setNoDelay()
    const timer = setTimeout(() => socket.destroy(silence(handshakeMs)), handshakeMs)
    await Promise.race([once(socket, 'secureConnect'), once(socket, 'close')]).finally(() => clearTimeout(timer))
    if (socket.alpnProtocol !== 'h2') return void socket.destroy()
    // The default windows would cost a round trip for each 64 KiB of a list. The memory is in megabytes.
    const session = connect(server.origin, {
      createConnection: () => relayTo(socket),
      maxSessionMemory: 512,
      settings: { initialWindowSize: 4 * MiB, enablePush: false }
    })
    session.setLocalWindowSize(16 * MiB)
    socket.on('error', (error: Error) => session.destroy(error)).on('close', () => session.destroy(reset()))
    return new Http2Connection(session)
  }

  private constructor(session: ClientHttp2Session) {
    // Each of its streams gets the error too.
    this.#session = session.on('error', () => undefined)
  }

  /** How many requests the server takes at once. None after an error, or a GOAWAY, which balances its load. */
  get capacity(): number {
    const session = this.#session
    return session.closed || session.destroyed ? 0 : (session.remoteSettings.maxConcurrentStreams ?? Infinity)
  }

  /** Whether fewer than `most` requests are on it. Past its capacity, Node would queue a request without saying so. */
  hasRoom(most: number): boolean {
    return this.#streams < Math.min(most, this.capacity)
  }

  /** The requests that are on it can still end. */
  close(): void {
    this.#session.close()
  }

  /** One attempt at a request. */
  exchange(url: URL, { method, headers, body, signal, silenceMs }: PlainRequest): Promise<Answer> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const target = { ':method': method, ':authority': url.host, ':path': url.pathname + url.search }
      const stream = this.#session.request({ ...target, ...headers }, { endStream: body === undefined })
      // A stream that was cut off may end without an error, and a partial response must not count as complete.
      const answer = new Readable({ read: () => stream.resume() })
      let isSettled = false
      const giveUp = (error: Error): void => {
        if (isSettled) return
        isSettled = true
        stream.destroy()
        reject(error)
        // The headers may have come in the same packet, and whoever reads the answer is not listening yet.
        setImmediate(() => answer.destroy(error))
      }
      const fail = (error: Error): void => {
        // The connection itself may be broken.
        if (!isSettled) this.close()
        giveUp(error)
      }
      const stopListening = whenAborted(signal, () => giveUp(signal.reason as Error))
      this.#streams++
      answer.on('error', reject).on('close', () => isSettled || giveUp(reset()))
      stream.setTimeout(silenceMs, () => fail(silence(silenceMs)))
      stream.on('error', fail).on('close', () => {
        this.#streams--
        stopListening()
        if (!isSettled) fail(reset())
      })
      stream.on('response', (received) => {
        let missingBytes = Number(received['content-length'] ?? 0)
        stream.on('data', (chunk: Buffer) => {
          missingBytes -= chunk.length
          if (!answer.push(chunk)) stream.pause()
        })
        stream.on('end', () => {
          if (isSettled || stream.rstCode || missingBytes > 0) return
          isSettled = true
          answer.push(null)
        })
        resolve(answerOf(Number(received[':status']), received, answer))
      })
      if (body !== undefined) stream.end(body)
    })
  }
}
