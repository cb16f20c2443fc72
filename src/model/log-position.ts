import { remembered } from './collections.ts'

/** One line as the kubelet sends it with `timestamps`. A node that cannot stamp lines gives them all the same, empty one. */
export interface StampedLine {
  stamp: string
  text: string
}

export function parseStamped(line: string): StampedLine {
  const [start = '', stamp = ''] = /^(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)) /.exec(line) ?? []
  return { stamp, text: line.slice(start.length) }
}

const secondOf = (stamp: string): number => Math.floor(Date.parse(stamp) / 1000) || 0

/** What to do with a line of a log that is read again. `gap` is a new one that does not follow on the last one shown. */
export type Novelty = 'shown' | 'new' | 'gap'

/**
 * How far a container's log has been read. The server resumes only from a whole second, stamps repeat, and those of
 * stdout and stderr may be out of order. So a log is read again from a second early, and its lines are counted off.
 */
export class LogPosition {
  /** How many lines had each stamp, by second. */
  readonly #recent = new Map<number, Map<string, number>>()
  #newestSecond = 0
  #lastStamp?: string
  #toSkip = new Map<string, number>()

  /** Starts another reading, and returns its `sinceTime`. */
  rewind(): string | undefined {
    this.#toSkip = new Map([...this.#recent.values()].flatMap((stamps) => [...stamps]))
    return this.#newestSecond > 0 ? new Date((this.#newestSecond - 1) * 1000).toISOString() : undefined
  }

  /** Whether this reading has come past the last line that was shown. */
  get isCaughtUp(): boolean {
    return this.#lastStamp === undefined || !this.#toSkip.get(this.#lastStamp)
  }

  /** For a log that no longer holds the last line. */
  letGo(): void {
    this.#lastStamp = undefined
  }

  /** A `new` line counts as shown from now on. */
  take({ stamp }: StampedLine): Novelty {
    // The end of a long line that began before `sinceTime` has no stamp.
    if (stamp === '' && this.#newestSecond > 0) return 'shown'
    const left = this.#toSkip.get(stamp) ?? 0
    if (left > 0) {
      this.#toSkip.set(stamp, left - 1)
      return 'shown'
    }
    if (!this.isCaughtUp) return 'gap'
    const second = secondOf(stamp)
    const stamps = remembered(this.#recent, second, () => new Map<string, number>())
    stamps.set(stamp, (stamps.get(stamp) ?? 0) + 1)
    this.#newestSecond = Math.max(this.#newestSecond, second)
    if (second >= this.#newestSecond - 1) this.#lastStamp = stamp
    for (const old of this.#recent.keys()) if (old < this.#newestSecond - 1) this.#recent.delete(old)
    return 'new'
  }
}
