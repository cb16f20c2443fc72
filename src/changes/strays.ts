import { valueAt, type FieldPath } from '../model/field-path.ts'
import { isFields, type KubeObject, type ManagedFields } from '../model/object.ts'
import { claimsNode, follow, formatSteps, isItemStep, itemStepFor, withoutPart, type Steps } from './field-sets.ts'
import { fieldsOf, othersOf } from './managers.ts'

// An apply tells a list's items apart by their keys. So an item whose key was edited by hand is someone else's, and
// the apply puts ours back beside it. A stray is such an item, or a field, that has to go. The writer makes it ours,
// and the apply then removes it in the same write as it makes every other change.

export interface Stray {
  steps: Steps
  /** Those who set it. None for a default of the server. */
  owners: ManagedFields[]
}

const strayAt = (live: KubeObject, steps: Steps): Stray => ({
  steps,
  owners: othersOf(live).filter(({ fieldsV1 }) => valueAt(fieldsV1, ...steps) !== undefined)
})

/** The items that others have put into the object, and that the body lacks. */
export function foreignItems(live: KubeObject, body: KubeObject): Stray[] {
  const itemsIn = (set: unknown, above: Steps): Steps[] =>
    Object.entries(isFields(set) ? set : {}).flatMap(([step, below]) => {
      const steps = [...above, step]
      if (!isItemStep(step) || follow(body, steps) !== undefined) return itemsIn(below, steps)
      return claimsNode(below) && follow(live, steps) !== undefined ? [steps] : []
    })
  return itemsIn(fieldsOf(othersOf(live)), [])
    .filter(([section]) => section !== 'f:metadata' && section !== 'f:status')
    .map((steps) => strayAt(live, steps))
}

/** Leaves out those inside a list that an apply replaces whole. */
export function foreignFields(live: KubeObject, paths: FieldPath[]): Stray[] {
  const claimed = fieldsOf(live.metadata.managedFields ?? [])
  return paths.flatMap((path) => {
    const steps: Steps = []
    for (const [index, part] of path.entries()) {
      const value = valueAt(live, ...path.slice(0, index + 1))
      const step = typeof part === 'string' ? `f:${part}` : itemStepFor(value, valueAt(claimed, ...steps))
      if (!step) return []
      steps.push(step)
    }
    return strayAt(live, steps)
  })
}

export const withoutStrays = (object: KubeObject, strays: Stray[]): KubeObject =>
  strays.reduce<unknown>((rest, { steps }) => withoutPart(rest, steps), object) as KubeObject

export const describeStrays = (strays: Stray[]): string[] =>
  strays.flatMap(({ steps, owners: [owner] }) => (owner ? `${formatSteps(steps)}, set by ${owner.manager}` : []))
