import { valueAt } from './field-path.ts'

/** A field by which the items of a list are told apart. A port that states no protocol is TCP. */
export const keyValueOf = (item: unknown, field: string): unknown =>
  valueAt(item, field) ?? (field === 'protocol' ? 'TCP' : undefined)
