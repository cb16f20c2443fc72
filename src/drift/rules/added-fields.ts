import { formatPath, listAt, valueAt, type FieldPath } from '../../model/field-path.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { isFields, type KubeObject } from '../../model/object.ts'
import {
  claimsOn,
  claimsOnField,
  claimsOnItem,
  isSameItem,
  isWhole,
  keyFieldsIn,
  othersIn,
  stepTo,
  type Claim
} from './claims.ts'
import { isBlank } from './same-value.ts'

// What others have added beside a manifest's fields. A deploy leaves it alone, so it is mentioned and fails nothing.

/** They bind claims, fill in tokens and gather rules. */
const ownControllers = ['kube-controller-manager', 'clusterrole-aggregation-controller', 'kube-scheduler', 'k3s']

/** Tools add to these all the time. */
const routineFields = ['metadata', 'status', 'caBundle']

function additions(expected: unknown, found: unknown, claims: Claim[], path: FieldPath): string[] {
  const others = claims.filter(({ isOurs }) => !isOurs)
  if (others.length === 0) return []
  const keys = Array.isArray(found) ? keyFieldsIn(claims) : []
  if (keys.length > 0) {
    return listAt(found).flatMap((item, index) => {
      const declared = listAt(expected).find((one) => isSameItem(one, item, keys))
      return additions(declared, item, claimsOnItem(claims, item, keys), [...path, stepTo(item, index, keys)])
    })
  }
  // A dot is the claim on a map itself, as opposed to one on its fields.
  const makers = others.filter((claim) => isWhole(claim) || '.' in claim.fields)
  const isNew = (expected ?? undefined) === undefined && others.length === claims.length && makers.length > 0
  const isSection = path.length === 1 && isFields(found)
  if (isNew && !isSection) return isBlank(found) ? [] : [`${formatPath(path)} (by ${othersIn(makers)})`]
  // Inside what is owned as a whole, the server's defaults look like additions.
  const parted = claims.filter((claim) => !isWhole(claim))
  return Object.entries(isFields(found) ? found : {})
    .filter(([key]) => !routineFields.includes(key) || path[0] === 'data')
    .flatMap(([key, value]) => additions(valueAt(expected, key), value, claimsOnField(parted, key), [...path, key]))
}

/** Each with its manager, and without its value. */
export function addedFields(expected: KubeObject, live: KubeObject, release: ReleaseId): string[] {
  const claims = claimsOn(live, release).filter(
    ({ manager, subresource }) => !subresource && !ownControllers.includes(manager)
  )
  return additions(expected, live, claims, [])
}
