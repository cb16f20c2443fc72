import type { ResourceChange } from '../../changes/change.ts'
import type { Labels } from '../../model/object.ts'
import type { Resource } from '../../model/resource.ts'

/** A changed Deployment that is tried as a copy first. */
export interface Participant {
  change: ResourceChange
  /** The release's Services that lead to it. */
  services: ResourceChange[]
  /** The release's HTTPRoutes that lead to those. With none, its share comes from pod counts. */
  routes: ResourceChange[]
  /** The labels that the copy's pods must not have, or a Service would send them traffic at once. */
  hidden: Labels
  stablePods: number
  fullSize: number
}

/** What a canary or blue-green rollout consists of. */
export interface RolloutLayout {
  revision: number
  participants: Participant[]
  /** The keys that are written before the new version starts. */
  early: Set<string>
  /** From the key of a ConfigMap or Secret that has to wait, to the name of its copy. */
  configNames: Record<string, string>
  copies: Resource[]
}

export type Rollout = RolloutLayout & { copyChanges: ResourceChange[] }
