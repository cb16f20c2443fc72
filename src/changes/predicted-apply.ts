import { valueAt } from '../model/field-path.ts'
import { isCustomResource } from '../model/kinds.ts'
import { isFields, omit, type Fields, type KubeObject } from '../model/object.ts'
import { claimsNode, follow, union } from './field-sets.ts'
import { fieldsOf, othersOf, ownFieldsOf } from './managers.ts'
import { mergeByKey } from './merge-by-key.ts'
import { withoutStrays, type Stray } from './strays.ts'

// A dry run of an apply cannot be told that the strays will be ours by then. So the merge is made here, and the
// server checks its result.

/** The sets of fields that we and others have claimed, from one value downwards. */
interface Claims {
  ours: unknown
  theirs: unknown
}

const below = ({ ours, theirs }: Claims, step: string): Claims => ({
  ours: valueAt(ours, step),
  theirs: valueAt(theirs, step)
})

function mergeItems(live: unknown[], body: unknown[], claims: Claims): unknown[] {
  return mergeByKey(live, body, union(claims.ours, claims.theirs), {
    merge: (item, index, step) => merge(item, body[index], below(claims, step)),
    stays: (step) => !!step && follow(body, [step]) === undefined && claimsNode(valueAt(claims.theirs, step))
  })
}

/** Null for a field that goes. */
function merge(live: unknown, body: unknown, claims: Claims): unknown {
  if (body === undefined && claims.ours === undefined) return live
  if (body === undefined && claims.theirs === undefined) return null
  const hasParts = Object.keys(union(claims.ours, claims.theirs)).some((step) => /^[fk]:/.test(step))
  const isDefaultMapping = isFields(live) && (claims.ours ?? claims.theirs) === undefined
  if ((!hasParts && !isDefaultMapping) || body === null) return body === undefined ? live : body
  if (Array.isArray(live) && Array.isArray(body ?? [])) return mergeItems(live, (body ?? []) as unknown[], claims)
  if (!isFields(live) || !isFields(body ?? {})) return body
  const fields = Object.keys({ ...live, ...(body as Fields) })
  return Object.fromEntries(
    fields.map((field) => [field, merge(live[field], valueAt(body, field), below(claims, `f:${field}`))])
  )
}

/** A merge patch that gives what an apply of `body` will give once the strays are ours. */
export function predictedApply(live: KubeObject, body: KubeObject, strays: Stray[]): KubeObject {
  const claims = { ours: ownFieldsOf(live), theirs: fieldsOf(othersOf(live)) }
  const content = omit(live, (field) => field === 'metadata' || field === 'status')
  const merged = withoutStrays(merge(content, body, claims) as KubeObject, strays)
  // A strategic merge would keep the strays, and takes a port's TCP and UDP for one item.
  const isStrategic = isFields(merged.spec) && !isCustomResource(body)
  return { ...merged, ...(isStrategic && { spec: { ...(merged.spec as Fields), $patch: 'replace' } }) }
}
