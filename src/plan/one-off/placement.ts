import { omit } from '../../model/object.ts'
import { templateOf, type PodSpec } from '../../model/pod-spec.ts'
import { selectsLabels } from '../../workloads/selectors.ts'
import type { JobRequest } from './request.ts'

/** Rules that spread the servers could leave the task no node, and their host name is theirs. */
export function withoutServerPlacement(spec: PodSpec, { source, pods = [] }: JobRequest): PodSpec {
  const rest = omit(spec, (field) => ['topologySpreadConstraints', 'hostname', 'subdomain'].includes(field))
  if (!spec.affinity) return rest
  const affinity = omit(spec.affinity, (field) => field === 'podAntiAffinity')
  const terms = affinity.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution
  if (!terms) return { ...rest, affinity }
  // The first of the pods that seek each other is placed only because it has their labels.
  const required = terms.filter(
    ({ labelSelector }) =>
      !selectsLabels(labelSelector, templateOf(source).labels) ||
      pods.some(({ metadata }) => selectsLabels(labelSelector, metadata.labels ?? {}))
  )
  const podAffinity = { ...affinity.podAffinity, requiredDuringSchedulingIgnoredDuringExecution: required }
  return { ...rest, affinity: { ...affinity, podAffinity } }
}

/** Unlike `nodeName`, this leaves it to the scheduler to wait for room there. */
export function confinedTo(node: string, spec: PodSpec): PodSpec {
  const { nodeAffinity } = spec.affinity ?? {}
  const isNode = { key: 'metadata.name', operator: 'In', values: [node] }
  // One term is enough for a node to qualify, so each must name it.
  const nodeSelectorTerms = (
    nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [{}]
  ).map((term) => ({ ...term, matchFields: [...(term.matchFields ?? []), isNode] }))
  const required = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } }
  return { ...spec, affinity: { ...spec.affinity, nodeAffinity: { ...nodeAffinity, ...required } } }
}

/** On the node's network every port is a host port, which the server's own sidecar holds. */
export const needsOwnNetwork = ({ hostNetwork, initContainers = [] }: PodSpec): boolean =>
  hostNetwork === true && initContainers.some(({ restartPolicy, ports }) => restartPolicy && ports?.length)
