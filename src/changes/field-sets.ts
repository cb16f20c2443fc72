import { valueAt } from '../model/field-path.ts'
import { keyValueOf } from '../model/list-items.ts'
import { isFields, omit, type Fields } from '../model/object.ts'

// The `fieldsV1` of managedFields is a tree. `f:NAME` is a field, `k:{…}` the item of a list that has those keys,
// and `.` the node itself. A node without children is claimed whole.

/** The way through such a tree to one field or item. */
export type Steps = string[]

export const isItemStep = (step: string): boolean => step.startsWith('k:')

export const keysIn = (step: string): Fields => JSON.parse(step.slice(2)) as Fields

/** A manifest may leave out a key that has a default. */
export const hasKeys = (item: unknown, keys: Fields): boolean =>
  isFields(item) && Object.entries(keys).every(([field, value]) => (keyValueOf(item, field) ?? value) === value)

export const itemStepFor = (item: unknown, set: unknown): string | undefined =>
  Object.keys(isFields(set) ? set : {}).find((step) => isItemStep(step) && hasKeys(item, keysIn(step)))

/** A claim with no parts is on one value, with all that is in it. */
export const claimsWhole = (set: unknown): boolean => isFields(set) && Object.keys(set).length === 0

export const claimsNode = (set: unknown): boolean => claimsWhole(set) || (isFields(set) && '.' in set)

/** What the steps lead to in an object or a manifest. */
export function follow(root: unknown, steps: Steps): unknown {
  return steps.reduce((value: unknown, step): unknown => {
    if (!isItemStep(step)) return valueAt(value, step.slice(2))
    return Array.isArray(value) ? value.find((item) => hasKeys(item, keysIn(step))) : undefined
  }, root)
}

/** A copy without what the steps lead to. */
export function withoutPart(value: unknown, [step = '', ...rest]: Steps): unknown {
  const part = follow(value, [step])
  if (part === undefined) return value
  if (Array.isArray(value))
    return value.flatMap((item: unknown) => (item !== part ? [item] : rest.length > 0 ? [withoutPart(item, rest)] : []))
  const field = step.slice(2)
  const others = omit(value as Fields, (key) => key === field)
  return rest.length > 0 ? { ...others, [field]: withoutPart(part, rest) } : others
}

/** As the server words the field of a conflict. */
export function formatSteps(steps: Steps): string {
  const keysOf = (step: string): string[] =>
    Object.entries(keysIn(step)).map(([field, value]) => `${field}=${JSON.stringify(value)}`)
  return steps
    .map((step) => (isItemStep(step) ? `[${keysOf(step).join()}]` : `.${step.slice(2)}`))
    .join('')
    .slice(1)
}

export function union(a: unknown, b: unknown): Fields {
  const merged = { ...(isFields(a) && a) }
  for (const [key, value] of Object.entries(isFields(b) ? b : {})) merged[key] = union(merged[key], value)
  return merged
}

export function difference(set: unknown, removed: unknown): Fields {
  const kept = Object.entries(isFields(set) ? set : {}).flatMap(([step, below]): [string, unknown][] => {
    const removedBelow = valueAt(removed, step)
    if (removedBelow === undefined) return [[step, below]]
    if (Object.keys(below as Fields).length === 0) return claimsNode(removedBelow) ? [] : [[step, below]]
    const rest = difference(below, removedBelow)
    return Object.keys(rest).length > 0 ? [[step, rest]] : []
  })
  return Object.fromEntries(kept)
}
