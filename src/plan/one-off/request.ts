import type { ReleaseId } from '../../model/identity.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'
import type { Pod } from '../../model/pod-spec.ts'

/** What is in the source's namespace, as far as it can be read. */
export interface Surroundings {
  services: KubeObject[]
  /** With `seesAllPolicies`, those of the other namespaces too. */
  networkPolicies: KubeObject[]
  seesAllPolicies?: boolean
  budgets?: KubeObject[]
  claims?: KubeObject[]
  /** Those that have a node, and have not ended. */
  pods?: Pod[]
}

export interface JobRequest extends Surroundings {
  release: ReleaseId
  /** The workload whose pod template is used. */
  source: KubeObject
  args: string[]
  timeoutMs: number
  mayCreatePolicies?: boolean
}

/** Whether its pod template was written for a task, and not for a server. */
export const hasOwnTask = (source: KubeObject): boolean => isKind(source, Kind.job, Kind.cronJob)
