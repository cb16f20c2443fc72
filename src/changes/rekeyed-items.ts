import { deferredIn } from '../manifest/deferred.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { keyValueOf } from '../model/list-items.ts'
import { isSubset, type Fields, type KubeObject } from '../model/object.ts'
import { containersIn } from '../model/pod-spec.ts'
import { follow, hasKeys, keysIn } from './field-sets.ts'
import type { Stray } from './strays.ts'

// Nothing in an object says that an item's key was edited. It shows as an item that the release deployed and that
// is gone, beside one that was written by hand and is much like it.

const keysOf = (item: unknown, fields: string[]): Fields =>
  Object.fromEntries(
    fields.map((field) => [field, keyValueOf(item, field)] as const).filter(([, value]) => value !== undefined)
  )

/** One list, as it was deployed and as it is. */
interface Versions {
  deployed: unknown[]
  live: unknown[]
  keyFields: string[]
}

/** Whether the same deployed items stand before both. */
function isInPlaceOf(item: unknown, lost: unknown, { deployed, live, keyFields }: Versions): boolean {
  return deployed.every((other, index) => {
    const at = live.findIndex((one) => hasKeys(one, keysOf(other, keyFields)))
    return at === -1 || at < live.indexOf(item) === index < deployed.indexOf(lost)
  })
}

/** Zero unless it has two of three signs: the same place, the same name or image, and mostly the same fields. */
function likeness(item: unknown, lost: unknown, versions: Versions): number {
  const isNoKey = (field: string): boolean => !versions.keyFields.includes(field)
  const named = valueAt(item, 'name') === undefined ? [] : ['name']
  const fields = [...new Set([...Object.keys(lost as Fields), ...named])].filter(isNoKey)
  const same = fields.filter(
    (field) => valueAt(lost, field) !== undefined && isSubset(valueAt(lost, field), valueAt(item, field))
  )
  const share = fields.length > 0 ? same.length / fields.length : 1
  const signs = [isInPlaceOf(item, lost, versions), same.includes('name') || same.includes('image'), share > 0.5]
  const count = signs.filter(Boolean).length
  return count >= 2 ? count + share : 0
}

function rekeyedIn(candidates: Stray[], live: KubeObject, deployed: KubeObject): Stray[] {
  const list = candidates[0]?.steps.slice(0, -1) ?? []
  const keyFields = [...new Set(candidates.flatMap(({ steps }) => Object.keys(keysIn(steps.at(-1) ?? ''))))]
  const versions = { deployed: listAt(follow(deployed, list)), live: listAt(follow(live, list)), keyFields }
  const isLost = (item: unknown): boolean => {
    const keys = keysOf(item, keyFields)
    return deferredIn(keys).length === 0 && !versions.live.some((one) => hasKeys(one, keys))
  }
  const added = candidates.filter(({ steps }) => follow(deployed, steps) === undefined)
  const pairs = versions.deployed
    .filter(isLost)
    .flatMap((lost) =>
      added.map((stray) => ({ lost, stray, score: likeness(follow(live, stray.steps), lost, versions) }))
    )
  const matched = new Map<Stray, unknown>()
  for (const { lost, stray, score } of pairs.sort((a, b) => b.score - a.score))
    if (score > 0 && !matched.has(stray) && ![...matched.values()].includes(lost)) matched.set(stray, lost)
  return [...matched.keys()]
}

/** Those of others' items that are items of a `deployed` manifest under another key. */
export function rekeyedItems(foreign: Stray[], live: KubeObject, deployed: KubeObject[]): Stray[] {
  // An apply only adds items: it cannot have removed ours.
  const edited = foreign.filter(({ owners }) => owners.some(({ operation }) => operation === 'Update'))
  const byList = [...Map.groupBy(edited, ({ steps }) => steps.slice(0, -1).join()).values()]
  return [...new Set(deployed.flatMap((manifest) => byList.flatMap((items) => rekeyedIn(items, live, manifest))))]
}

/** The server would refuse a pod that mounts a volume which is gone. */
export function isMountedIn(result: KubeObject, { steps }: Stray): boolean {
  if (steps.at(-2) !== 'f:volumes') return false
  const uses = containersIn(result).flatMap((one) => [...listAt(one, 'volumeMounts'), ...listAt(one, 'volumeDevices')])
  return uses.some((use) => textAt(use, 'name') === keysIn(steps.at(-1) ?? '').name)
}
