import { valueAt } from '../../model/field-path.ts'
import { isFields } from '../../model/object.ts'
import { collect } from '../../model/problem.ts'
import { newReading } from '../yaml.ts'
import { patchEntriesIn, type Placed } from './patch.ts'

/** The patches that a document holds as text under `patch`. None where it is something else. */
export function patchesInside(document: Placed): Placed[] {
  const entries = collect([], () => patchEntriesIn(document, newReading())) ?? []
  return entries.flatMap(({ body }) => body.filter(({ source }) => source !== undefined))
}

/** What those patches write, without the words and paths of their operations. */
export const valuesInPatches = (document: Placed): unknown[] =>
  patchesInside(document).flatMap(({ value }) =>
    Array.isArray(value) ? value.filter(isFields).map((operation) => valueAt(operation, 'value')) : [value]
  )
