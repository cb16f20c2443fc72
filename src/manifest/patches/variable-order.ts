import { textAt } from '../../model/field-path.ts'

// `$(NAME)` in a container's variable is expanded only if NAME stands before it.

function reads(reader: unknown, variable: unknown): boolean {
  const uses = [...(textAt(reader, 'value') ?? '').matchAll(/\$\$|\$\(([^)]+)\)/g)]
  return uses.some(([, name]) => name !== undefined && name === textAt(variable, 'name'))
}

/** The first position at which a new variable can read all that it names. */
export const firstPlaceFor = (variable: unknown, list: unknown[]): number =>
  list.findLastIndex((other) => reads(variable, other)) + 1

/** Moves a variable up only where the patch has made an earlier one read it. */
export function withReadVariablesFirst(list: unknown[], patched: unknown[]): unknown[] {
  const needs = (reader: unknown, other: unknown): boolean => {
    if (!reads(reader, other)) return false
    if (list.indexOf(other) < list.indexOf(reader)) return true
    const isFirstOfName = list.find((one) => textAt(one, 'name') === textAt(other, 'name')) === other
    const isSelf = textAt(reader, 'name') === textAt(other, 'name')
    return isFirstOfName && !isSelf && (patched.includes(reader) || patched.includes(other))
  }
  const ordered: unknown[] = []
  const seen = new Set<unknown>()
  const place = (variable: unknown): void => {
    if (seen.has(variable)) return
    seen.add(variable)
    for (const other of list) if (needs(variable, other)) place(other)
    ordered.push(variable)
  }
  list.forEach(place)
  return ordered
}
