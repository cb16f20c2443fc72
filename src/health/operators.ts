import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { groupKind } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import { annotationOf, isFields, type KubeObject } from '../model/object.ts'
import { count } from '../model/wording.ts'
import { conditionsIn, findingOf, readConditions, type Finding } from './conditions.ts'
import { describeField, readConventions } from './status-conventions.ts'
import { meaningOfState } from './status-words.ts'

type Level = Finding['level']

/** Corrects what the conventions found. */
type Correction = (findings: Finding[], object: KubeObject) => Finding[]

const replacing = (findings: Finding[], finding: Finding): Finding[] => [
  finding,
  ...findings.filter(({ key }) => key !== finding.key)
]

/** Gives some values of a status field their own meaning. */
const field =
  (name: string, levels: Record<string, Level>): Correction =>
  (findings, { status }) => {
    const level = valueAt(levels, textAt(status, name) ?? toJson(valueAt(status, name) ?? null)) as Level | undefined
    return level ? replacing(findings, { level, key: name, text: describeField(status, name) }) : findings
  }

/** Gives conditions their own meaning. Each is named as `Type=Status`, or as `Type=Status/Reason`. */
const condition =
  (levels: Record<string, Level>): Correction =>
  (findings, { status, metadata }) =>
    conditionsIn(status).reduce((all, one) => {
      const level = levels[`${one.type}=${one.status}/${one.reason}`] ?? levels[`${one.type}=${one.status}`]
      if (!level || (one.observedGeneration ?? Infinity) < (metadata.generation ?? 0)) return all
      return replacing(all, findingOf(one, level))
    }, findings)

const route: Correction = (_findings, object) => {
  const idOf = (reference: unknown): string =>
    `${textAt(reference, 'namespace') ?? object.metadata.namespace}/${textAt(reference, 'name')}`
  const gatewayOf = (parent: unknown): string => idOf(valueAt(parent, 'parentRef'))
  const isOld = (parent: unknown): boolean =>
    readConditions(conditionsIn(parent), object.metadata.generation ?? 0).some(({ level }) => level === 'stale')
  const all = listAt(object, 'status', 'parents')
  const answered = all.filter((parent) => !isOld(parent)).map(gatewayOf)
  const awaited = listAt(object, 'spec', 'parentRefs')
    .map(idOf)
    .filter((gateway) => !answered.includes(gateway))
  const parents = all.filter((parent) => !isOld(parent) || awaited.includes(gatewayOf(parent)))
  const findings = readConventions({ ...object, status: { parents: parents.length > 0 ? parents : all } })
  const silent = all.length > 0 ? awaited.filter((gateway) => !all.map(gatewayOf).includes(gateway)) : []
  const absent = silent.map((key): Finding => ({
    level: 'absent',
    key,
    text: `its parent ${key} has reported no status`
  }))
  // Where only former parents have spoken, the news is who has not.
  return parents.length === 0 && absent.length > 0
    ? absent.map((finding) => ({ ...finding, level: 'stale' }))
    : [...findings, ...absent]
}

const rollout: Correction = (findings, object) => {
  const { status } = object
  const seen = textAt(status, 'workloadObservedGeneration')
  if (seen && seen !== (annotationOf(object, 'rollout.argoproj.io/workload-generation') ?? seen))
    return [{ level: 'stale', key: 'workloadRef', text: 'Its status is about an older version of its workload' }]
  const strategy = valueAt(object, 'spec', 'strategy')
  const pause = valueAt(strategy, 'canary', 'steps', Number(valueAt(status, 'currentStepIndex')), 'pause')
  const isManual =
    (isFields(pause) && pause.duration === undefined) ||
    valueAt(strategy, 'blueGreen', 'autoPromotionEnabled') === false
  if (textAt(status, 'phase') === 'Paused')
    return [{ level: isManual ? 'paused' : 'busy', key: 'phase', text: describeField(status, 'phase') }]
  const ends = condition({
    'Progressing=False/RolloutAborted': 'final',
    'Progressing=False/ProgressDeadlineExceeded': 'final'
  })
  return ends(findings, object)
}

const elastic: Correction = (findings, { status }) => {
  const [available = 0, expected = 0] = ['availableNodes', 'expectedNodes'].map((name) =>
    Number(valueAt(status, name) ?? 0)
  )
  const text = `It has ${available} of ${count(expected, 'node')} available`
  return available < expected ? [...findings, { level: 'busy', key: 'nodes', text }] : findings
}

const flink: Correction = (findings, { status }) =>
  /^(SUSPENDED|FINISHED)$/.test(textAt(status, 'jobStatus', 'state') ?? '')
    ? findings.filter(({ key }) => key !== 'jobManagerDeploymentStatus')
    : findings

const kserve: Correction = (findings, { status }) => {
  const model = valueAt(status, 'modelStatus')
  const level = meaningOfState(textAt(model, 'transitionStatus') ?? '')
  return level ? [...findings, { level, key: 'model', text: describeField(model, 'transitionStatus') }] : findings
}

const crossplane: Correction = (findings, { status }) => {
  const [first, ...others] = conditionsIn(status)
  const isEarly = first?.type === 'Synced' && others.length === 0
  return isEarly ? [...findings, { level: 'busy', key: 'Ready', text: 'It has no Ready condition yet' }] : findings
}

/** For a controller that always ends with this condition. Once it has written anything, it is at work. */
const awaiting =
  (type: string): Correction =>
  (findings, { status }) => {
    const hasBegun = isFields(status) && Object.values(status).flat().length > 0
    const isOpen = hasBegun && !conditionsIn(status).some((one) => one.type === type)
    return isOpen ? [...findings, { level: 'busy', key: type, text: `It has no ${type} condition yet` }] : findings
  }

const promoter: Correction = (findings, { status }) => {
  const isUnread = (environment: unknown): boolean =>
    ['active', 'proposed'].some((side) => valueAt(environment, side, 'dry') && !textAt(environment, side, 'dry', 'sha'))
  const open = [status, ...listAt(status, 'environments')].find(
    (one) => isUnread(one) || (one !== status && textAt(one, 'phase') === 'pending')
  )
  const text = `It has no result for ${textAt(open, 'branch') ?? 'its branch'} yet`
  return open ? [...findings, { level: 'busy', key: 'environments', text }] : findings
}

/** Widely used operators that the conventions misread, by `Kind.group`. */
const corrections: [kinds: RegExp, ...corrections: Correction[]][] = [
  // A controller may leave an old entry behind, and a parent that does not exist gets none.
  [/Route\.gateway\.networking\.k8s\.io$/, route],
  // An aborted rollout is not retried, a pause may have no end, and the template may be another object's.
  [/^Rollout\.argoproj\.io$/, rollout],
  // These run once: Running is not the goal, and a failure is the end.
  [
    /^(AnalysisRun|Experiment|Workflow)\.argoproj\.io$/,
    field('phase', { Running: 'busy', Inconclusive: 'final', Failed: 'final', Error: 'final' })
  ],
  [/^BroadcastJob\.apps\.kruise\.io$/, field('phase', { running: 'busy', failed: 'final' })],
  [/Run\.tekton\.dev$/, condition({ 'Succeeded=False': 'final' })],
  // Beside its health, an Application lists its resources and its last sync, which may have failed long ago.
  [
    /^Application\.argoproj\.io$/,
    (findings) => findings.filter(({ key }) => !/^(resources|operationState|sync)\b/.test(key))
  ],
  // Synced comes first, and means only that the cloud took the request.
  [/\.(crossplane|upbound)\.io$/, crossplane],
  // AWS' controllers report errors under names of their own, and write the ARN before the resource is usable.
  [
    /\.\w+\.services\.k8s\.aws$/,
    condition({ 'ACK.Terminal=True': 'final', 'ACK.Recoverable=True': 'bad' }),
    awaiting('ACK.ResourceSynced')
  ],
  // These fill in other fields first, and always end with Ready.
  [/^MariaDB\.(k8s\.mariadb\.com|mariadb\.mmontes\.io)$|^Certificate\.cert-manager\.io$/, awaiting('Ready')],
  // It always ends with Ready, and stays so while its metrics fail and it holds a fixed count.
  [/^Scaled(Object|Job)\.keda\.sh$/, condition({ 'Fallback=True': 'bad' }), awaiting('Ready')],
  // It lists its volumes before it starts the machine.
  [/^VirtualMachine\.kubevirt\.io$/, awaiting('Ready')],
  // Every kind ends with Ready, which says only that it was reconciled. The results are kept for each environment.
  [/\.promoter\.argoproj\.io$/, awaiting('Ready'), promoter],
  // Its analysis ends in two phases of its own.
  [/^Canary\.flagger\.app$/, field('phase', { Promoting: 'busy', Finalising: 'busy' })],
  // Elastic counts nodes, and leaves out its health until one is up.
  [/\.k8s\.elastic\.co$/, elastic],
  // A job that was suspended, or has finished, needs no job manager, which is then called MISSING.
  [/^FlinkDeployment\.flink\.apache\.org$/, flink],
  // It stays Ready on the old model when the new one cannot be loaded.
  [/^InferenceService\.serving\.kserve\.io$/, kserve],
  // Gloo wrote its states as numbers before it wrote them as words.
  [/\.(gloo|gateway)\.solo\.io$/, field('state', { 0: 'busy', 1: 'good', 2: 'bad', 3: 'bad' })]
]

/** These always get a status, from controllers that batch their work or serve a whole cluster. */
const slowToReport = [
  /(Route|^Gateway|^GatewayClass)\.gateway\.networking\.k8s\.io$/,
  /^(Rollout|ApplicationSet)\.argoproj\.io$/,
  /\.cert-manager\.io$/,
  /^(ExternalSecret\.external-secrets\.io|SealedSecret\.bitnami\.com)$/,
  /^(HelmRelease|Kustomization)\.\w+\.toolkit\.fluxcd\.io$/,
  /^(Kafka\w*\.kafka\.strimzi\.io|RabbitmqCluster\.rabbitmq\.com|Cluster\.postgresql\.cnpg\.io)$/
]

export const isSlowToReport = (object: KubeObject): boolean =>
  slowToReport.some((kinds) => kinds.test(groupKind(object)))

export function readStatus(object: KubeObject): Finding[] {
  const [, ...all] = corrections.find(([kinds]) => kinds.test(groupKind(object))) ?? []
  return all.reduce((findings, correct) => correct(findings, object), readConventions(object))
}
