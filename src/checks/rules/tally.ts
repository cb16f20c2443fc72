/** One good answer may be luck. */
const passesNeeded = 3

const leastFailuresForShare = 3

const toleratedShare = 1 / 5

/** Counts the attempts at one check, and says when it has passed or failed. */
export class Tally {
  passes = 0
  failures = 0
  passesInARow = 0
  failuresInARow = 0
  readonly #mostInARow: number

  constructor(mostInARow: number) {
    this.#mostInARow = mostInARow
  }

  add(hasPassed: boolean): void {
    this[hasPassed ? 'passes' : 'failures']++
    this.passesInARow = hasPassed ? this.passesInARow + 1 : 0
    this.failuresInARow = hasPassed ? 0 : this.failuresInARow + 1
  }

  /** Failures from before the first pass say nothing about what follows. */
  forgetEarlyFailures(): void {
    ;[this.passes, this.failures] = [this.passesInARow, 0]
  }

  get isPassing(): boolean {
    return this.passesInARow >= passesNeeded
  }

  get whyFailed(): string | undefined {
    const { failures, failuresInARow } = this
    if (failuresInARow >= this.#mostInARow)
      return failuresInARow > 1 ? `failed ${failuresInARow} times in a row` : 'failed'
    const attempts = this.passes + failures
    const isTooOften =
      failures >= Math.max(leastFailuresForShare, this.#mostInARow) && failures > attempts * toleratedShare
    return isTooOften ? `failed ${failures} of ${attempts} attempts` : undefined
  }
}
