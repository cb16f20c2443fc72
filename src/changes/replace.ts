import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { keyOf, kindAndName } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { annotationOf, overlay, type KubeObject } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import { allConfigUsesOf } from '../model/pod-spec.ts'
import { UserError } from '../model/problem.ts'
import type { ResourceChange } from './change.ts'

/** Fields differ that cannot be changed in place, and the object may not be replaced. */
export class ImmutableFields extends UserError {
  readonly fields: string[]

  constructor(fields: string[], rest: string) {
    super(`${fields.join(', ')} cannot be changed in place${rest}`)
    this.fields = fields
  }
}

/** The kubelet caches such an object while any pod uses it, and gives new pods the old values too. */
export const isCachedByKubelet = (live: KubeObject): boolean =>
  isKind(live, Kind.configMap, Kind.secret) && live.immutable === true

/** A new StatefulSet takes the pods of the old one, unless they could not be selected, or would lack a volume. */
function canKeepPods(live: KubeObject, body: KubeObject): boolean {
  const volumesOf = (set: KubeObject): unknown[] =>
    listAt(set, 'spec', 'volumeClaimTemplates').map((template) => textAt(template, 'metadata', 'name'))
  const isSameSelector = isSameJson(valueAt(live, 'spec', 'selector'), valueAt(body, 'spec', 'selector'))
  return (
    isKind(live, Kind.statefulSet) && isSameSelector && new Set(volumesOf(body)).isSubsetOf(new Set(volumesOf(live)))
  )
}

export interface ReplaceFacts {
  /** Those that the server refuses to change. */
  fields: string[]
  /** The pods that may use it, or their templates. */
  users: KubeObject[]
  /** What the deletion guards have against it. */
  whyKept?: string
  isRollback: boolean
}

/** Turns an update of immutable fields into a replace, or refuses it. */
export function decideReplace(
  change: ResourceChange,
  live: KubeObject,
  { fields, users, whyKept, isRollback }: ReplaceFacts
): ResourceChange {
  const { resource, body, isAutoscaled } = change
  const usesIt = (one: KubeObject): boolean =>
    allConfigUsesOf(one).some(({ source }) => keyOf(source) === keyOf(resource.id))
  const user = isCachedByKubelet(live) && users.find(usesIt)
  if (user)
    throw new ImmutableFields(
      fields,
      `, and while ${kindAndName(user)} uses it, new pods could get the old values even after a replace. Give it a new name.`
    )
  // A rollback crosses the change that the live object's annotation allowed.
  const wasAllowed = isRollback && annotationOf(live, `${prefix}replace`) === 'true'
  if (!resource.directives.replace && !resource.directives.hook && !wasAllowed)
    throw new ImmutableFields(
      fields,
      `. Undo the change, or set the annotation ${prefix}replace: "true" to delete and recreate it.`
    )
  if (whyKept) throw new ImmutableFields(fields, `, but it is not deleted because ${whyKept}.`)

  const recreated = isAutoscaled ? overlay(body, { spec: { replicas: valueAt(live, 'spec', 'replicas') } }) : body
  const keepsPods = canKeepPods(live, body)
  const oldName =
    keepsPods && fields.includes('spec.serviceName') ? ', and keep their DNS names until they restart' : ''
  const details = isRolledOut(live)
    ? [keepsPods ? `its pods stay${oldName}` : 'all its pods are terminated at once']
    : []
  return { ...change, body: recreated, action: 'replace', outcome: 'replaced', result: recreated, keepsPods, details }
}
