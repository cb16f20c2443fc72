import { formatPath, valueAt, type FieldPath } from '../../model/field-path.ts'
import { isFields, omit, type Fields, type KubeObject } from '../../model/object.ts'
import { UserError } from '../../model/problem.ts'
import { itemFinderFor, statesSecondKey, type FindItems } from './merge-keys.ts'
import { firstPlaceFor, withReadVariablesFirst } from './variable-order.ts'

/** Their items start, are expanded or are called one after another. kustomize moves a patched one to the front. */
const orderedLists: unknown[] = ['initContainers', 'env', 'webhooks']

function directiveOf(patch: unknown): unknown {
  const unknown = Object.keys(isFields(patch) ? patch : {}).find((key) =>
    /^\$(retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/.test(key)
  )
  if (unknown) throw new UserError(`kustomize's patches have no ${unknown}. Use $patch: replace, or a JSON patch.`)
  const directive = valueAt(patch, '$patch') ?? 'merge'
  if (directive === 'merge' || directive === 'replace' || directive === 'delete') return directive
  throw new UserError('$patch must be merge, replace or delete.')
}

function mergeItems(
  object: KubeObject,
  base: unknown[],
  items: unknown[],
  path: FieldPath,
  find: FindItems
): unknown[] {
  const holdsVariables = path.at(-1) === 'env'
  const list = [...base]
  const written: unknown[] = []
  const added: unknown[] = []
  // A new item follows the one that the patch names before it.
  let next = 0
  for (const [index, item] of items.entries()) {
    const found = find(item, list)
    for (const old of found.length > 0 ? found : [undefined]) {
      const merged = merge(object, old, item, [...path, index])
      const at =
        old === undefined ? Math.max(next, holdsVariables ? firstPlaceFor(merged, list) : 0) : list.indexOf(old)
      if (old !== undefined) list.splice(at, 1)
      if (merged !== undefined) {
        list.splice(at, 0, merged)
        written.push(merged)
        if (old === undefined) added.push(merged)
        next = at + 1
      } else if (at < next) next--
    }
  }
  const patched = [...new Set(written)].filter((item) => list.includes(item))
  if (holdsVariables) return withReadVariablesFirst(list, patched)
  if (orderedLists.includes(path.at(-1))) return list
  // As in kustomize: the patch's items come first, but in a list with two keys only its new ones.
  const hasTwoKeys = [...base, ...items].some((item) => statesSecondKey(item, path))
  const first = hasTwoKeys ? patched.filter((item) => added.includes(item)) : patched
  return [...first, ...list.filter((item) => !first.includes(item))]
}

function mergeLists(object: KubeObject, base: unknown[], patch: unknown[], path: FieldPath): unknown[] | undefined {
  const isDirective = (item: unknown): boolean => isFields(item) && Object.keys(item).join() === '$patch'
  const directive = directiveOf(patch.find(isDirective))
  if (directive === 'delete') return undefined
  const items = patch.filter((item) => !isDirective(item))
  const find = itemFinderFor(object, path, items)
  if (find && directive === 'merge') return mergeItems(object, base, items, path, find)
  if (find) return items.flatMap((item, index) => merge(object, undefined, item, [...path, index]) ?? [])
  if (items.some((item) => valueAt(item, '$patch') !== undefined))
    throw new UserError(
      `${formatPath(path)} is replaced whole, so $patch cannot pick one of its items. List those that stay, or use a JSON patch.`
    )
  return items
}

/** Undefined where the patch deletes the value. */
function merge(object: KubeObject, base: unknown, patch: unknown, path: FieldPath): unknown {
  if (Array.isArray(patch)) return mergeLists(object, Array.isArray(base) ? base : [], patch, path)
  if (!isFields(patch)) return patch ?? undefined
  const directive = directiveOf(patch)
  if (directive === 'delete') return undefined
  const kept = isFields(base) && directive === 'merge' ? base : {}
  const changed = Object.entries(patch).map(([key, value]) => [
    key,
    merge(object, valueAt(kept, key), value, [...path, key])
  ])
  const merged = { ...kept, ...Object.fromEntries(changed) } as Fields
  return omit(merged, (key) => key === '$patch' || merged[key] === undefined)
}

/** docs/patches.md says where this differs from kustomize. Undefined where it deletes the whole object. */
export function strategicMerge(object: KubeObject, patch: Fields): Fields | undefined {
  return merge(object, object, patch, []) as Fields | undefined
}
