import { isEmptyValue, isSameValue } from '../drift/rules/same-value.ts'
import { valueAt, type FieldPath } from '../model/field-path.ts'
import { isSameJson } from '../model/json.ts'
import { isCustomResource } from '../model/kinds.ts'
import { keyValueOf } from '../model/list-items.ts'
import { isFields, type KubeObject } from '../model/object.ts'
import { counterpart } from './diff.ts'
import { claimsWhole, isItemStep, keysIn, union } from './field-sets.ts'
import { fieldsOf, isAppliedByUs, othersOf, ownFieldsOf } from './managers.ts'
import { mergeByKey } from './merge-by-key.ts'

// For an account that may not ask the server. What the server has filled in or rewritten stays as it is in the live
// object, so that only real changes show. Fields that the manifest has dropped are for the caller to take out.

interface Place {
  path: FieldPath
  /** The sets of fields that we, and all others, have claimed from here downwards. */
  ours: unknown
  theirs: unknown
  /** What the manifest before had here. */
  sent: unknown
  /** Others' claims are edits, and not those of the tool that deployed it before us. */
  isEdited: boolean
  /** The server stores a custom resource as it is sent. */
  isCustom: boolean
}

function below(place: Place, name: string | number, step: string, sent: unknown): Place {
  const { path, ours, theirs } = place
  return {
    ...place,
    path: [...path, name],
    ours: claimsWhole(ours) ? ours : valueAt(ours, step),
    theirs: valueAt(theirs, step),
    sent
  }
}

function applyItems(live: unknown[], body: unknown[], place: Place): unknown[] {
  const claimed = union(place.ours, place.theirs)
  const applyItem = (old: unknown, index: number, step: string): unknown =>
    apply(old, body[index], below(place, index, step, counterpart(place.sent, body[index], index)))
  const steps = Object.keys(claimed).filter(isItemStep)
  if (steps.length === 0) {
    // Finalizers are a set, and any other list without keys is one value.
    if (place.path.at(-1) === 'finalizers') return [...new Set([...live, ...body])]
    return live.length === body.length ? live.map((old, index) => applyItem(old, index, '')) : body
  }
  const hasProtocols = steps.some((step) => 'protocol' in keysIn(step))
  return mergeByKey(live, body, claimed, {
    merge: applyItem,
    stays: (step) => !step || !valueAt(place.ours, step) || !!valueAt(place.theirs, step),
    added: hasProtocols ? body.map((item) => ({ ...(item as object), protocol: keyValueOf(item, 'protocol') })) : body
  })
}

/** The server leaves most empty values out, but not all: only one that it has left out before is no change. */
function wasOmitted(field: string, value: unknown, { ours, sent, isCustom }: Place): boolean {
  if (!isCustom && isSameJson(value, [])) return true
  const isStillOurs = claimsWhole(ours) || valueAt(ours, `f:${field}`) !== undefined
  return value === null || (isEmptyValue(value) && isSameJson(valueAt(sent, field), value) && isStillOurs)
}

function apply(live: unknown, body: unknown, place: Place): unknown {
  if (body === undefined || (body === null && !place.isCustom)) return live
  if (typeof live !== 'object' || typeof body !== 'object')
    return !place.isCustom && isSameValue(live, body, place.path) ? live : body
  const isTakenOver = place.isEdited && place.ours === undefined && claimsWhole(place.theirs) && !isEmptyValue(live)
  if (isTakenOver) return body
  if (Array.isArray(live) && Array.isArray(body)) return applyItems(live, body, place)
  if (!isFields(live) || !isFields(body)) return body
  const applied = Object.entries(body)
    .filter(([field, value]) => live[field] !== undefined || !wasOmitted(field, value, place))
    .map(([field, value]): [string, unknown] => [
      field,
      apply(live[field], value, below(place, field, `f:${field}`, valueAt(place.sent, field)))
    ])
  return { ...live, ...Object.fromEntries(applied) }
}

/** What an apply of `body` would make of the object. `sent` is the manifest that was applied last. */
export function applyLocally(live: KubeObject, body: KubeObject, sent: KubeObject | undefined): KubeObject {
  const claims = { ours: ownFieldsOf(live), theirs: fieldsOf(othersOf(live)) }
  // Without an apply of ours, the empty set would pass for a claim on all of it.
  const place = isAppliedByUs(live) ? { ...claims, isEdited: true } : { ...claims, ours: undefined, isEdited: false }
  return apply(live, body, { path: [], sent, isCustom: isCustomResource(live), ...place }) as KubeObject
}

/** The same for a patch, which leaves all that it does not name. */
export function patchLocally(live: KubeObject, body: KubeObject): KubeObject {
  const theirs = fieldsOf(live.metadata.managedFields ?? [])
  return apply(live, body, {
    path: [],
    ours: undefined,
    theirs,
    sent: undefined,
    isEdited: false,
    isCustom: isCustomResource(live)
  }) as KubeObject
}
