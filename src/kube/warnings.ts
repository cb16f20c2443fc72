export type OnWarning = (text: string, subject?: string) => void

const mostTexts = 20

/** Node joins repeated headers with commas, and reads their bytes as Latin-1. Kubernetes uses only the code 299. */
export function parseWarnings(header = ''): string[] {
  const warnings = Buffer.from(header, 'latin1')
    .toString()
    .matchAll(/\b(\d{3}) \S+ "((?:[^"\\]|\\.)*)"/g)
  return [...warnings].flatMap(([, code, text]) => (code === '299' && text ? text.replace(/\\(.)/g, '$1') : []))
}

/** Limits how many different warnings a run shows. */
export class WarningFilter {
  readonly #texts = new Set<string>()
  #isFull = false

  pass(text: string, subject: string, onWarning: OnWarning): void {
    if (this.#texts.size < mostTexts) this.#texts.add(text)
    if (this.#texts.has(text)) return onWarning(text, subject)
    if (!this.#isFull) onWarning('The API server gave more warnings than are shown here.')
    this.#isFull = true
  }
}
