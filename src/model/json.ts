import { createHash, createHmac } from 'node:crypto'
import { isFields } from './object.ts'

declare global {
  interface JSON {
    rawJSON(text: string): unknown
  }
}

/** Integers past 2^53 are bigints inside the program, so that they reach the server digit for digit. */
export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch {
    // A replacer is several times slower, so it is used only once a bigint has got in the way.
    return JSON.stringify(value, (_key, item: unknown) =>
      typeof item === 'bigint' ? JSON.rawJSON(String(item)) : item
    )
  }
}

export function fromJson(text: string): unknown {
  // A reviver makes parsing several times slower, and such numbers are rare.
  if (!/\d{16}[,\]}]/.test(text)) return JSON.parse(text)
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    const isRounded = typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source ?? '')
    return isRounded ? BigInt(context?.source ?? '') : value
  })
}

/** For an answer that may be any text. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function toSortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toSortedJson).join()}]`
  if (!isFields(value)) return typeof value === 'bigint' ? String(value) : JSON.stringify(value ?? null)
  const keys = Object.keys(value).filter((key) => value[key] !== undefined)
  const pairs = keys.sort().map((key) => `${JSON.stringify(key)}:${toSortedJson(value[key])}`)
  return `{${pairs.join()}}`
}

export function isSameJson(a: unknown, b: unknown): boolean {
  return toSortedJson(a) === toSortedJson(b)
}

/** A short hash that ignores the order of keys. With a key, it tells nothing about a guessable value. */
export function hashOf(value: unknown, key?: string): string {
  const hash = key === undefined ? createHash('sha256') : createHmac('sha256', key)
  return hash.update(toSortedJson(value)).digest('hex').slice(0, 16)
}

export const toBase64 = (text: string): string => Buffer.from(text).toString('base64')

export const fromBase64 = (encoded: string): string => Buffer.from(encoded, 'base64').toString()
