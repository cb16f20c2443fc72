import { valueAt } from '../model/field-path.ts'
import { fromJson, hashOf, toJson } from '../model/json.ts'
import { annotationOf, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { podsFor } from './int-or-percent.ts'

// A held Deployment runs some new pods beside all of its stable ones. Its controller removes an old pod only for an
// available new one, and a minReadySeconds of decades keeps the new ones ready but never available. Old ReplicaSets keep
// their own minReadySeconds. See reconcileOldReplicaSets and getNewReplicaSet:
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/controller/deployment/rolling.go
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/controller/deployment/sync.go

/** To the controller this means no deadline. It must be above minReadySeconds. */
const noDeadline = 2 ** 31 - 1

export const templateHashLabel = 'pod-template-hash'

/** What a held Deployment keeps in an annotation, so that any run can undo the hold from the live objects alone. */
export interface StableVersion {
  /** The revision that holds it. */
  revision: number
  /** The stable ReplicaSet's pod-template-hash. */
  hash: string
  /** When the hold began. */
  replicas: number
  /** The Services that can be pinned to one version. */
  services: string[]
  /** Whether its new pods get work in some way that no pin stops. */
  isExposed: boolean
  /** How long both versions serve when the traffic comes back. Undefined where the new one never gets any. */
  overlapMs?: number
  /** The fields that the hold replaces. */
  spec: Fields
  configSources?: string
  /** From a pause on: a hash of the template that was judged. */
  judgedTemplate?: string
}

export const heldFields = ['strategy', 'minReadySeconds', 'progressDeadlineSeconds']

export const rollingUpdate = (maxSurge: number | string, maxUnavailable: number | string): Fields => ({
  type: 'RollingUpdate',
  rollingUpdate: { maxSurge, maxUnavailable }
})

export function holdOf(stable: StableVersion, maxSurge: number | string, heldBy: string): Fields {
  return {
    metadata: { annotations: { [Annotation.heldBy]: heldBy, [Annotation.stableVersion]: toJson(stable) } },
    spec: { strategy: rollingUpdate(maxSurge, 0), minReadySeconds: noDeadline - 1, progressDeadlineSeconds: noDeadline }
  }
}

/** Undefined unless it is held. The annotation alone proves nothing: `kubectl rollout undo` copies old ones back. */
export function stableVersionOf(deployment: KubeObject | undefined): StableVersion | undefined {
  const text = annotationOf(deployment, Annotation.stableVersion)
  const hasNoDeadline = valueAt(deployment, 'spec', 'progressDeadlineSeconds') === noDeadline
  return text && hasNoDeadline ? (fromJson(text) as StableVersion) : undefined
}

export const isHeld = (deployment: KubeObject | undefined): boolean => stableVersionOf(deployment) !== undefined

export const templateFingerprintOf = (deployment: KubeObject): string => hashOf(valueAt(deployment, 'spec', 'template'))

/** Whether someone has changed its template since a pause. */
export function isEditedSincePause(deployment: KubeObject): boolean {
  const judged = stableVersionOf(deployment)?.judgedTemplate
  return judged !== undefined && judged !== templateFingerprintOf(deployment)
}

export const replicasOf = (workload: KubeObject | undefined): number =>
  Number(valueAt(workload, 'spec', 'replicas') ?? 1)

/** The controller rounds maxSurge up, and maxUnavailable down. */
function podsIn(spec: unknown, field: 'maxSurge' | 'maxUnavailable', replicas: number): number {
  const value = (valueAt(spec, 'strategy', 'rollingUpdate', field) ?? '25%') as number | string
  return podsFor(value, replicas, field === 'maxSurge' ? Math.ceil : Math.floor)
}

export const maxSurgeOf = (spec: unknown, replicas: number): number =>
  valueAt(spec, 'strategy', 'type') === 'Recreate' ? 0 : podsIn(spec, 'maxSurge', replicas)

export const maxUnavailableOf = (spec: unknown, replicas: number): number => podsIn(spec, 'maxUnavailable', replicas)

/** How many new pods a held Deployment is to have. */
export function heldPodsOf(deployment: KubeObject): number {
  const replicas = replicasOf(deployment)
  return Math.min(replicas, maxSurgeOf(deployment.spec, replicas) + maxUnavailableOf(deployment.spec, replicas))
}
