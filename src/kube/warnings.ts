import { remembered } from '../model/remembered.ts'

export type OnWarning = (text: string, subject?: string) => void

const most = { texts: 20, subjects: 3 }

/** Node joins repeated headers with commas, and reads their bytes as Latin-1. Kubernetes uses only the code 299. */
export function parseWarnings(header = ''): string[] {
  const warnings = Buffer.from(header, 'latin1')
    .toString()
    .matchAll(/\b(\d{3}) \S+ "((?:[^"\\]|\\.)*)"/g)
  return [...warnings].flatMap(([, code, text]) => (code === '299' && text ? text.replace(/\\(.)/g, '$1') : []))
}

/** Lets each warning through once. A dry run and its write get the same one, and so may hundreds of objects. */
export class WarningFilter {
  readonly #subjects = new Map<string, Set<string>>()
  #isFull = false

  pass(text: string, subject: string, onWarning: OnWarning): void {
    if (!this.#subjects.has(text) && this.#subjects.size === most.texts) {
      if (!this.#isFull) onWarning('The API server gave more warnings than are shown here.')
      this.#isFull = true
      return
    }
    const subjects = remembered(this.#subjects, text, () => new Set<string>())
    if (subjects.has(subject) || subjects.size > most.subjects) return
    subjects.add(subject)
    onWarning(text, subjects.size > most.subjects ? 'More objects' : subject)
  }
}
