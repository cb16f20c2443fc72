import { valueAt } from '../model/field-path.ts'
import { isSameJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, omit, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { podTemplateOf } from '../model/pod-spec.ts'
import { holdsAllPods } from './held-back-pods.ts'
import { templateHashLabel } from './held-deployment.ts'
import { isChildOf } from './pods.ts'

function comparableTemplate(object: KubeObject): unknown {
  const { metadata, spec } = podTemplateOf(object) ?? {}
  return [spec, metadata?.annotations, omit(metadata?.labels, (label) => label === templateHashLabel)]
}

export function currentSetOf(deployment: KubeObject, sets: KubeObject[]): KubeObject | undefined {
  const same = sets.find((set) => isSameJson(comparableTemplate(set), comparableTemplate(deployment)))
  if (same) return same
  // While it is paused, a new template gets no ReplicaSet, and the revision is still that of the old one.
  if (holdsAllPods(deployment) && !valueAt(deployment, 'status', 'updatedReplicas')) return undefined
  // An admission webhook may have changed the ReplicaSet's template.
  const revision = annotationOf(deployment, Annotation.deploymentRevision)
  return sets.find((set) => annotationOf(set, Annotation.deploymentRevision) === revision)
}

/** Whether a pod has the template that its workload has now. A Deployment's pods say so through their ReplicaSet. */
export function isUpToDate(pod: KubeObject, workload: KubeObject, replicaSets: KubeObject[] = []): boolean {
  if (isKind(workload, Kind.deployment)) return isChildOf(pod, currentSetOf(workload, replicaSets))
  const labels = pod.metadata.labels ?? {}
  const status = (field: string): unknown => valueAt(workload, 'status', field)
  if (isKind(workload, Kind.statefulSet)) return labels['controller-revision-hash'] === status('updateRevision')
  // After a change and its undoing, a DaemonSet's pod of an earlier generation is current again.
  const isUpdated = Number(status('updatedNumberScheduled')) >= Number(status('desiredNumberScheduled'))
  return isUpdated || labels['pod-template-generation'] === annotationOf(workload, Annotation.templateGeneration)
}
