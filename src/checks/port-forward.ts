import { randomBytes } from 'node:crypto'
import { Duplex } from 'node:stream'

// The API server forwards a port over a WebSocket. Node's own client takes neither a client certificate nor
// a proxy agent, and the one exchange needs only binary frames, so they are read and written here (RFC 6455).

const Opcode = { continuation: 0, binary: 2, close: 8 } as const

const Channel = { data: 0, error: 1 } as const

/** Far above the 32 KiB that the kubelet sends at a time. */
const largestFrame = 4 * 1024 * 1024

export function upgradeHeaders(): Record<string, string> {
  return {
    accept: '*/*',
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': randomBytes(16).toString('base64'),
    'sec-websocket-protocol': 'v4.channel.k8s.io'
  }
}

function toFrame(data: Buffer): Buffer {
  const payload = Buffer.concat([Buffer.of(Channel.data), data])
  const { length } = payload
  const size = length < 126 ? [0x80 | length] : [0x80 | 126, length >> 8, length & 0xff]
  const mask = randomBytes(4)
  const masked = payload.map((byte, index) => byte ^ mask.readUInt8(index % 4))
  return Buffer.concat([Buffer.of(0x80 | Opcode.binary, ...size), mask, masked])
}

/** The frame at the start of `bytes`, once it has arrived whole. */
function firstFrame(bytes: Buffer): { opcode: number; payload: Buffer; end: number } | undefined {
  if (bytes.length < 2) return undefined
  const short = bytes.readUInt8(1) & 0x7f
  const start = short === 127 ? 10 : short === 126 ? 4 : 2
  if (bytes.length < start) return undefined
  const end = start + (short === 127 ? Number(bytes.readBigUInt64BE(2)) : short === 126 ? bytes.readUInt16BE(2) : short)
  return bytes.length < end
    ? undefined
    : { opcode: bytes.readUInt8(0) & 0x0f, payload: bytes.subarray(start, end), end }
}

/** A connection to one port of a pod, over a socket that the API server has upgraded. */
export class ForwardedPort extends Duplex {
  readonly #socket: Duplex
  /** Each channel starts with a message that only repeats the port. */
  readonly #opened = new Set<number>()
  #channel: number = Channel.data
  #unread = Buffer.alloc(0)

  constructor(socket: Duplex) {
    super()
    this.#socket = socket
    socket.on('data', (chunk: Buffer) => this.#receive(chunk))
    socket.on('end', () => this.push(null))
    socket.on('error', (error) => this.destroy(error))
  }

  /** node:http calls this on whatever it takes for a socket. The request's signal is the time limit. */
  setTimeout(): this {
    return this
  }

  override _read(): void {
    this.#socket.resume()
  }

  override _write(chunk: Buffer, _encoding: string, done: (error?: Error | null) => void): void {
    const frames = []
    for (let at = 0; at < chunk.length; at += 32_768) frames.push(toFrame(chunk.subarray(at, at + 32_768)))
    this.#socket.write(Buffer.concat(frames), done)
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#socket.destroy()
    done(error)
  }

  #receive(chunk: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, chunk])
    for (let frame = firstFrame(this.#unread); frame; frame = firstFrame(this.#unread)) {
      const { opcode, payload, end } = frame
      this.#unread = this.#unread.subarray(end)
      if (opcode === Opcode.close) this.#socket.end()
      if (opcode === Opcode.continuation) this.#deliver(payload)
      if (opcode !== Opcode.binary || payload.length === 0) continue
      this.#channel = payload.readUInt8(0)
      this.#deliver(payload.subarray(this.#opened.has(this.#channel) ? 1 : 3))
      this.#opened.add(this.#channel)
    }
    if (this.#unread.length > largestFrame) this.destroy(new Error('the forwarded port sent a frame that is too large'))
  }

  #deliver(data: Buffer): void {
    if (data.length === 0) return
    if (this.#channel === Channel.error) this.destroy(new Error(data.toString()))
    else if (!this.push(data)) this.#socket.pause()
  }
}
