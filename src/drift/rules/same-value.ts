import type { FieldPath } from '../../model/field-path.ts'
import { toJson } from '../../model/json.ts'
import { isFields } from '../../model/object.ts'

/** The fields under which the server rewrites a quantity, as `0.5` to `500m`. */
const quantityFields = ['resources', 'limits', 'hard', 'capacity', 'overhead', 'sizeLimit', 'divisor', 'target']

const decimalPowers: Record<string, number> = { n: -9, u: -6, m: -3, '': 0, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 }

function quantityOf(text: string): number {
  const [, digits = 'NaN', binary, decimal = ''] =
    /^([+-]?[\d.]+(?:[eE][+-]?\d+)?)(?:([KMGTPE])i|([numkMGTPE]))?$/.exec(text) ?? []
  const factor = binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 10 ** (decimalPowers[decimal] ?? 0)
  return Number((Number(digits) * factor).toPrecision(15))
}

/** Whether two plain values at this path mean the same to the server. */
export function isSameValue(a: unknown, b: unknown, path: FieldPath): boolean {
  const [one, other] = [a, b].map((value) => (typeof value === 'string' ? value : toJson(value))) as [string, string]
  const isQuantity = path[0] === 'spec' && path.some((step) => quantityFields.includes(step as string))
  return one === other || (isQuantity && quantityOf(one) === quantityOf(other))
}

/** The server leaves most such values out of what it stores. */
export function isEmptyValue(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0
  return isFields(value) ? Object.values(value).every(isEmptyValue) : !value
}

/** An empty map or list. An empty text, unlike those, can be a label's value. */
export const isBlank = (value: unknown): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0
