import { closest, distance } from 'fastest-levenshtein'
import type { FieldPath } from './field-path.ts'

export interface Place {
  file: string
  line?: number
}

/** Where an object was written. `lineOf` finds one of its fields, and runs only when a message needs it. */
export interface Origin extends Place {
  lineOf?: (path: FieldPath) => number | undefined
}

export interface Problem {
  message: string
  place?: Place
  /** The `Kind/name` in the message that it is about. With it, one problem of many objects is shown once. */
  subject?: string
}

export interface Findings {
  refusals: Problem[]
  warnings: Problem[]
}

export function placeOf(origin: Origin, path?: FieldPath): Place {
  return { file: origin.file, line: (path && origin.lineOf?.(path)) ?? origin.line }
}

export function problemAt(origin: Origin | undefined, message: string, path?: FieldPath): Problem {
  return { message, place: origin && placeOf(origin, path) }
}

export function formatPlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`
}

/** The command cannot go on, for reasons that the user can fix. */
export class UserError extends Error {
  readonly problems: Problem[]

  constructor(problems: Problem[] | string) {
    const all = typeof problems === 'string' ? [{ message: problems }] : problems
    super(all.map(({ message }) => message).join('\n'))
    this.problems = all
  }
}

/** With its subject named, a problem that many objects have is shown once. */
export function problemOf(subject: string, rest: string, place?: Place): Problem {
  return { message: subject + rest, subject, place }
}

export function errorAt(origin: Origin | undefined, message: string, path?: FieldPath): UserError {
  return new UserError([problemAt(origin, message, path)])
}

export function refuseIfAny(problems: Problem[]): void {
  if (problems.length > 0) throw new UserError(problems)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function problemsOf(error: unknown): Problem[] {
  return error instanceof UserError ? error.problems : [{ message: messageOf(error) }]
}

/** Runs a check and collects its problems, so that one report can hold every problem. */
export function collect<T>(problems: Problem[], check: () => T): T | undefined {
  try {
    return check()
  } catch (error) {
    return keepProblems(problems, error)
  }
}

/** Throws the problems of `work` as `restate` gives them, such as with a place or an input's name. */
export function restating<T>(restate: (problem: Problem) => Problem, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw error instanceof UserError ? new UserError(error.problems.map(restate)) : error
  }
}

export const prefixed =
  (lead: string) =>
  (problem: Problem): Problem => ({ ...problem, message: lead + problem.message })

export function keepProblems(problems: Problem[], error: unknown): undefined {
  if (!(error instanceof UserError)) throw error
  for (const problem of error.problems) problems.push(problem)
  return undefined
}

export function nearest(typed: string, known: string[]): string | undefined {
  return known.length > 0 ? closest(typed, known) : undefined
}

/** A sentence to append, or nothing where no name comes close. */
export function didYouMean(typed: string, known: string[]): string {
  const plain = (text: string): string => text.normalize('NFKC').toLowerCase()
  const match = nearest(plain(typed), known.map(plain))
  if (match === undefined || distance(plain(typed), match) > Math.max(2, typed.length / 2)) return ''
  return ` Did you mean ${known.find((name) => plain(name) === match)}?`
}

export interface Explanation {
  text: string
  logs?: string[]
  /** What a check's request got back. The redactor cuts it short, after hiding. */
  answer?: string
}

/** Why one object did not become ready. */
export interface Failure {
  headline: string
  place?: Place
  explanations: Explanation[]
  events: string[]
  nextCommand: string
}
