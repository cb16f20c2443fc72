import type { ResourceChange } from '../../changes/change.ts'
import type { Check } from '../../model/check.ts'
import type { KubeObject } from '../../model/object.ts'
import type { Resource } from '../../model/resource.ts'

/** Enough to read and write an object that may have left the manifests. */
export type Target = Pick<Resource, 'type' | 'id'>

export const targetOf = ({ type, id }: Target): Target => ({ type, id })

/** A Deployment that is held, or a Service, route or budget that is steered. */
export type HeldObject = Target & { live: KubeObject }

/** The ways by which requests reach a Deployment's pods. */
export interface Fronts {
  /** The release's Services that can be pinned to one of its versions. */
  services: Target[]
  /** The Services that cannot, each with the reason. They send requests to any pod that is ready. */
  unpinnable: { name: string; reason: string }[]
}

/** A changed Deployment that runs both versions during the steps. */
export interface Participant extends Fronts {
  change: ResourceChange
  /** The release's HTTPRoutes that lead to its Services. With none, its share comes from pod counts. */
  routes: ResourceChange[]
  /** The release's disruption budgets that count its pods. */
  budgets: Target[]
}

/** What a canary or blue-green rollout consists of. */
export interface RolloutLayout {
  revision: number
  participants: Participant[]
  /** Why each other changed Deployment waits for promotion, by its key. */
  whyWaiting: Map<string, string>
  /** The keys that are written before the new version starts. */
  early: Set<string>
  /** From the key of a ConfigMap or Secret that has to wait, to the name of its copy. */
  configNames: Record<string, string>
  copies: Resource[]
}

export type Rollout = RolloutLayout & { copyChanges: ResourceChange[] }

/** In a rolling deploy: a Deployment whose first new pod must pass these checks before it gets requests. */
export interface Gate extends Fronts {
  change: ResourceChange
  checks: Check[]
}

/** Whether nothing can keep work from its new pods once they run. */
export const isExposed = ({ services, unpinnable }: Fronts): boolean => services.length === 0 || unpinnable.length > 0
