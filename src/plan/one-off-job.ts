import type { ResourceChange } from '../changes/change.ts'
import { valueAt } from '../model/field-path.ts'
import { isLeaving, omit, type Fields, type KubeObject } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import { podTemplateOf, type Container, type PodSpec, type PodTemplate } from '../model/pod-spec.ts'
import { UserError } from '../model/problem.ts'
import { isPodOf } from '../workloads/pods.ts'
import { applyOperations } from './apply-operations.ts'
import { mainContainer, taskContainers } from './one-off/containers.ts'
import { runOfLabel, taskLabels, type TaskLabels } from './one-off/labels.ts'
import { confinedTo, needsOwnNetwork, withoutServerPlacement } from './one-off/placement.ts'
import { hasOwnTask, type JobRequest } from './one-off/request.ts'
import { exclusivePolicyOf, turnLabel } from './one-off/turns.ts'
import { taskVolumes } from './one-off/volumes.ts'
import type { Plan } from './operation.ts'

export interface OneOffJob extends Pick<TaskLabels, 'policiesFor'> {
  /** With a `generateName`. */
  job: KubeObject
  /** The one whose exit code counts. */
  container: string
  /** Where to put the pod if an anti-affinity leaves the scheduler no node for it. */
  lastResortNode?: string
  remarks: string[]
  warnings: string[]
}

/** No controller ever sets this condition, so the pod is never ready, whichever Service comes to select it. */
const readinessGate = { conditionType: `${prefix}gets-traffic` }

/** Should neither the step nor its post step get to remove the Job, the cluster does. Until then it keeps its turn. */
const cleanupByCluster = { ttlSeconds: 3600, ttlSecondsWithTurn: 60, graceSeconds: 60 }

/** Nothing would answer, and the target would count as down. */
const scrapeAnnotation = 'prometheus.io/scrape'

export const deadlineSecondsFor = (timeoutMs: number): number =>
  Math.ceil(timeoutMs / 1000) + cleanupByCluster.graceSeconds

function withEmptyFolders(spec: PodSpec, names: string[]): PodSpec {
  if (names.length === 0) return spec
  // A folder cannot stand in for a block device.
  const withoutDevices = (container: Container): Container => ({
    ...container,
    volumeDevices: container.volumeDevices?.filter(({ name }) => !names.includes(name))
  })
  const kept = (spec.volumes ?? []).filter(({ name }) => !names.includes(name))
  return {
    ...spec,
    containers: spec.containers.map(withoutDevices),
    initContainers: spec.initContainers?.map(withoutDevices),
    volumes: [...kept, ...names.map((name) => ({ name, emptyDir: {} }))]
  }
}

function jobSpecFor({ source, args, timeoutMs }: JobRequest, template: PodTemplate): Fields {
  const original = (valueAt(source, 'spec', 'jobTemplate', 'spec') ?? source.spec) as Fields
  const inherited = args.length > 0 ? [] : ['completions', 'completionMode', 'parallelism', 'activeDeadlineSeconds']
  const own = omit(original, (field) => !inherited.includes(field))
  return {
    activeDeadlineSeconds: deadlineSecondsFor(timeoutMs),
    // The server's defaults, which would come out otherwise for a Job that is first made without pods.
    ...(own.parallelism === undefined && { parallelism: 1, completions: 1 }),
    ...own,
    // A task that failed halfway is for a person to repeat.
    backoffLimit: 0,
    ttlSecondsAfterFinished: exclusivePolicyOf(source)
      ? cleanupByCluster.ttlSecondsWithTurn
      : cleanupByCluster.ttlSeconds,
    template
  }
}

/** It has none of the release's tags, so no deploy takes it for its own. */
export function oneOffJob(request: JobRequest): OneOffJob {
  const { release, source, args, pods = [] } = request
  const { name, namespace } = source.metadata
  const template = podTemplateOf(source) as PodTemplate
  const isServer = !hasOwnTask(source)
  if (args.length === 0 && isServer)
    throw new UserError(
      `Input args is needed with ${source.kind}/${name}, whose own command never exits. Give the command, one argument per line.`
    )
  const main = mainContainer(template)
  const { labels, isRepelled, policiesFor, warnings } = taskLabels(request)
  const volumes = taskVolumes(template.spec, request)
  const remarks = [...volumes.remarks]

  let spec: PodSpec = {
    ...(isServer ? withoutServerPlacement(template.spec, request) : template.spec),
    ...taskContainers(template.spec, main, request),
    restartPolicy: 'Never',
    readinessGates: [readinessGate]
  }
  spec = withEmptyFolders(spec, volumes.emptied)
  if (volumes.node) spec = confinedTo(volumes.node, spec)
  if (isServer && needsOwnNetwork(spec)) {
    spec = omit(spec, (field) => field === 'hostNetwork')
    remarks.push("The task is not on the node's network, where the app holds its sidecars' ports.")
  }

  const annotations = omit(template.metadata?.annotations, (key) => isServer && key === scrapeAnnotation)
  const metadata = {
    generateName: `${name.slice(0, 45).replace(/\W+$/, '')}-run-`,
    namespace,
    labels: { [runOfLabel]: release.name, ...(exclusivePolicyOf(source) && { [turnLabel]: name }) }
  }
  const jobSpec = jobSpecFor(request, { metadata: { labels, annotations }, spec })
  const sibling = pods.find((pod) => isPodOf(pod, source) && pod.status?.phase === 'Running' && !isLeaving(pod))
  return {
    job: { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: jobSpec } as Fields as KubeObject,
    container: main.name,
    policiesFor,
    lastResortNode: isRepelled ? (volumes.node ?? sibling?.spec?.nodeName) : undefined,
    remarks,
    warnings: [...warnings, ...volumes.warnings]
  }
}

export function planOneOffJob(change: ResourceChange): Plan {
  const operations = applyOperations([change], new Map(), new Set([change.resource.key]))
  return { changes: [change], operations, stopsOnFailure: true }
}
