import { valueAt } from '../../model/field-path.ts'
import type { KindId, ReleaseId } from '../../model/identity.ts'
import { fromJson, toJson } from '../../model/json.ts'
import { isKind, isService, Kind } from '../../model/kinds.ts'
import { annotationOf, omit, type Fields, type KubeObject, type Labels } from '../../model/object.ts'
import { Annotation } from '../../model/ownership.ts'
import { templateHashLabel } from '../../workloads/held-deployment.ts'

// A rollout steers Services, routes and disruption budgets. Each keeps in an annotation what it takes to undo that.

export const heldByText = ({ name, namespace }: ReleaseId, revision: number): string =>
  `Revision ${revision} of release ${name} is rolling out. To clear this: kube-release abort --release ${name} --namespace ${namespace}`

export const isSteered = (object: KubeObject | undefined): boolean =>
  annotationOf(object, Annotation.stableTraffic) !== undefined

function steeredFields(id: KindId): string[] {
  if (isKind(id, Kind.disruptionBudget)) return ['selector', 'minAvailable', 'maxUnavailable']
  return [isService(id) ? 'selector' : 'rules']
}

export const steeredSpecOf = (object: KubeObject): Fields =>
  Object.fromEntries(steeredFields(object).map((field) => [field, valueAt(object, 'spec', field)]))

/** A Service's selector, a route's rules or a budget's fields, as they are without a rollout. */
function stableTrafficOf(object: KubeObject): unknown {
  const kept = annotationOf(object, Annotation.stableTraffic)
  if (kept !== undefined) return fromJson(kept)
  const spec = steeredSpecOf(object)
  return isKind(object, Kind.disruptionBudget)
    ? { ...spec, expectedPods: valueAt(object, 'status', 'expectedPods') ?? 0 }
    : Object.values(spec)[0]
}

function stableSpecOf(object: KubeObject): Fields {
  const stable = stableTrafficOf(object)
  const isBudget = isKind(object, Kind.disruptionBudget)
  return Object.fromEntries(steeredFields(object).map((field) => [field, isBudget ? valueAt(stable, field) : stable]))
}

export const stableSelectorOf = (service: KubeObject): Labels => (stableTrafficOf(service) ?? {}) as Labels

export const pinnedHashOf = (service: KubeObject): unknown =>
  isSteered(service) ? valueAt(service, 'spec', 'selector', templateHashLabel) : undefined

export const steeringAnnotations: string[] = [Annotation.stableTraffic, Annotation.heldBy]

export function withoutSteering(object: KubeObject): KubeObject {
  const annotations = omit(object.metadata.annotations, (name) => steeringAnnotations.includes(name))
  const spec = { ...(object.spec as Fields), ...stableSpecOf(object) }
  return {
    ...object,
    metadata: { ...object.metadata, annotations },
    spec: omit(spec, (key) => spec[key] === undefined)
  }
}

/** A merge patch can be repeated, but it merges a selector with the one that is there. */
function asMergePatch(live: KubeObject, spec: Fields): Fields {
  const patch = Object.fromEntries(steeredFields(live).map((field) => [field, spec[field] ?? null]))
  const dropped = Object.keys(valueAt(live, 'spec', 'selector') ?? {}).map((key) => [key, null] as const)
  return spec.selector ? { ...patch, selector: { ...Object.fromEntries(dropped), ...spec.selector } } : patch
}

export function steeringPatch(live: KubeObject, spec: Fields, heldBy: string): Fields {
  const annotations = { [Annotation.stableTraffic]: toJson(stableTrafficOf(live)), [Annotation.heldBy]: heldBy }
  return { metadata: { annotations }, spec: asMergePatch(live, spec) }
}

export function unsteeringPatch(live: KubeObject): Fields {
  const annotations = Object.fromEntries(steeringAnnotations.map((name) => [name, null]))
  return { metadata: { annotations }, spec: asMergePatch(live, stableSpecOf(live)) }
}

export const pinnedTo = (service: KubeObject, hash: string): Fields => ({
  selector: { ...stableSelectorOf(service), [templateHashLabel]: hash }
})

export interface StableBudget {
  selector?: Fields
  minAvailable?: number | string
  maxUnavailable?: number | string
  expectedPods: number
}

export const stableBudgetOf = (budget: KubeObject): StableBudget => stableTrafficOf(budget) as StableBudget

export const stableRulesOf = (route: KubeObject): unknown[] => (stableTrafficOf(route) ?? []) as unknown[]
