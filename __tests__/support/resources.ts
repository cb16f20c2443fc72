import { toResources } from '../../src/manifest/resources.ts'
import { splitByAction } from '../../src/plan/hooks.ts'

export const release = { name: 'shop', namespace: 'ns' }

const clusterWide = /^(Namespace|Cluster|CustomResourceDefinition|PersistentVolume$|\w+WebhookConfiguration)/

/** Resources as the pure planner gets them. */
export function resourcesOf(objects) {
  const problems = []
  const findType = ({ apiVersion, kind }) => ({
    apiVersion,
    kind,
    plural: `${kind.toLowerCase()}s`,
    namespaced: !clusterWide.test(kind)
  })
  const manifests = objects.map((object, index) => ({ object, origin: { file: 'k8s.yaml', line: index + 1 } }))
  const resources = toResources(manifests, { release, labels: {}, findType, nameSuffix: () => 'x7k2p' }, problems)
  if (problems.length > 0) throw new Error(problems.map(({ message }) => message).join('\n'))
  return resources
}

export function targetOf(objects, action = 'install') {
  return {
    action,
    ...splitByAction(resourcesOf(objects), action),
    leftAlone: new Set(),
    hooks: [],
    checks: [],
    description: '',
    notes: '',
    problems: []
  }
}
