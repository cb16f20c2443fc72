import { parsePath, valueAt, type FieldPath, type PathStep } from './field-path.ts'
import { isFields } from './object.ts'

// A path that may lead to many fields: `*` stands for every item or key, and `[name=app]` for each item that fits.

export const anyStep = '*'

export function parsePattern(text: string): FieldPath | undefined {
  return parsePath(text.replace(/("[^"]*"|'[^']*')|\[\*\]/g, (_whole, quoted?: string) => quoted ?? `.${anyStep}`))
}

export function fitsStep(step: PathStep, key: string | number, value: unknown): boolean {
  if (typeof step !== 'object') return step === anyStep || String(step) === String(key)
  return typeof key === 'number' && String(valueAt(value, step.field)) === step.value
}

/** A copy in which each field that the pattern leads to has passed through `edit`. Undefined removes it. */
export function editAt<T>(value: T, [step, ...rest]: FieldPath, edit: (found: unknown) => unknown): T {
  if (step === undefined) return edit(value) as T
  const edited = (key: string | number, part: unknown): unknown =>
    fitsStep(step, key, part) ? editAt(part, rest, edit) : part
  if (Array.isArray(value))
    return value.map((item: unknown, index) => edited(index, item)).filter((item) => item !== undefined) as T
  if (!isFields(value)) return value
  const entries = Object.entries(value).map(([key, part]) => [key, edited(key, part)])
  return Object.fromEntries(entries.filter(([, part]) => part !== undefined)) as T
}
