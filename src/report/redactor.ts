import { stripVTControlCharacters } from 'node:util'
import { decryptedValuesIn } from '../secrets/decrypted.ts'
import { mapStrings, valueAt } from '../model/field-path.ts'
import { fromBase64 } from '../model/json.ts'
import { isFields, type KubeObject } from '../model/object.ts'
import type { Problem } from '../model/problem.ts'
import type { Progress } from '../model/progress.ts'
import type { CheckSummary, Result, RunReport } from '../model/run-report.ts'
import { distinctiveLength, SecretSearch, withStars } from '../secrets/secret-search.ts'
import { shorten, splitLines } from '../model/wording.ts'
import { OpenText } from './open-text.ts'

/** Hiding anything shorter would shred every message and give the value away by where the stars fall. */
const shortest = 4

const longestLogLine = 2000

const longestAnswer = 500

/** The value, and the passwords inside it: of a connection string, a pull secret or a file of settings. */
function partsOf(value: string): string[] {
  const lines = splitLines(value)
    .map((line) => line.trim())
    .filter((line) => line.length >= distinctiveLength)
  const embedded =
    /:\/\/(?:[^\s:/@]*:(?=[^\s@])|(?=[^\s:/@]{8,}:?@))([^\s@]+?):?@|(?:password|passwd|secret|token|key|auth)["']?[ \t]*[:=][ \t]*["']?([^\s"',;&]{6,})/gi
  return [
    value,
    value.trim(),
    ...lines,
    ...[...value.matchAll(embedded)].map(([, inUrl, assigned]) => inUrl ?? assigned ?? '')
  ]
}

/** Colours and cursor movements could split a secret, or rewrite a terminal. */
const toPlainText = (text: string): string => stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n\r]/gu, '')

/**
 * Hides secrets in everything that is shown. The runner's masks cannot do this job: comments bypass them,
 * and a mask on a value such as `true` would blank later jobs' outputs.
 */
export class Redactor {
  readonly #given = new Set<string>()
  readonly #found = new Set<string>()
  readonly #open = new OpenText()
  #parts?: { search: SecretSearch; given: Set<string> }

  hide(secret: string): void {
    if (!this.#given.has(secret)) this.#parts = undefined
    this.#given.add(secret)
  }

  /** A Secret's `username: shop` tells nothing that the name of the release does not. */
  allow(...names: string[]): void {
    this.#open.addNames(...names)
  }

  /** Only for the release's own manifests: a live object may repeat a password that it was never meant to show. */
  showOpenly(objects: KubeObject[]): void {
    this.#open.addManifests(objects)
  }

  /** Takes note of any object that is read or written. */
  learn(object: KubeObject): void {
    for (const value of decryptedValuesIn(object)) this.hide(value)
    if (object.kind !== 'Secret' || object.type === 'helm.sh/release.v1') return
    for (const section of ['data', 'stringData']) {
      const values = valueAt(object, section)
      for (const value of Object.values(isFields(values) ? values : {})) {
        const text = section === 'data' ? fromBase64(String(value)) : String(value)
        // Bytes that are not text can be shown only as base64.
        const shown = text.includes('\ufffd') ? String(value) : text
        if (!this.#found.has(shown)) this.#parts = undefined
        this.#found.add(shown)
      }
    }
  }

  text(text: string): string {
    return this.#without(text, (part) => !this.#open.states(part))
  }

  progress(progress: Progress): Progress {
    if (progress.type === 'warning') return { ...progress, problem: this.#problem(progress.problem) }
    if (!('text' in progress) || progress.text === undefined) return progress
    return { ...progress, text: progress.type === 'log' ? this.#logLine(progress.text) : this.text(progress.text) }
  }

  report(report: RunReport): RunReport {
    return { ...report, ...this.#result(report), warnings: report.warnings.map((problem) => this.#problem(problem)) }
  }

  #result(result: Result): Result {
    const text = (value: string): string => this.text(value)
    const check = (one: CheckSummary): CheckSummary => ({ ...one, name: text(one.name), summary: text(one.summary) })
    return {
      ...result,
      // Manifests name their images in the open, even where the command has not read them.
      images: result.images?.map((image) => this.#without(image, () => false)),
      jobs: mapStrings(result.jobs, (value, path) => (path.at(-1) === 'message' ? text(value) : value)),
      notes: result.notes && text(result.notes),
      url: result.url && text(result.url),
      manifest: result.manifest && text(result.manifest),
      checks: result.checks?.map(check),
      rollout: result.rollout && {
        ...result.rollout,
        steps: result.rollout.steps.map((step) => ({
          ...step,
          share: text(step.share),
          checks: step.checks.map(check)
        }))
      },
      drift: result.drift?.map((one) => ({
        ...one,
        field: one.field && text(one.field),
        manager: one.manager && text(one.manager),
        expected: text(one.expected),
        found: text(one.found)
      })),
      remarks: result.remarks.map(text),
      problems: result.problems.map((problem) => this.#problem(problem)),
      history: result.history?.map((row) => ({ ...row, description: text(row.description) })),
      resources: result.resources.map((one) => ({
        ...one,
        details: one.details.map(text),
        diff: one.diff && text(one.diff)
      })),
      failures: result.failures.map((failure) => ({
        ...failure,
        headline: text(failure.headline),
        nextCommand: text(failure.nextCommand),
        events: failure.events.map(text),
        explanations: failure.explanations.map((one) => ({
          text: text(one.text),
          answer: one.answer && shorten(text(one.answer).trim(), longestAnswer),
          logs: one.logs?.map((line) => this.#logLine(line))
        }))
      })),
      swept: result.swept?.map((one) => ({ ...one, result: this.#result(one.result) }))
    }
  }

  /** What the run was told is secret is always hidden. `isSecret` is asked about what it has only found in a Secret. */
  #without(text: string, isSecret: (part: string) => boolean): string {
    const { search, given } = (this.#parts ??= this.#allParts())
    const plain = toPlainText(text)
    return withStars(
      plain,
      search.find(plain).filter(({ secret }) => given.has(secret) || isSecret(secret))
    )
  }

  /** Cut only after hiding, because half a secret would no longer be recognised. */
  #logLine(line: string): string {
    return shorten(this.text(line), longestLogLine)
  }

  #problem(problem: Problem): Problem {
    return { ...problem, message: this.text(problem.message), subject: problem.subject && this.text(problem.subject) }
  }

  #allParts(): { search: SecretSearch; given: Set<string> } {
    const partsIn = (values: Set<string>): string[] =>
      [...values]
        .flatMap(partsOf)
        .flatMap((part) => [part, toPlainText(part)])
        .filter((part) => part.length >= shortest)
    const given = new Set(partsIn(this.#given))
    return { search: new SecretSearch([...given, ...partsIn(this.#found)]), given }
  }
}
