import { whyNotReplaceable } from '../deletion/decide-deletions.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { keyOf } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { annotationOf, overlay, type KubeObject } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import { allConfigUsesOf } from '../model/pod-spec.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { ResourceChange } from '../plan/snapshot.ts'
import { deletionPolicyOf } from '../session/session.ts'
import { dryRunCreate } from './dry-run.ts'
import type { PlanContext } from './plan-context.ts'

/** Fields differ that cannot be changed in place, and the object may not be replaced. */
export class ImmutableFields extends UserError {
  readonly fields: string[]

  constructor(fields: string[], rest: string) {
    super(`${fields.join(', ')} cannot be changed in place${rest}`)
    this.fields = fields
  }
}

export async function checkRerunnable(context: PlanContext, resource: Resource, live: KubeObject): Promise<void> {
  const reason = await whyNotReplaceable(context.state, deletionPolicyOf(context.session, false), resource, live)
  if (reason) throw new UserError(`It must be replaced to run again, but it is not deleted because ${reason}.`)
}

/** The kubelet caches an immutable ConfigMap or Secret while any pod uses it, and gives new pods the old values too. */
async function findUser(
  { state, desired }: PlanContext,
  resource: Resource,
  live: KubeObject
): Promise<KubeObject | undefined> {
  if (!isKind(live, Kind.configMap, Kind.secret) || live.immutable !== true) return undefined
  const users = (await state.runningPods(resource.id.namespace)) ?? desired.resources.map(({ object }) => object)
  return users.find((user) => allConfigUsesOf(user).some(({ source }) => keyOf(source) === keyOf(resource.id)))
}

/** A new StatefulSet takes the pods of the old one, unless they could not be selected, or would lack a volume. */
function canKeepPods(live: KubeObject, body: KubeObject): boolean {
  const volumesOf = (set: KubeObject): unknown[] =>
    listAt(set, 'spec', 'volumeClaimTemplates').map((template) => textAt(template, 'metadata', 'name'))
  const isSameSelector = isSameJson(valueAt(live, 'spec', 'selector'), valueAt(body, 'spec', 'selector'))
  return (
    isKind(live, Kind.statefulSet) && isSameSelector && new Set(volumesOf(body)).isSubsetOf(new Set(volumesOf(live)))
  )
}

export async function planReplace(
  context: PlanContext,
  change: ResourceChange,
  live: KubeObject,
  fields: string[]
): Promise<ResourceChange> {
  const { resource, body, isAutoscaled } = change
  const { session, desired } = context
  const user = await findUser(context, resource, live)
  if (user) {
    throw new ImmutableFields(
      fields,
      `, and while ${user.kind}/${user.metadata.name} uses it, new pods could get the old values even after a replace. Give it a new name.`
    )
  }
  // A rollback crosses the change that the live object's annotation allowed.
  const wasAllowed = desired.restores && annotationOf(live, `${prefix}replace`) === 'true'
  if (!resource.directives.replace && !resource.directives.hook && !wasAllowed)
    throw new ImmutableFields(
      fields,
      `. Undo the change, or set the annotation ${prefix}replace: "true" to delete and recreate it.`
    )
  const reason = await whyNotReplaceable(context.state, deletionPolicyOf(context.session, false), resource, live)
  if (reason) throw new ImmutableFields(fields, `, but it is not deleted because ${reason}.`)

  await dryRunCreate(session.cluster, resource, body, true)
  const recreated = isAutoscaled ? overlay(body, { spec: { replicas: valueAt(live, 'spec', 'replicas') } }) : body
  const keepsPods = canKeepPods(live, body)
  const oldName =
    keepsPods && fields.includes('spec.serviceName') ? ', and keep their DNS names until they restart' : ''
  const details = isRolledOut(live) ? [keepsPods ? `its pods stay${oldName}` : 'all its pods end at once'] : []
  return { ...change, body: recreated, action: 'replace', outcome: 'replaced', result: recreated, keepsPods, details }
}
