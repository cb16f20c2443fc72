import { listAt, textAt } from './field-path.ts'
import { namespaceId, type ObjectId } from './identity.ts'
import { isKind, isWebhook, Kind } from './kinds.ts'
import type { KubeObject } from './object.ts'
import { configUsesOf, podSpecsOf, type PodSpec } from './pod-spec.ts'

function named(apiVersion: string, kind: string | undefined, namespace: string, name: string | undefined): ObjectId[] {
  return kind && name ? [{ apiVersion, kind, namespace, name }] : []
}

function usedByPods(spec: PodSpec, namespace: string): ObjectId[] {
  return [
    ...configUsesOf(spec, namespace).map(({ source }) => source),
    ...named('v1', 'ServiceAccount', namespace, textAt(spec, 'serviceAccountName')),
    ...named('scheduling.k8s.io/v1', 'PriorityClass', '', textAt(spec, 'priorityClassName')),
    ...listAt(spec, 'imagePullSecrets').flatMap((secret) => named('v1', 'Secret', namespace, textAt(secret, 'name'))),
    ...listAt(spec, 'volumes').flatMap((volume) =>
      named('v1', Kind.pvc, namespace, textAt(volume, 'persistentVolumeClaim', 'claimName'))
    )
  ]
}

/** The service accounts that a RoleBinding or ClusterRoleBinding grants to. */
export function accountsBoundBy(object: KubeObject): ObjectId[] {
  if (!isKind(object, Kind.roleBinding, Kind.clusterRoleBinding)) return []
  return listAt(object, 'subjects')
    .filter((subject) => textAt(subject, 'kind') === 'ServiceAccount')
    .flatMap((subject) => {
      const namespace = textAt(subject, 'namespace') ?? object.metadata.namespace ?? ''
      return named('v1', 'ServiceAccount', namespace, textAt(subject, 'name'))
    })
}

/** The objects that this one names, and so cannot work without. */
export function objectsUsedBy(object: KubeObject): ObjectId[] {
  const namespace = object.metadata.namespace ?? ''
  const used = podSpecsOf(object).flatMap((spec) => usedByPods(spec, namespace))
  if (namespace) used.push(namespaceId(namespace))
  if (isKind(object, Kind.roleBinding, Kind.clusterRoleBinding)) {
    const kind = textAt(object, 'roleRef', 'kind')
    const name = textAt(object, 'roleRef', 'name')
    used.push(...named('rbac.authorization.k8s.io/v1', kind, kind === 'Role' ? namespace : '', name))
  }
  if (isKind(object, Kind.secret)) {
    // The token controller deletes a token whose account does not exist.
    const account = textAt(object, 'metadata', 'annotations', 'kubernetes.io/service-account.name')
    used.push(...named('v1', 'ServiceAccount', namespace, account))
  }
  if (isWebhook(object)) {
    for (const client of [object.spec, ...listAt(object, 'webhooks')]) {
      const field = (name: string): string | undefined =>
        textAt(client, 'clientConfig', 'service', name) ?? textAt(client, 'service', name)
      used.push(...named('v1', 'Service', field('namespace') ?? '', field('name')))
    }
  }
  return used
}
