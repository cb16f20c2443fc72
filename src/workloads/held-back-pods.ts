import { textAt, valueAt } from '../model/field-path.ts'
import { toJson } from '../model/json.ts'
import type { KubeObject } from '../model/object.ts'
import { count } from '../model/wording.ts'
import { replicasOf } from './held-deployment.ts'

/** What keeps some of a workload's pods as they are when its template changes. */
export interface HoldBack {
  /** Goes on a sentence, as after "because". */
  reason: string
  /** How many pods stay. A StatefulSet's are those with the lowest indexes. */
  pods: number
  isAll: boolean
}

/** Undefined where a new template replaces every pod. Operators' workloads, such as OpenKruise's, use the same fields. */
export function holdBackOf(workload: KubeObject): HoldBack | undefined {
  const strategy = valueAt(workload, 'spec', 'updateStrategy')
  const all = { pods: Infinity, isAll: true }
  if (valueAt(workload, 'spec', 'paused') === true) return { ...all, reason: 'its rollout is paused' }
  if (textAt(strategy, 'type') === 'OnDelete') return { ...all, reason: 'its update strategy is OnDelete' }
  const partition = toJson(valueAt(strategy, 'rollingUpdate', 'partition') ?? valueAt(strategy, 'partition') ?? 0)
  const pods = Number(/\d+/.exec(partition)?.[0] ?? 0)
  if (pods === 0) return undefined
  const replicas = replicasOf(workload)
  return { pods, isAll: replicas > 0 && pods >= replicas, reason: `its partition is ${pods}` }
}

export const holdsAllPods = (workload: KubeObject): boolean => holdBackOf(workload)?.isAll ?? false

export const describeHoldBack = ({ reason }: HoldBack, pods: number): string =>
  `${reason.replace(/^i/, 'I')}, which leaves ${count(pods, 'pod')} at the old revision.`

export const ordinalOf = (set: KubeObject, pod: KubeObject): number =>
  Number(/\d+$/.exec(pod.metadata.name)?.[0]) - Number(valueAt(set, 'spec', 'ordinals', 'start') ?? 0)
