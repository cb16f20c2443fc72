import type { ResourceChange } from '../../changes/change.ts'
import { isTask } from '../../changes/rerun-job.ts'
import { valueAt } from '../../model/field-path.ts'
import { keyOf, keyOfObject, kindAndName } from '../../model/identity.ts'
import { isRolledOut, isService } from '../../model/kinds.ts'
import { isSubset, namespaceOf, type KubeObject, type Labels } from '../../model/object.ts'
import { Label } from '../../model/ownership.ts'
import { templateOf } from '../../model/pod-spec.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { isPodOf } from '../../workloads/pods.ts'
import { selectorOf } from '../../workloads/selectors.ts'
import type { Fronts, Target } from './rollout.ts'
import { stableSelectorOf } from './traffic.ts'

/** What has been read of the Deployments' namespaces, as far as it may be. */
export interface Surroundings {
  services: KubeObject[]
  pods: KubeObject[]
  autoscalers: KubeObject[]
}

export const selects = (selector: Labels, labels: Labels): boolean =>
  Object.keys(selector).length > 0 && isSubset(selector, labels)

/** A Service as it is, and as it will be. Only the release's own has a target. */
interface KnownService {
  versions: KubeObject[]
  target?: Target
}

function servicesIn({ changes, deletions }: Snapshot, around: Surroundings): KnownService[] {
  const known = new Map<string, KnownService>(around.services.map((one) => [keyOfObject(one), { versions: [one] }]))
  for (const { entry, type, live } of deletions)
    if (isService(entry) && type && live && entry.mode === 'owned')
      known.set(keyOf(entry), { versions: [live], target: { type, id: entry } })
  for (const { resource, live, body } of changes) {
    const { type, id, directives, stage } = resource
    const target = directives.mode === 'owned' && stage === 'main' ? { type, id } : undefined
    if (isService(id)) known.set(keyOf(id), { versions: [live ?? [], body].flat(), target })
  }
  // One that publishes unready pods is how they find each other, and a new pod may need that to become ready.
  const carriesRequests = (service: KubeObject): boolean =>
    selectorOf(service) !== undefined && valueAt(service, 'spec', 'publishNotReadyAddresses') !== true
  return [...known.values()].filter(({ versions }) => versions.some(carriesRequests))
}

/** A Job's pod, or one of a Deployment's copy that format 2 left, loses nothing by a pin. */
const mayServe = ({ metadata }: KubeObject): boolean =>
  !metadata.ownerReferences?.some(({ kind }) => kind === 'Job') && !metadata.labels?.[Label.canary]

/** Gives the function that finds each Deployment's Services. */
export function frontsIn(snapshot: Snapshot, around: Surroundings): (deployment: ResourceChange) => Fronts {
  const services = servicesIn(snapshot, around)
  const workloads = snapshot.changes.filter(({ resource }) => isRolledOut(resource.id) && !isTask(resource))
  const pods = around.pods.filter(mayServe)
  return (deployment) => {
    const { body, live = body } = deployment
    const fronts: Fronts = { services: [], unpinnable: [] }
    for (const { versions, target } of services) {
      const leadsTo = (source: KubeObject): boolean =>
        versions.some(
          (one) => namespaceOf(one) === namespaceOf(source) && selects(stableSelectorOf(one), templateOf(source).labels)
        )
      if (!leadsTo(live) && !leadsTo(body)) continue
      const other =
        workloads.find((one) => one !== deployment && leadsTo(one.body))?.body ??
        pods.find((pod) => leadsTo(pod) && !isPodOf(pod, live))
      const { name } = (versions[0] as KubeObject).metadata
      if (!target) fronts.unpinnable.push({ name, reason: "it is not the release's" })
      else if (other) fronts.unpinnable.push({ name, reason: `it also selects ${kindAndName(other)}` })
      else fronts.services.push(target)
    }
    return fronts
  }
}
