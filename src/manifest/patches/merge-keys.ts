import { formatPath, valueAt, type FieldPath } from '../../model/field-path.ts'
import { isCustomResource, isKind, Kind } from '../../model/kinds.ts'
import { keyValueOf } from '../../model/list-items.ts'
import type { Fields, KubeObject } from '../../model/object.ts'
import { UserError } from '../../model/problem.ts'

/** The lists of Kubernetes' own kinds that kustomize merges, and the field that tells their items apart. */
const mergeKeys = new Map([
  ['containers', 'name'],
  ['env', 'name'],
  ['ephemeralContainers', 'name'],
  ['hostAliases', 'ip'],
  ['imagePullSecrets', 'name'],
  ['initContainers', 'name'],
  ['ownerReferences', 'uid'],
  ['secrets', 'name'],
  ['topologySpreadConstraints', 'topologyKey'],
  ['volumeDevices', 'devicePath'],
  ['volumeMounts', 'mountPath'],
  ['volumes', 'name'],
  ['webhooks', 'name']
])

/** DNS uses one port number for TCP and UDP. */
const secondKeys = new Map([
  ['ports', 'protocol'],
  ['topologySpreadConstraints', 'whenUnsatisfiable']
])

/** The items of a list that an item of a patch is about. */
export type FindItems = (item: unknown, list: unknown[]) => unknown[]

function mergeKeyOf(object: KubeObject, field: string, path: FieldPath): string | undefined {
  if (field === 'imagePullSecrets' && isKind(object, Kind.serviceAccount)) return undefined
  if (field !== 'ports') return mergeKeys.get(field)
  const holder = path.at(-3)
  if (typeof holder === 'string' && /containers$/i.test(holder)) return 'containerPort'
  return isKind(object, Kind.service) ? 'port' : undefined
}

export function statesSecondKey(item: unknown, path: FieldPath): boolean {
  const field = path.at(-1)
  const second = typeof field === 'string' ? secondKeys.get(field) : undefined
  return second !== undefined && valueAt(item, second) !== undefined
}

/** Whether an item that leaves out the second key changes `old`, as opposed to standing beside it. */
const isShorthandFor = (item: unknown, old: unknown): boolean =>
  Object.keys(item as Fields).length > 1 && (valueAt(item, 'name') ?? valueAt(old, 'name')) === valueAt(old, 'name')

/** Undefined for a list that a patch replaces. */
export function itemFinderFor(object: KubeObject, path: FieldPath, patchItems: unknown[]): FindItems | undefined {
  const field = path.at(-1)
  if (isCustomResource(object) || typeof field !== 'string') return undefined
  if (field === 'finalizers' && path.at(-2) === 'metadata') return (item, list) => list.filter((old) => old === item)
  const key = mergeKeyOf(object, field, path)
  if (key === undefined) return undefined
  const second = secondKeys.get(field)
  const keys = second ? [key, second] : [key]
  const isSame = (a: unknown, b: unknown): boolean => keys.every((one) => keyValueOf(a, one) === keyValueOf(b, one))
  return (item, list) => {
    if (valueAt(item, key) === undefined)
      throw new UserError(`An item of ${formatPath(path)} has no ${key}, by which items are matched. Add it.`)
    const same = list.filter((old) => isSame(item, old))
    if (same.length > 0 || !second || valueAt(item, second) !== undefined) return same
    const untouched = list.filter((old) => !patchItems.some((other) => isSame(other, old)))
    return untouched.filter((old) => valueAt(old, key) === valueAt(item, key) && isShorthandFor(item, old)).slice(0, 1)
  }
}
