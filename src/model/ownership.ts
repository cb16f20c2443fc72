import type { ReleaseId } from './identity.ts'
import { hashOf } from './json.ts'
import { annotationOf, withMetadata, type KubeObject } from './object.ts'

export const prefix = 'kube-release/'

/** Helm's own manager name, so that either tool can drop a field that the other set. */
export const fieldManager = 'helm'

/** Holds `replicas` for an autoscaler that has not written it yet. */
export const replicasManager = 'kube-release-replicas'

/** Holds the annotation that restarts a workload, so that no deploy and no removal of a patch takes it away. */
export const restartManager = 'kube-release-restart'

/** Writes the images of `workloads`, and lets go of them at once. */
export const imagesManager = 'kube-release-images'

export const Label = {
  managedBy: 'app.kubernetes.io/managed-by',
  release: `${prefix}name`,
  scripts: `${prefix}scripts`,
  /** On the pods of a Deployment's copy, which a rollout of format 2 may have left. */
  canary: `${prefix}canary`,
  previewOf: `${prefix}preview-of`
} as const

/** Annotations that are written or read by the program. Those that users write are in manifest/directives.ts. */
export const Annotation = {
  releaseName: 'meta.helm.sh/release-name',
  releaseNamespace: 'meta.helm.sh/release-namespace',
  resourcePolicy: 'helm.sh/resource-policy',
  hook: 'helm.sh/hook',
  lastApplied: 'kubectl.kubernetes.io/last-applied-configuration',
  deploymentRevision: 'deployment.kubernetes.io/revision',
  templateGeneration: 'deprecated.daemonset.template.generation',
  /** On a pod template: a stamp that changes when one of its workload's `configSources` does. */
  configHash: `${prefix}config-hash`,
  /** On a workload: a keyed hash of each ConfigMap and Secret that it uses. */
  configSources: `${prefix}config-sources`,
  /** On a Job: a hash of its spec and annotations. */
  jobHash: `${prefix}job-hash`,
  /** On a Job that a deploy gave up on. */
  stopped: `${prefix}stopped`,
  /** On all that a rollout holds or steers: which revision does, and how to clear that. For people. */
  heldBy: `${prefix}held-by`,
  /** On a held Deployment: a StableVersion. */
  stableVersion: `${prefix}stable-version`,
  /** On a Service, route or budget that a rollout steers: the fields that it had. */
  stableTraffic: `${prefix}stable-traffic`,
  /** On a Namespace: the preview that created it. */
  preview: `${prefix}preview`,
  /** On a workload of a sleeping preview: the fields of its spec that waking restores. */
  asleep: `${prefix}asleep`,
  /** On an object of the `copy` input: its source, as `namespace/name`, with ` (altered)` if it differs from that. */
  copiedFrom: `${prefix}copied-from`
} as const

/** Writes the fields that a release sets on somebody else's object. */
export function patchManager(release: ReleaseId): string {
  return `${prefix}${release.namespace}/${release.name}`.slice(0, 128)
}

export function withOwnership(object: KubeObject, release: ReleaseId): KubeObject {
  return withMetadata(object, {
    labels: { [Label.managedBy]: 'Helm', [Label.release]: release.name },
    annotations: { [Annotation.releaseName]: release.name, [Annotation.releaseNamespace]: release.namespace }
  })
}

export function ownerOf(object: KubeObject): ReleaseId | undefined {
  const name = annotationOf(object, Annotation.releaseName)
  return name ? { name, namespace: annotationOf(object, Annotation.releaseNamespace) ?? '' } : undefined
}

export function isOwnedBy(object: KubeObject, release: ReleaseId): boolean {
  const owner = ownerOf(object)
  return owner?.name === release.name && owner.namespace === release.namespace
}

export function isMarkedKeep(object: KubeObject | undefined): boolean {
  return annotationOf(object, Annotation.resourcePolicy)?.trim().toLowerCase() === 'keep'
}

export function releaseSelector(release: ReleaseId): string {
  return `${Label.release}=${release.name}`
}

export const previewLabel = (repository: string): string => hashOf(repository.toLowerCase())
