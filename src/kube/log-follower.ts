import { LogPosition, parseStamped } from '../model/log-position.ts'
import { messageOf } from '../model/problem.ts'
import { splitLines } from '../model/wording.ts'
import { codeOf, silence } from '../system/http.ts'
import { pause, scopeOf } from '../system/signals.ts'
import { hasStatus } from './api-error.ts'
import type { Cluster } from './cluster.ts'
import { isMissingLog, logPath, type LogSource } from './logs.ts'

export interface LogListener {
  /** Whole lines only: half of a secret would pass the redactor. */
  onLine: (text: string) => void
  onGap: (reason: string) => void
}

const tickMs = 100

const longestRetryMs = 3000

/** The log of a container that has ended is all there, so a silence means that the stream has stalled. */
const firstPatienceMs = 3000

/**
 * Reads a container's log to its end, through as many streams as that takes. The API server also ends a stream cleanly
 * when it loses the kubelet, so the end is certain only once the log of an ended container has nothing new.
 */
export class LogFollower {
  /** Kept current by whoever watches the pod. */
  hasEnded = false
  readonly #cluster: Cluster
  readonly #source: LogSource
  readonly #listener: LogListener
  readonly #position = new LogPosition()
  #room: number
  #patienceMs = firstPatienceMs
  #lines = 0
  /** Why the latest stream failed, until another has caught up. */
  #trouble?: string
  /** What followed the last line break, where a stream has ended cleanly and no line has come since. */
  #rest?: string

  constructor(cluster: Cluster, source: LogSource, mostCharacters: number, listener: LogListener) {
    this.#cluster = cluster
    this.#source = source
    this.#room = mostCharacters
    this.#listener = listener
  }

  /** Why lines would be lost if it were stopped now. */
  get whyBehind(): string | undefined {
    return this.#trouble ?? (this.hasEnded && this.#rest === undefined ? 'they did not arrive in time' : undefined)
  }

  /** Call it again after the container has restarted. Throws for a 403, for too long a log, and when aborted. */
  async follow(): Promise<void> {
    for (let failures = 0; ;) {
      const [hadEnded, linesBefore] = [this.hasEnded, this.#lines]
      try {
        if (!(await this.#read({ follow: 'true' }))) await this.#bridgeGap()
        else if (hadEnded && this.#lines === linesBefore) return this.#finish()
        else await this.#waitForEnd(1000)
        failures = 0
      } catch (error) {
        if (this.#cluster.signal.aborted || hasStatus(error, 403) || error instanceof RangeError) throw error
        if (this.#isGone(error)) return this.#finish()
        if (codeOf(error) === 'ETIMEDOUT' && this.hasEnded) this.#patienceMs *= 2
        this.#trouble = messageOf(error) || codeOf(error)
        failures = this.#lines > linesBefore ? 0 : failures + 1
        await this.#waitForEnd(Math.min(tickMs * 2 ** failures, longestRetryMs), hadEnded)
      }
    }
  }

  /** Whether there is no more to be had. Says so if that may have cost lines. */
  #isGone(error: unknown): boolean {
    const isPodGone = hasStatus(error, 404)
    const isLogGone = this.hasEnded && (hasStatus(error, 400) || isMissingLog(messageOf(error)))
    if (!isPodGone && !isLogGone) return false
    // A container that could not start has no log. A last line without a break may be half of one, so it is not shown.
    if (this.#rest !== '' && (isPodGone || this.#lines > 0))
      this.#listener.onGap(isPodGone ? 'its pod is gone' : 'the node no longer has them')
    this.#rest = undefined
    return true
  }

  /** The last line shown is in the log of the container's previous run, or else the kubelet has rotated it away. */
  async #bridgeGap(): Promise<void> {
    const isBridged = await this.#read({ previous: 'true' }).catch((error: unknown) => {
      if (hasStatus(error, 400) || isMissingLog(messageOf(error))) return false
      throw error
    })
    if (!isBridged) {
      this.#rest = undefined
      this.#listener.onGap('the node has rotated or removed that part of it')
    }
    this.#finish()
  }

  #finish(): void {
    if (this.#rest) this.#take(this.#rest)
    this.#position.letGo()
    this.#rest = this.#trouble = undefined
  }

  /** Cut short by the container's end, unless that is old news. */
  async #waitForEnd(mostMs: number, isOldNews = false): Promise<void> {
    for (let waited = 0; waited < mostMs && (isOldNews || !this.hasEnded); waited += tickMs)
      await pause(tickMs, this.#cluster.signal)
  }

  /** One stream. False if the log no longer holds the last line that was shown. */
  async #read(query: Record<string, string>): Promise<boolean> {
    let rest = ''
    for await (const chunk of this.#chunks({ ...query, sinceTime: this.#position.rewind() })) {
      const lines = chunk.split('\n')
      lines[0] = rest + lines[0]
      rest = lines.pop() ?? ''
      if (!lines.every((line) => this.#take(line))) return false
      if (rest.length > this.#room) throw new RangeError('the log is too long')
      if (this.#position.isCaughtUp) this.#trouble = undefined
    }
    // The kubelet ends a stream with its own error, which has no stamp. That is not quoted: it may be half a line.
    if (isMissingLog(rest)) throw new Error(rest)
    if (rest !== '' && parseStamped(rest).stamp === '') throw new Error('the node broke off the stream')
    if (!this.#position.isCaughtUp) {
      if (query.previous) return false
      throw new Error('the stream ended early')
    }
    this.#rest = rest
    this.#trouble = undefined
    return true
  }

  /** False for a line that follows a gap. */
  #take(line: string): boolean {
    const stamped = parseStamped(line)
    if (isMissingLog(line)) throw new Error(line)
    const novelty = this.#position.take(stamped)
    if (novelty !== 'new') return novelty === 'shown'
    this.#lines++
    this.#room -= stamped.text.length + 1
    this.#rest = undefined
    splitLines(stamped.text.replace(/\r$/, '')).forEach((text) => this.#listener.onLine(text))
    return true
  }

  async *#chunks(given: Record<string, string | undefined>): AsyncGenerator<string> {
    const { signal, abort } = scopeOf(this.#cluster.signal)
    const query = { ...given, container: this.#source.container, timestamps: 'true' }
    let silentMs = 0
    // Counted in ticks, so that a busy runner does not take its own delay for the server's.
    const watchdog = setInterval(() => {
      silentMs = this.hasEnded ? silentMs + tickMs : 0
      if (silentMs > this.#patienceMs) abort(silence(this.#patienceMs))
    }, tickMs)
    try {
      const request = { method: 'GET', path: logPath(this.#source), query, accept: '*/*', signal } as const
      const { body } = await this.#cluster.connection.stream(request, 3600_000)
      for await (const chunk of body.setEncoding('utf8')) {
        silentMs = 0
        yield chunk as string
      }
    } catch (error) {
      signal.throwIfAborted()
      throw error
    } finally {
      clearInterval(watchdog)
      abort()
    }
  }
}
