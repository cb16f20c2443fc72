import { entryPointName, mountPath } from '../bundles/rules/entry-point.ts'
import type { ResourceChange } from '../changes/change.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import type { ReleaseId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isFields, isSubset, omit, type Fields, type KubeObject, type Labels } from '../model/object.ts'
import { Label, prefix } from '../model/ownership.ts'
import { podTemplateOf, type Container, type PodSpec, type PodTemplate } from '../model/pod-spec.ts'
import { UserError } from '../model/problem.ts'
import { applyOperations } from './apply-operations.ts'
import type { Plan } from './operation.ts'

export interface JobRequest {
  release: ReleaseId
  /** The workload whose pod template is used. */
  source: KubeObject
  args: string[]
  timeoutMs: number
  /** Those of the source's namespace. */
  services: KubeObject[]
  networkPolicies: KubeObject[]
}

export interface OneOffJob {
  /** With a `generateName`. */
  job: KubeObject
  /** The one whose exit code counts. */
  container: string
  remarks: string[]
}

/** No controller ever sets this condition, so the pod is never ready, whichever Service comes to select it. */
const readinessGate = { conditionType: `${prefix}gets-traffic` }

/** Should neither the step nor its post step get to remove the Job, the cluster does. */
const cleanupByCluster = { ttlSeconds: 3600, graceSeconds: 60 }

const jobLabels = /^(batch\.kubernetes\.io\/)?(controller-uid|job-name)$/

const isBundled = ({ command }: Container): boolean => command?.[1] === `${mountPath}/${entryPointName}`

/** The labels that a NetworkPolicy names: without them the pod would lose its access, or its limits. */
function policyKeys(policies: KubeObject[]): Set<string> {
  const keysIn = (selector: unknown): string[] => [
    ...Object.keys(valueAt(selector, 'matchLabels') ?? {}),
    ...listAt(selector, 'matchExpressions').flatMap((expression) => textAt(expression, 'key') ?? [])
  ]
  const holders = policies.flatMap(({ spec }) => [
    spec,
    ...listAt(spec, 'ingress').flatMap((rule) => listAt(rule, 'from')),
    ...listAt(spec, 'egress').flatMap((rule) => listAt(rule, 'to'))
  ])
  return new Set([Label.scripts, ...holders.flatMap((holder) => keysIn(valueAt(holder, 'podSelector')))])
}

/** The template's labels, less those by which a Service or the source selects pods. */
function labelsFor(given: Labels, { source, services, networkPolicies }: JobRequest): Labels {
  const needed = policyKeys(networkPolicies)
  let labels = omit(given, (key) => jobLabels.test(key))
  for (const selecting of [...services, source]) {
    const selector = valueAt(selecting, 'spec', 'selector', ...(selecting === source ? ['matchLabels'] : []))
    if (!isFields(selector) || !isSubset(selector, labels)) continue
    const spare = Object.keys(selector).filter((key) => !needed.has(key))
    // Such a Service ignores the readiness gate.
    const mustGo = spare.length === 0 && valueAt(selecting, 'spec', 'publishNotReadyAddresses') === true
    labels = omit(labels, (key) => (mustGo ? key in selector : spare.includes(key)))
  }
  return labels
}

/** Kubernetes would fill in `$(NAME)`, and reads `$$` as one `$`. */
const literal = (arg: string): string => arg.replaceAll('$', () => '$$')

function withArgs(container: Container, args: string[]): Container {
  if (args.length === 0) return container
  if (isBundled(container)) return { ...container, args: args.map(literal) }
  return { ...omit(container, (field) => field === 'args'), command: args.map(literal) }
}

/** The server that these were made for does not run, and a host port would keep the pod off the server's node. */
const asTask = (container: Container): Container =>
  omit(container, (field) => field.endsWith('Probe') || field === 'lifecycle' || field === 'ports')

/** An init container that always restarts runs beside the task, and is stopped when that ends. */
const asSidecar = (container: Container): Container => ({
  ...container,
  ports: container.ports?.map((port) => omit(port, (field) => field === 'hostPort')),
  restartPolicy: 'Always'
})

function mainContainer({ metadata, spec: { containers } }: PodTemplate): Container {
  const chosen = metadata?.annotations?.['kubectl.kubernetes.io/default-container']
  return containers.find(({ name }) => name === chosen) ?? containers.find(isBundled) ?? (containers[0] as Container)
}

/** The claims of a StatefulSet belong to its own pods. */
const claimNames = (source: KubeObject): string[] =>
  listAt(source, 'spec', 'volumeClaimTemplates').flatMap((claim) => textAt(claim, 'metadata', 'name') ?? [])

function podSpecFor({ spec }: PodTemplate, main: Container, { source, args }: JobRequest): PodSpec {
  const common = { restartPolicy: 'Never', readinessGates: [readinessGate] }
  // The other containers of a Job end by themselves.
  if (isKind(source, Kind.job, Kind.cronJob)) {
    const task = args.length > 0 ? asTask(withArgs(main, args)) : main
    return { ...spec, ...common, containers: spec.containers.map((one) => (one === main ? task : one)) }
  }
  const claims = claimNames(source)
  return {
    // Rules that spread the servers could leave the task no node, and their host name is theirs.
    ...omit(spec, (field) => ['topologySpreadConstraints', 'hostname', 'subdomain'].includes(field)),
    ...common,
    affinity: spec.affinity && omit(spec.affinity, (field) => field === 'podAntiAffinity'),
    initContainers: [
      ...(spec.initContainers ?? []).map((one) => (one.restartPolicy ? asSidecar(one) : one)),
      ...spec.containers.filter((one) => one !== main).map(asSidecar)
    ],
    containers: [asTask(withArgs(main, args))],
    volumes: [
      ...(spec.volumes ?? []).filter(({ name }) => !claims.includes(name)),
      ...claims.map((name) => ({ name, emptyDir: {} }))
    ]
  }
}

/** It has none of the release's tags, so no deploy takes it for its own. */
export function oneOffJob(request: JobRequest): OneOffJob {
  const { release, source, args, timeoutMs } = request
  const { name, namespace } = source.metadata
  const template = podTemplateOf(source) as PodTemplate
  if (args.length === 0 && !isKind(source, Kind.job, Kind.cronJob))
    throw new UserError(
      `Input args is needed with ${source.kind}/${name}, whose own command never exits. Give the command, one argument per line.`
    )
  const main = mainContainer(template)
  const own = { [`${prefix}run-of`]: release.name }
  const original = (valueAt(source, 'spec', 'jobTemplate', 'spec') ?? source.spec) as Fields
  const inherited = args.length > 0 ? [] : ['completions', 'completionMode', 'parallelism', 'activeDeadlineSeconds']
  const spec = {
    activeDeadlineSeconds: Math.ceil(timeoutMs / 1000) + cleanupByCluster.graceSeconds,
    ...omit(original, (field) => !inherited.includes(field)),
    // A task that failed halfway is for a person to repeat.
    backoffLimit: 0,
    ttlSecondsAfterFinished: cleanupByCluster.ttlSeconds,
    template: {
      metadata: {
        labels: { ...labelsFor(template.metadata?.labels ?? {}, request), ...own },
        annotations: template.metadata?.annotations
      },
      spec: podSpecFor(template, main, request)
    }
  }
  const metadata = { generateName: `${name.slice(0, 45).replace(/\W+$/, '')}-run-`, namespace, labels: own }
  return {
    job: { apiVersion: 'batch/v1', kind: 'Job', metadata, spec } as Fields as KubeObject,
    container: main.name,
    remarks: claimNames(source).map(
      (claim) => `The Job has an empty folder in place of the StatefulSet's volume ${claim}.`
    )
  }
}

export function planOneOffJob(change: ResourceChange): Plan {
  const operations = applyOperations([change], new Map(), new Set([change.resource.key]))
  return { changes: [change], operations, stopsOnFailure: true }
}
