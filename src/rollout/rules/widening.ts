import type { ResourceChange } from '../../changes/change.ts'
import { uniqueBy } from '../../model/collections.ts'
import { listAt, valueAt } from '../../model/field-path.ts'
import { hashOf, isSameJson } from '../../model/json.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { overlay, type KubeObject } from '../../model/object.ts'

// While two versions run, each needs what its own Roles and NetworkPolicies allow. So until promotion these allow both.

/** The lists whose items only allow. */
function allowancesOf(object: KubeObject): string[][] {
  if (isKind(object, Kind.role, Kind.clusterRole)) return object.aggregationRule ? [] : [['rules']]
  if (isKind(object, Kind.roleBinding, Kind.clusterRoleBinding)) return [['subjects']]
  return isKind(object, Kind.networkPolicy) ? ['ingress', 'egress'].map((field) => ['spec', field]) : []
}

export function mayWiden({ action, live, body, result = body }: ResourceChange): boolean {
  if (!live || (action !== 'apply' && action !== 'patch') || allowancesOf(body).length === 0) return false
  // A policy that comes to govern more would also forbid more.
  return ['podSelector', 'policyTypes'].every((field) =>
    isSameJson(valueAt(live, 'spec', field), valueAt(result, 'spec', field))
  )
}

/** The body with all that the live object allows as well. */
export function widened(change: ResourceChange): KubeObject {
  const { body, live, result = body } = change
  return (mayWiden(change) ? allowancesOf(body) : []).reduce((object, path) => {
    const both = uniqueBy([...listAt(result, ...path), ...listAt(live, ...path)], (item) => hashOf(item))
    const field = path.reduceRight<unknown>((value, step) => ({ [step]: value }), both)
    return both.length > 0 ? overlay(object, field) : object
  }, body)
}
