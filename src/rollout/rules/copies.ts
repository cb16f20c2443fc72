import { listAt, mapStrings, textAt, valueAt } from '../../model/field-path.ts'
import { keyOf } from '../../model/identity.ts'
import { toJson } from '../../model/json.ts'
import { omit, overlay, type Fields, type KubeObject, type Labels } from '../../model/object.ts'
import { Annotation, Label } from '../../model/ownership.ts'
import { templateOf } from '../../model/pod-spec.ts'
import { defaultDirectives, type Directives, type Resource } from '../../model/resource.ts'
import { selectsLabels } from '../../workloads/selectors.ts'
import type { Participant } from './rollout.ts'
import { canarySelector, copyName, hideLabels } from './traffic.ts'

// The objects that exist only while a new version is tried.

/** A pod template that reads copies of ConfigMaps and Secrets. `names` goes from an original's key to its copy's name. */
export function withConfigCopies(object: KubeObject, names: Record<string, string>): KubeObject {
  const namespace = object.metadata.namespace ?? ''
  return mapStrings(object, (text, path) => {
    const [holder, field] = path.slice(-2)
    const source = /^(configMap|secret)(KeyRef|Ref)?$/.exec(typeof holder === 'string' ? holder : '')?.[1]
    if (!source || (field !== 'name' && field !== 'secretName')) return text
    return (
      names[keyOf({ apiVersion: 'v1', kind: source === 'secret' ? 'Secret' : 'ConfigMap', namespace, name: text })] ??
      text
    )
  })
}

function copyOf(resource: Resource, revision: number, fields: Fields, name = resource.id.name): Resource {
  const { apiVersion, kind, metadata } = resource.object
  const id = { ...resource.id, name: copyName(name, revision) }
  // No annotation or finalizer comes along: each could keep the copy, or make a controller act on it.
  const object = {
    ...fields,
    apiVersion,
    kind,
    metadata: { name: id.name, namespace: id.namespace, labels: metadata.labels }
  }
  const { readyWhen, failedWhen } = resource.directives
  const directives: Directives = { ...defaultDirectives(), restartOnConfigChange: false, readyWhen, failedWhen }
  return {
    ...resource,
    object,
    id,
    key: keyOf(id),
    stage: 'main',
    declaredName: id.name,
    directives,
    copyOf: resource.key
  }
}

export const configCopy = (resource: Resource, revision: number): Resource =>
  copyOf(resource, revision, resource.object)

export function serviceCopy(resource: Resource, revision: number): Resource {
  const ports = listAt(resource.object, 'spec', 'ports').map((port) =>
    omit(port as Fields, (field) => field === 'nodePort')
  )
  const clusterIP = textAt(resource.object, 'spec', 'clusterIP') === 'None' ? { clusterIP: 'None' } : {}
  return copyOf(resource, revision, {
    spec: { ...clusterIP, ports, selector: canarySelector(resource.id.name, revision) }
  })
}

const podSelectorFor = ({ change }: Participant, revision: number): { matchLabels: Labels } => ({
  matchLabels: { [Label.canary]: copyName(change.resource.id.name, revision) }
})

export function deploymentCopy(
  participant: Participant,
  revision: number,
  replicas: number,
  configNames: Record<string, string>
): Resource {
  const { change, hidden, services } = participant
  const selector = podSelectorFor(participant, revision)
  const labels = { ...hideLabels(hidden), ...selector.matchLabels }
  for (const { resource } of services) Object.assign(labels, canarySelector(resource.id.name, revision))
  const template = { metadata: { labels, annotations: { [Annotation.hiddenLabels]: toJson(hidden) } } }
  const { spec } = overlay(withConfigCopies(change.resource.object, configNames), { spec: { template } })
  return copyOf(change.resource, revision, { spec: { ...(spec as Fields), replicas, selector } })
}

/** Policies only add to each other, so copies can give the new pods what their hidden labels would have. */
export function networkPolicyCopies(policy: Resource, participants: Participant[], revision: number): Resource[] {
  const lostBy = (selector: unknown): Participant[] =>
    participants.filter(({ change, hidden }) => {
      const { labels } = templateOf(change.body)
      return selectsLabels(selector, labels) && !selectsLabels(selector, { ...labels, ...hideLabels(hidden) })
    })
  const spec = structuredClone(policy.object.spec ?? {}) as Fields
  let namesNewPods = false
  for (const rule of [...listAt(spec, 'ingress'), ...listAt(spec, 'egress')]) {
    for (const peers of [listAt(rule, 'from'), listAt(rule, 'to')]) {
      const added = peers.flatMap((peer) =>
        lostBy(valueAt(peer, 'podSelector')).map((one) => ({
          ...(peer as Fields),
          podSelector: podSelectorFor(one, revision)
        }))
      )
      peers.push(...added)
      namesNewPods ||= added.length > 0
    }
  }
  const governed = lostBy(spec.podSelector).filter(({ change }) => change.resource.id.namespace === policy.id.namespace)
  return [
    ...(namesNewPods ? [copyOf(policy, revision, { spec })] : []),
    ...governed.map((one) =>
      copyOf(
        policy,
        revision,
        { spec: { ...spec, podSelector: podSelectorFor(one, revision) } },
        `${policy.id.name}-${one.change.resource.id.name}`
      )
    )
  ]
}
