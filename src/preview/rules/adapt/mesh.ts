import { listAt, valueAt } from '../../../model/field-path.ts'
import { isKind } from '../../../model/kinds.ts'
import type { KubeObject } from '../../../model/object.ts'
import { fieldsAt, type Adaptation, type PreviewFacts } from './adaptation.ts'

// Istio applies a rule for a host to the whole mesh, whatever namespace the rule is in.

function keepInNamespace(object: KubeObject, { release, isOwn }: PreviewFacts): void {
  const spec = fieldsAt(object, 'spec')
  const hosts = [...listAt(spec, 'hosts'), valueAt(spec, 'host')].filter((host) => typeof host === 'string')
  const isOthers = (host: string): boolean =>
    /[.*]/.test(host) && !host.includes(`.${release.namespace}.svc`) && !isOwn(host)
  if (spec && hosts.some(isOthers)) spec.exportTo = ['.']
}

export const privateMeshRoutes: Adaptation = {
  summary: "Mesh routes for others' hosts apply only to the preview's pods",
  harm: "steers the whole mesh's requests for a host that is not its own",
  prepare: (facts) => (object) => {
    const gateways = listAt(object, 'spec', 'gateways')
    const isForMesh = gateways.length === 0 || gateways.includes('mesh')
    if (isKind(object, 'VirtualService.networking.istio.io') && isForMesh) keepInNamespace(object, facts)
  }
}

export const privateMeshSettings: Adaptation = {
  summary: "Mesh settings for others' hosts apply only to the preview's pods",
  prepare: (facts) => (object) => {
    if (isKind(object, 'DestinationRule.networking.istio.io', 'ServiceEntry.networking.istio.io'))
      keepInNamespace(object, facts)
  }
}
