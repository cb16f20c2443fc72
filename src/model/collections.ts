/** A Map or a WeakMap. */
interface Memory<Key, Value> {
  has(key: Key): boolean
  get(key: Key): Value | undefined
  set(key: Key, value: Value): unknown
}

/** The map's value for a key, made on first use. */
export function remembered<Key, Value>(map: Memory<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make())
  return map.get(key) as Value
}

/** One item a key: the last, in the place of the first. */
export const uniqueBy = <T>(items: T[], keyOf: (item: T) => unknown): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values()
]

export const orElse = <T>(items: T[], fallback: T): T[] => (items.length > 0 ? items : [fallback])
