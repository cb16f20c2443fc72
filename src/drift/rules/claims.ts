import { claimsWhole, isItemStep, keysIn } from '../../changes/field-sets.ts'
import { valueAt, type PathStep } from '../../model/field-path.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { keyValueOf } from '../../model/list-items.ts'
import { isFields, type Fields, type KubeObject } from '../../model/object.ts'
import { fieldManager, patchManager } from '../../model/ownership.ts'

// Who wrote each field of a live object last, as the server has noted it.

/** One manager's part of `managedFields`, from some field downwards. */
export interface Claim {
  manager: string
  isOurs: boolean
  subresource?: string
  fields: Fields
}

export const isWhole = ({ fields }: Claim): boolean => claimsWhole(fields)

export function claimsOn(live: KubeObject, release: ReleaseId): Claim[] {
  const claims = (live.metadata.managedFields ?? []).map(({ manager = '', subresource, fieldsV1 }) => ({
    manager,
    isOurs: manager === fieldManager || manager === patchManager(release) || /^kube-release(-|$)/.test(manager),
    subresource,
    fields: isFields(fieldsV1) ? fieldsV1 : {}
  }))
  return claims.filter((claim) => !isWhole(claim))
}

/** A claim on a whole map or list covers all that is in it. */
function below(claims: Claim[], isWanted: (key: string) => boolean): Claim[] {
  return claims.flatMap((claim) => {
    const fields = isWhole(claim) ? {} : Object.entries(claim.fields).find(([key]) => isWanted(key))?.[1]
    return isFields(fields) ? { ...claim, fields } : []
  })
}

export const claimsOnField = (claims: Claim[], ...path: string[]): Claim[] =>
  path.reduce((found, name) => below(found, (key) => key === `f:${name}`), claims)

/** The fields that tell a list's items apart, as the server knows them. None for a list that is owned as a whole. */
export function keyFieldsIn(claims: Claim[]): string[] {
  const keys = claims.flatMap(({ fields }) => Object.keys(fields))
  return Object.keys(keys.filter(isItemStep).map(keysIn)[0] ?? {})
}

export const isSameItem = (item: unknown, other: unknown, keys: string[]): boolean =>
  keys.every((key) => {
    const [wanted, given] = [item, other].map((one) => keyValueOf(one, key))
    return wanted === undefined || wanted === given
  })

export const claimsOnItem = (claims: Claim[], item: unknown, keys: string[]): Claim[] =>
  below(claims, (key) => isItemStep(key) && isSameItem(item, keysIn(key), keys))

export function stepTo(item: unknown, index: number, keys: string[]): PathStep {
  const field = keys.find((key) => key !== 'protocol' && valueAt(item, key) !== undefined)
  return field ? { field, value: String(valueAt(item, field)) } : index
}

/** Undefined where only the release has a claim. */
export const othersIn = (claims: Claim[]): string | undefined =>
  [...new Set(claims.filter(({ isOurs }) => !isOurs).map(({ manager }) => manager))].join(', ') || undefined
