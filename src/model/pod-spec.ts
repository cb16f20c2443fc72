import type { V1Container, V1Pod, V1PodSpec } from '@kubernetes/client-node'
import { listAt, textAt, valueAt } from './field-path.ts'
import type { ObjectId } from './identity.ts'
import { isCustomResource, isKind, isWorkload, Kind } from './kinds.ts'
import { isFields, type Fields, type KubeObject, type Labels, type Raw, type Typed } from './object.ts'

export type PodSpec = Raw<V1PodSpec>

export type Container = Raw<V1Container>

/** A Pod, or a template for one. */
export interface PodTemplate {
  metadata?: { labels?: Record<string, string>; annotations?: Record<string, string> }
  spec: PodSpec
}

function isPodSpec(value: Fields): boolean {
  const containers = listAt(value, 'containers')
  return containers.length > 0 && containers.every((container) => textAt(container, 'name') !== undefined)
}

function findPodSpecs(value: unknown): PodSpec[] {
  if (Array.isArray(value)) return value.flatMap(findPodSpecs)
  if (!isFields(value)) return []
  return isPodSpec(value) ? [value as PodSpec] : Object.values(value).flatMap(findPodSpecs)
}

/** Found by shape, because a custom resource may keep its pod templates anywhere. */
export function podSpecsOf(object: KubeObject): PodSpec[] {
  return isWorkload(object) || isCustomResource(object) ? findPodSpecs(object.spec) : []
}

export function podTemplateOf(object: KubeObject): PodTemplate | undefined {
  const places = [
    valueAt(object, 'spec', 'jobTemplate', 'spec', 'template'),
    valueAt(object, 'spec', 'template'),
    object
  ]
  return places.find((place) => listAt(place, 'spec', 'containers').length > 0) as PodTemplate | undefined
}

export function containersOf(spec: PodSpec): Container[] {
  return [...listAt(spec, 'initContainers'), ...listAt(spec, 'containers')].filter(isFields) as Container[]
}

/** A ConfigMap or Secret that a pod reads: one key of it, or all. */
export interface ConfigUse {
  source: ObjectId
  key?: string
  optional: boolean
}

export function configUsesOf(spec: PodSpec, namespace: string): ConfigUse[] {
  const usesOf = (kind: string, reference: unknown): ConfigUse[] => {
    const name = textAt(reference, 'name') ?? textAt(reference, 'secretName')
    if (!name) return []
    const use = {
      source: { apiVersion: 'v1', kind, namespace, name },
      optional: valueAt(reference, 'optional') === true
    }
    const items = listAt(reference, 'items')
    return (items.length > 0 ? items : [reference]).map((item) => ({ ...use, key: textAt(item, 'key') }))
  }
  const inEach = (holders: unknown[], configMap: string, secret: string): ConfigUse[] =>
    holders.flatMap((holder) => [
      ...usesOf('ConfigMap', valueAt(holder, configMap)),
      ...usesOf('Secret', valueAt(holder, secret))
    ])
  const containers = containersOf(spec)
  const variables = containers.flatMap((container) => listAt(container, 'env').map((env) => valueAt(env, 'valueFrom')))
  const volumes = listAt(spec, 'volumes').flatMap((volume) => [volume, ...listAt(volume, 'projected', 'sources')])
  const sources = containers.flatMap((container) => listAt(container, 'envFrom'))
  return [
    ...inEach(variables, 'configMapKeyRef', 'secretKeyRef'),
    ...inEach(sources, 'configMapRef', 'secretRef'),
    ...inEach(volumes, 'configMap', 'secret')
  ]
}

export function allConfigUsesOf(object: KubeObject): ConfigUse[] {
  return podSpecsOf(object).flatMap((spec) => configUsesOf(spec, object.metadata.namespace ?? ''))
}

export const isScaledToZero = (workload: KubeObject): boolean => valueAt(workload, 'spec', 'replicas') === 0

export const makesPods = (object: KubeObject): boolean =>
  (isWorkload(object) || isCustomResource(object)) && podTemplateOf(object) !== undefined

/** Whether `spec.replicas` is the number of its pods. */
export const isReplicated = (object: KubeObject): boolean =>
  isCustomResource(object)
    ? makesPods(object) && valueAt(object, 'spec', 'replicas') !== undefined
    : isKind(object, Kind.deployment, Kind.statefulSet, Kind.replicaSet, Kind.replicationController)

export function templateOf(object: KubeObject): { labels: Labels; containers: Container[] } {
  const template = podTemplateOf(object)
  return { labels: template?.metadata?.labels ?? {}, containers: template ? containersOf(template.spec) : [] }
}

/** Of all its pod templates. */
export const containersIn = (object: KubeObject): Container[] => podSpecsOf(object).flatMap(containersOf)

export type Pod = Typed<V1Pod>

export const isOver = (pod: Pod): boolean => pod.status?.phase === 'Failed' || pod.status?.phase === 'Succeeded'

/** Of a pod's spec, or of a service account. */
export const pullSecretNamesIn = (holder: unknown): string[] =>
  listAt(holder, 'imagePullSecrets').flatMap((secret) => textAt(secret, 'name') ?? [])
