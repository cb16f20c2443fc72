import { follow, itemStepFor } from './field-sets.ts'

interface ItemRules {
  /** For a live item that the body has at `index`. */
  merge: (live: unknown, index: number, step: string) => unknown
  /** For any other live item. One that nobody has claimed has no step. */
  stays: (step: string | undefined) => boolean
  /** The body's items as they are added, where that differs. */
  added?: unknown[]
}

/** A list as the server merges it: in the body's order, with each item that stays after the one that it followed. */
export function mergeByKey(
  live: unknown[],
  body: unknown[],
  claimed: unknown,
  { merge, stays, added = body }: ItemRules
): unknown[] {
  const merged = [...added]
  let next = 0
  for (const item of live) {
    const step = itemStepFor(item, claimed)
    const index = step ? body.indexOf(follow(body, [step])) : -1
    const at = merged.indexOf(added[index])
    if (step && at !== -1) {
      merged[at] = merge(item, index, step)
      next = at + 1
    } else if (stays(step)) merged.splice(next++, 0, item)
  }
  return merged
}
