import { Pointer, type Operation } from 'rfc6902'
import { valueAt } from '../../model/field-path.ts'
import { isSameJson } from '../../model/json.ts'
import { isFields, type Fields } from '../../model/object.ts'
import { UserError } from '../../model/problem.ts'

// The library's own operations know no negative positions, and pass over some that name nothing.
// No message quotes a value, which may be a secret.

export const stepsOf = (pointer: string): string[] => Pointer.fromJSON(pointer).tokens.slice(1)

type Place = { list: unknown[]; index: number } | { mapping: Fields; key: string }

const pointerTo = (steps: string[]): string => new Pointer(['', ...steps]).toString()

const missing = (steps: string[]): UserError =>
  new UserError(`the object has no ${pointerTo(steps)}. Correct the path, or add that first.`)

/** As in kustomize, -1 is the last position. An insertion has one more, behind the last item. */
function indexIn(list: unknown[], steps: string[], isInsertion: boolean): number {
  const step = steps.at(-1) ?? ''
  const positions = list.length + (isInsertion ? 1 : 0)
  const given = step === '-' && isInsertion ? -1 : /^[+-]?\d+$/.test(step) ? Number(step) : NaN
  if (given >= -positions && given < positions) return given < 0 ? given + positions : given
  const advice = positions > 0 ? `Give a position from 0 to ${positions - 1}, or -1 for the last.` : 'It is empty.'
  throw new UserError(`the list ${pointerTo(steps.slice(0, -1))} has no position ${step}. ${advice}`)
}

function placeOf(root: Fields, steps: string[], isInsertion = false): Place {
  const above = steps.slice(0, -1)
  const parent = above.length > 0 ? valueIn(placeOf(root, above)) : root
  if (Array.isArray(parent)) return { list: parent, index: indexIn(parent, steps, isInsertion) }
  if (isFields(parent)) return { mapping: parent, key: steps.at(-1) ?? '' }
  if (parent === undefined || parent === null) throw missing(above)
  throw new UserError(`${pointerTo(above)} is neither a mapping nor a list. Correct the path.`)
}

const valueIn = (place: Place): unknown =>
  'list' in place ? place.list[place.index] : valueAt(place.mapping, place.key)

function read(root: Fields, pointer: string): unknown {
  const value = valueIn(placeOf(root, stepsOf(pointer)))
  if (value === undefined) throw missing(stepsOf(pointer))
  return value
}

function take(root: Fields, pointer: string): unknown {
  const value = read(root, pointer)
  const place = placeOf(root, stepsOf(pointer))
  if ('list' in place) place.list.splice(place.index, 1)
  else delete place.mapping[place.key]
  return value
}

function put(root: Fields, pointer: string, given: unknown, isInsertion: boolean): void {
  const place = placeOf(root, stepsOf(pointer), isInsertion)
  const value = structuredClone(given)
  if ('list' in place) place.list.splice(place.index, isInsertion ? 0 : 1, value)
  // An assignment to `__proto__` would set no key.
  else Object.defineProperty(place.mapping, place.key, { value, enumerable: true, writable: true, configurable: true })
}

/** Changes the object in place. A refusal goes on a sentence, as after "because". */
export function applyOperation(root: Fields, operation: Operation): void {
  switch (operation.op) {
    case 'add':
    case 'replace':
      // kustomize lets replace add a key to a mapping that exists.
      return put(root, operation.path, operation.value, operation.op === 'add')
    case 'remove':
      return void take(root, operation.path)
    case 'move':
      return put(root, operation.path, take(root, operation.from), true)
    case 'copy':
      return put(root, operation.path, read(root, operation.from), true)
    case 'test':
      if (!isSameJson(valueIn(placeOf(root, stepsOf(operation.path))), operation.value))
        throw new UserError('the value differs. Check that the patch still fits the object.')
  }
}
