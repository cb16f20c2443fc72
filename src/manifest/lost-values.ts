import { textAt, type FieldPath } from '../model/field-path.ts'
import { isFields } from '../model/object.ts'
import { collect, problemAt, type Problem } from '../model/problem.ts'
import { splitLines } from '../model/wording.ts'
import { documentsOf, isOwnText, type SourceText } from './documents.ts'
import { patchesInside } from './patches/patch-values.ts'
import { newReading } from './yaml.ts'

/** YAML takes such a password for a comment or an anchor. */
const lostValue = /:[ \t]+[#&]\S/

function emptyPaths(value: unknown, path: FieldPath = []): FieldPath[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => emptyPaths(item, [...path, index]))
  if (isFields(value)) return Object.entries(value).flatMap(([key, item]) => emptyPaths(item, [...path, key]))
  return value === null ? [path] : []
}

/** Secrets that would be deployed empty. No message names a key, which may be the value itself. */
export function lostValues(source: SourceText): Problem[] {
  const { text, secretName, encrypted } = source
  if (!isOwnText(source) || encrypted || !(secretName ?? lostValue.test(text))) return []
  const lines = splitLines(text)
  const documents = collect([], () => [...documentsOf(source, newReading())]) ?? []
  return documents
    .flatMap((document) => [document, ...patchesInside(document)])
    .filter(({ value }) => secretName ?? textAt(value, 'kind') === 'Secret')
    .flatMap(({ value, origin }) =>
      emptyPaths(value).flatMap((path) => {
        const key = path.at(-1)
        if (typeof key === 'string' && key.includes(':'))
          return problemAt(origin, 'A key here has no value. Put a space after its colon.', path)
        return lostValue.test(lines[(origin.lineOf?.(path) ?? 0) - 1] ?? '')
          ? problemAt(origin, 'This value starts with # or &, so YAML reads it as empty. Put it in quotes.', path)
          : []
      })
    )
}
