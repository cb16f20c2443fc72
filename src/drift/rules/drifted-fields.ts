import { hasHiddenData } from '../../changes/diff.ts'
import { formatPath, valueAt, type FieldPath } from '../../model/field-path.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { toJson } from '../../model/json.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { annotationOf, isFields, overlay, type KubeObject } from '../../model/object.ts'
import type { FieldDrift } from '../../model/run-report.ts'
import { decryptedAnnotation } from '../../secrets/decrypted.ts'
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
import { ignoreDriftAnnotation, withoutIgnored } from './ignored-fields.ts'
import { isBlank, isEmptyValue, isSameValue } from './same-value.ts'

// The server notes who wrote each field last. While that is still this release, a value that differs from the
// manifest is what the server or a webhook made of it. So only the fields that have changed hands are compared.

interface Difference {
  path: FieldPath
  expected: unknown
  found: unknown
  claims: Claim[]
}

/** A rollout adds it to a Service's selector. */
const rolloutKey = 'rollouts-pod-template-hash'

/** The server keeps each as one field, and one more key changes what it selects. */
const selectors = ['selector', 'nodeSelector', 'namespaceSelector', 'objectSelector', 'podSelector', 'matchLabels']

const longestValue = 120

/** None for a list that is compared as a whole. */
function keyFieldsOf(expected: unknown[], claims: Claim[]): string[] {
  if (claims.length > 0) return keyFieldsIn(claims)
  return expected.every((item) => valueAt(item, 'name') !== undefined) ? ['name'] : []
}

function compareItems(
  expected: unknown[],
  found: unknown[],
  claims: Claim[],
  path: FieldPath,
  keys: string[]
): Difference[] {
  const isItem = (item: unknown, other: unknown): boolean => isSameItem(item, other, keys)
  const claimsOf = (item: unknown): Claim[] => claimsOnItem(claims, item, keys)
  const added = found.filter((other) => !expected.some((item) => isItem(item, other)))
  return expected.flatMap((item, index) => {
    const at = [...path, stepTo(item, index, keys)]
    const other = found.find((one) => isItem(item, one))
    if (other !== undefined) return compare(item, other, claimsOf(item), at)
    if (claimsOf(item).some(({ isOurs }) => isOurs)) return []
    // An item whose key was edited shows as one that is gone and one that is new.
    return { path: at, expected: item, found: undefined, claims: added.flatMap(claimsOf) }
  })
}

function compareLists(expected: unknown[], found: unknown[], claims: Claim[], path: FieldPath): Difference[] {
  const keys = keyFieldsOf(expected, claims)
  if (keys.length > 0) return compareItems(expected, found, claims, path, keys)
  const isSet = claims.some(({ fields }) => Object.keys(fields).some((key) => key.startsWith('v:')))
  if (isSet) return expected.every((item) => found.includes(item)) ? [] : [{ path, expected, found, claims: [] }]
  if (expected.length !== found.length) return [{ path, expected, found, claims }]
  return expected.flatMap((item, index) => compare(item, found[index], claims, [...path, index]))
}

function compare(expected: unknown, found: unknown, all: Claim[], path: FieldPath): Difference[] {
  // Where its parts have owners, a claim with no parts is on the empty map alone. Helm 3 leaves such claims.
  const claims = all.every(isWhole) ? all : all.filter((claim) => !isWhole(claim))
  const ours = claims.filter(({ isOurs }) => isOurs)
  if (expected === null || expected === undefined || ours.some(isWhole)) return []
  if (found === undefined || found === null) {
    // Keys are named one by one, so that the last one's removal reads like any other's.
    if (isFields(expected) && path.length <= 2) return compare(expected, {}, claims, path)
    return ours.length > 0 || isEmptyValue(expected) ? [] : [{ path, expected, found: undefined, claims }]
  }
  if (Array.isArray(expected) && Array.isArray(found)) return compareLists(expected, found, claims, path)
  if (!isFields(expected) || !isFields(found))
    return isSameValue(expected, found, path) ? [] : [{ path, expected, found, claims }]

  const isSelector = selectors.includes(path.at(-1) as string) && claims.some(isWhole)
  const added = Object.keys(isSelector ? found : {}).filter(
    (key) => !(key in expected) && key !== rolloutKey && !isBlank(found[key])
  )
  return [
    ...Object.keys(expected).flatMap((key) =>
      compare(expected[key], valueAt(found, key), claimsOnField(claims, key), [...path, key])
    ),
    ...added.map((key) => ({ path: [...path, key], expected: undefined, found: found[key], claims }))
  ]
}

function describe({ path, expected, found, claims }: Difference, isSecret: boolean): FieldDrift {
  // A long value is left out rather than cut, because half a secret could no longer be recognised and hidden.
  const shown = (value: unknown): string => {
    if (value === undefined) return '(not set)'
    if (isSecret) return '(hidden)'
    return toJson(value).length > longestValue ? '(too long to show)' : toJson(value)
  }
  return {
    field: formatPath(path),
    manager: othersIn(claims),
    expected: shown(expected),
    found: shown(found)
  }
}

/** The fields of a stored manifest that someone else has changed or removed. */
export function driftedFields(
  expected: KubeObject,
  live: KubeObject,
  release: ReleaseId,
  isAutoscaled: boolean
): FieldDrift[] {
  const { apiVersion, kind, metadata } = live
  const comparable = overlay(expected, { apiVersion, kind, metadata: { namespace: metadata.namespace } })
  const claims = claimsOn(live, release)
  const isMeantToChange = ({ path }: Difference): boolean =>
    // A manifest holds a placeholder there, for a certificate manager to replace.
    path.at(-1) === 'caBundle' || (isAutoscaled && formatPath(path) === 'spec.replicas')
  const isSecret = ({ path }: Difference): boolean =>
    annotationOf(expected, decryptedAnnotation) !== undefined || (hasHiddenData(expected) && path[0] !== 'metadata')
  return compare(comparable, live, claims, [])
    .filter((difference) => !isMeantToChange(difference))
    .map((difference) => describe(difference, isSecret(difference)))
}

/** What `managedFields` alone can tell about an object whose manifest the history does not hold. */
export function lostFields(live: KubeObject, release: ReleaseId): FieldDrift[] {
  const path = isKind(live, Kind.crd) ? ['spec', 'versions'] : []
  const claims = claimsOn(live, release)
  // Whoever edits an object cannot also excuse the edit.
  const isDeclared = claimsOnField(claims, 'metadata', 'annotations', ignoreDriftAnnotation).some(
    ({ isOurs }) => isOurs
  )
  if (isDeclared && valueAt(withoutIgnored(live, live), ...path) === undefined) return []
  const holders = claimsOnField(claims, ...path)
  if (holders.length === 0 || holders.some(({ isOurs }) => isOurs)) return []
  const manager = path.length > 0 ? othersIn(holders) : undefined
  return [
    { field: formatPath(path) || '(all that the release set)', manager, expected: '(as deployed)', found: '(changed)' }
  ]
}
