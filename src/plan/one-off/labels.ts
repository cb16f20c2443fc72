import { listAt, valueAt } from '../../model/field-path.ts'
import { namespaceOf, omit, type Fields, type KubeObject, type Labels } from '../../model/object.ts'
import { Label, prefix } from '../../model/ownership.ts'
import { podTemplateOf, templateOf } from '../../model/pod-spec.ts'
import { selectorOf, selectsLabels } from '../../workloads/selectors.ts'
import { keysIn, leadsElsewhere, podSelectorsIn, standInsFor } from './policies.ts'
import { hasOwnTask, type JobRequest } from './request.ts'

// A task's pod must not be taken for one of the app's, except by NetworkPolicies. Often one label stands for both.

export const runOfLabel = `${prefix}run-of`

export interface TaskLabels {
  labels: Labels
  /** An anti-affinity still takes it for one of the pods that it keeps apart. */
  isRepelled: boolean
  /** The specs of the NetworkPolicies that make up for the labels that it lacks. */
  policiesFor: (jobName: string) => Fields[]
  warnings: string[]
}

const jobLabels = /^(batch\.kubernetes\.io\/)?(controller-uid|job-name)$/

/** The server adds them, and a selector may exclude the pods of Jobs by them. */
const ofEveryJob = { 'job-name': '', 'batch.kubernetes.io/job-name': '' }

const selects = (selector: unknown, labels: Labels): boolean => selectsLabels(selector, { ...labels, ...ofEveryJob })

const selectorOfService = (service: KubeObject): unknown => selectorOf(service) && { matchLabels: selectorOf(service) }

const selectorOfSpec = (object: KubeObject): unknown => valueAt(object, 'spec', 'selector')

/**
 * Such a budget asks each pod's owner for its replicas. A Job has none, and then no pod at all may be evicted. See
 * getExpectedScale: https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/controller/disruption/disruption.go
 */
const asksForReplicas = (budget: KubeObject): boolean =>
  valueAt(budget, 'spec', 'maxUnavailable') !== undefined || typeof valueAt(budget, 'spec', 'minAvailable') === 'string'

function antiAffinityOf(object: KubeObject, strength: 'required' | 'preferred'): unknown[] {
  const rules = podTemplateOf(object)?.spec.affinity?.podAntiAffinity
  return listAt(rules, `${strength}DuringSchedulingIgnoredDuringExecution`).map((term) =>
    valueAt(valueAt(term, 'podAffinityTerm') ?? term, 'labelSelector')
  )
}

/** Without the first label that frees it from each selector, and that `mayGo`. */
function escaping(labels: Labels, selectors: unknown[], mayGo: (left: Labels) => boolean): Labels {
  return selectors.reduce((kept: Labels, selector) => {
    if (!selects(selector, kept)) return kept
    const choices = keysIn(selector).map((key) => omit(kept, (one) => one === key && one !== Label.scripts))
    return choices.find((left) => !selects(selector, left) && mayGo(left)) ?? kept
  }, labels)
}

export function taskLabels(request: JobRequest): TaskLabels {
  const { release, source, services, networkPolicies, budgets = [], pods = [] } = request
  const namespace = namespaceOf(source)
  const given = { ...omit(templateOf(source).labels, (key) => jobLabels.test(key)), [runOfLabel]: release.name }
  const { local = [], foreign = [] } = Object.groupBy(networkPolicies, (policy) =>
    namespaceOf(policy) === namespace ? 'local' : 'foreign'
  )
  const selectorsIn = (policies: KubeObject[]): unknown[] => policies.flatMap((one) => podSelectorsIn(one, namespace))
  const changedBy = (labels: Labels, policies: KubeObject[]): unknown[] =>
    selectorsIn(policies).filter((selector) => selects(selector, labels) !== selects(selector, given))

  // The scheduler obeys the anti-affinity of the pods that are there too. A Job's own pods live with that.
  const repelling = hasOwnTask(source) ? [] : [source, ...pods].flatMap((one) => antiAffinityOf(one, 'required'))
  const blocked = budgets.filter(asksForReplicas)
  // Such a Service ignores the readiness gate.
  const eager = services
    .filter((one) => valueAt(one, 'spec', 'publishNotReadyAddresses') === true)
    .map(selectorOfService)
  const spreading = (podTemplateOf(source)?.spec.topologySpreadConstraints ?? []).map((rule) => rule.labelSelector)
  const counting = [
    ...services.map(selectorOfService),
    ...[source, ...budgets].map(selectorOfSpec),
    ...(hasOwnTask(source) ? [] : [...antiAffinityOf(source, 'preferred'), ...spreading])
  ]

  // A label that a policy so much as names goes only where it does harm: policies that cannot be read may need it too.
  const named = new Set([Label.scripts, runOfLabel, ...selectorsIn(networkPolicies).flatMap(keysIn)])
  let labels = counting.reduce((kept: Labels, selector) => {
    const spare = selects(selector, kept) ? keysIn(selector).filter((key) => !named.has(key)) : []
    return omit(kept, (key) => spare.includes(key))
  }, given)
  const harmful = [...eager, ...blocked.map(selectorOfSpec)]
  labels = escaping(labels, [...harmful, ...repelling], (left) => changedBy(left, networkPolicies).length === 0)

  const mayNeedUnseen = !request.seesAllPolicies && local.some((policy) => leadsElsewhere(policy, given))
  const canStandIn = (left: Labels): boolean =>
    changedBy(left, foreign).length === 0 && changedBy(left, local).every((selector) => !selects(selector, left))
  if (request.mayCreatePolicies && !mayNeedUnseen) labels = escaping(labels, harmful, canStandIn)
  labels = escaping(labels, eager, () => true)

  const isLost = (selector: unknown): boolean => selects(selector, given) && !selects(selector, labels)
  const policiesFor = (jobName: string): Fields[] =>
    request.mayCreatePolicies ? local.flatMap((policy) => standInsFor(policy, isLost, jobName)) : []
  const unserved = (request.mayCreatePolicies ? foreign : networkPolicies).filter(
    (policy) => changedBy(labels, [policy]).length > 0
  )
  const stillBlocked = blocked.filter((budget) => selects(selectorOfSpec(budget), labels))
  const isRepelled = repelling.some((selector) => selects(selector, labels))
  const warnings = [
    ...unserved.map(
      ({ metadata }) =>
        `NetworkPolicy/${metadata.name} does not treat the task as it does the app: the label that it selects would bring the task traffic.`
    ),
    ...stillBlocked.map(
      ({ metadata }) =>
        `PodDisruptionBudget/${metadata.name} allows no eviction while the task runs, because it selects the task's pod by nothing that the pod can do without. To avoid that, let its selector require that job-name DoesNotExist.`
    ),
    ...(isRepelled
      ? [
          "An anti-affinity selects the task's pod by nothing that the pod can do without, so the app's new pods keep away from it while it runs. To avoid that, let the rule require that job-name DoesNotExist."
        ]
      : [])
  ]
  return { labels, isRepelled, policiesFor, warnings }
}
