import { styleText } from 'node:util'
import type { Progress } from '../model/progress.ts'
import { shorten, splitLines } from '../model/wording.ts'
import { progressText, type Paint } from '../report/text.ts'

const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'

const mostLiveLines = 10

/** styleText respects NO_COLOR, FORCE_COLOR and whether the stream is a terminal. */
export const paintFor =
  (stream: NodeJS.WriteStream): Paint =>
  (colour, text) =>
    styleText(colour, text, { stream })

/** Shows progress. On a terminal, what is being waited for stays at the bottom and is redrawn in place. */
export class Terminal {
  readonly #stream: NodeJS.WriteStream
  readonly #paint: Paint
  readonly #waiting = new Map<string, string>()
  readonly #animation?: NodeJS.Timeout
  #drawn = 0
  #frame = 0

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream
    this.#paint = paintFor(stream)
    if (stream.isTTY && process.env.TERM !== 'dumb') this.#animation = setInterval(() => this.#draw(), 100).unref()
  }

  show(progress: Progress): void {
    if (this.#animation && progress.type === 'waiting') {
      this.#waiting.set(progress.subject, progress.text)
      return
    }
    if (progress.type === 'phase') this.#waiting.clear()
    else if (progress.type === 'settled' || progress.type === 'changed') this.#waiting.delete(progress.subject)
    const text = progressText(progress, this.#paint)
    if (text !== undefined) this.#draw(`${text}\n`)
  }

  close(): void {
    clearInterval(this.#animation)
    this.#waiting.clear()
    this.#draw()
  }

  #draw(above = ''): void {
    const erase = this.#drawn > 0 ? `\x1b[${this.#drawn}F\x1b[J` : ''
    const mark = this.#paint('cyan', spinner[this.#frame++ % spinner.length] ?? '')
    const lines = [...this.#waiting]
      .slice(0, mostLiveLines)
      .map(
        ([subject, text]) =>
          `  ${mark} ${shorten(`${subject}: ${splitLines(text)[0]}`, (this.#stream.columns || 80) - 5)}\n`
      )
    this.#drawn = lines.length
    this.#stream.write(erase + above + lines.join(''))
  }
}
