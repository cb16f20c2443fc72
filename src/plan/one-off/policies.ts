import { listAt, textAt, valueAt } from '../../model/field-path.ts'
import { namespaceOf, type Fields, type KubeObject, type Labels } from '../../model/object.ts'
import { selectsLabels } from '../../workloads/selectors.ts'

// How NetworkPolicies select the app's pods, and so must select a task's for it to have the same access and limits.

const directions = [
  { type: 'Ingress', rules: 'ingress', peers: 'from' },
  { type: 'Egress', rules: 'egress', peers: 'to' }
] as const

const namespaceLabel = 'kubernetes.io/metadata.name'

export const keysIn = (selector: unknown): string[] => [
  ...Object.keys(valueAt(selector, 'matchLabels') ?? {}),
  ...listAt(selector, 'matchExpressions').flatMap((expression) => textAt(expression, 'key') ?? [])
]

/** Of a namespace's labels only its name is known, so a selector of any other may match. */
function mayBeIn(namespace: string, peer: unknown, policy: KubeObject): boolean {
  const selector = valueAt(peer, 'namespaceSelector')
  if (!selector) return namespaceOf(policy) === namespace
  return (
    keysIn(selector).some((key) => key !== namespaceLabel) || selectsLabels(selector, { [namespaceLabel]: namespace })
  )
}

/** Those by which a policy picks pods of this namespace: its own, and those that its rules let them talk to. */
export function podSelectorsIn(policy: KubeObject, namespace: string): unknown[] {
  const peers = directions.flatMap(({ rules, peers }) =>
    listAt(policy, 'spec', rules).flatMap((rule) => listAt(rule, peers))
  )
  const holders = [policy.spec, ...peers].filter((holder) => mayBeIn(namespace, holder, policy))
  return holders.flatMap((holder) => valueAt(holder, 'podSelector') ?? [])
}

/** Whether the app may call pods of another namespace, whose own policies may then ask for its labels. DNS does not. */
export function leadsElsewhere(policy: KubeObject, labels: Labels): boolean {
  const isDns = (ports: unknown[]): boolean => ports.length > 0 && ports.every((one) => valueAt(one, 'port') === 53)
  const rules = listAt(policy, 'spec', 'egress').filter((rule) => !isDns(listAt(rule, 'ports')))
  return (
    selectsLabels(valueAt(policy, 'spec', 'podSelector'), labels) &&
    rules.some((rule) => listAt(rule, 'to').some((peer) => valueAt(peer, 'namespaceSelector')))
  )
}

/**
 * The specs of policies that do for a Job's pod what this one does for the app's, and no more.
 * `isLost` says whether a selector picks the app's pods and not the Job's.
 */
export function standInsFor(policy: KubeObject, isLost: (selector: unknown) => boolean, jobName: string): Fields[] {
  const spec = policy.spec as Fields
  const podSelector = { matchLabels: { 'job-name': jobName } }
  const asPeer = directions.flatMap(({ type, rules, peers }) => {
    const narrowed = listAt(spec, rules).flatMap((rule) => {
      const lost = listAt(rule, peers).filter(
        (peer) => mayBeIn(namespaceOf(policy), peer, policy) && isLost(valueAt(peer, 'podSelector'))
      )
      // A rule without peers would admit everyone.
      if (lost.length === 0) return []
      return { ...(rule as Fields), [peers]: lost.map((peer) => ({ ...(peer as Fields), podSelector })) }
    })
    const isInForce = narrowed.length > 0 && listAt(spec, 'policyTypes').includes(type)
    return isInForce ? { podSelector: spec.podSelector, policyTypes: [type], [rules]: narrowed } : []
  })
  return [...(isLost(spec.podSelector) ? [{ ...spec, podSelector }] : []), ...asPeer]
}
