import { groupKind, groupOf, type KindId } from './identity.ts'

export const Kind = {
  apiService: 'APIService.apiregistration.k8s.io',
  autoscaler: 'HorizontalPodAutoscaler.autoscaling',
  pvc: 'PersistentVolumeClaim',
  clusterRole: 'ClusterRole.rbac.authorization.k8s.io',
  clusterRoleBinding: 'ClusterRoleBinding.rbac.authorization.k8s.io',
  configMap: 'ConfigMap',
  cronJob: 'CronJob.batch',
  daemonSet: 'DaemonSet.apps',
  crd: 'CustomResourceDefinition.apiextensions.k8s.io',
  deployment: 'Deployment.apps',
  disruptionBudget: 'PodDisruptionBudget.policy',
  httpRoute: 'HTTPRoute.gateway.networking.k8s.io',
  ingress: 'Ingress.networking.k8s.io',
  job: 'Job.batch',
  mutatingWebhook: 'MutatingWebhookConfiguration.admissionregistration.k8s.io',
  namespace: 'Namespace',
  networkPolicy: 'NetworkPolicy.networking.k8s.io',
  pod: 'Pod',
  replicaSet: 'ReplicaSet.apps',
  replicationController: 'ReplicationController',
  role: 'Role.rbac.authorization.k8s.io',
  roleBinding: 'RoleBinding.rbac.authorization.k8s.io',
  secret: 'Secret',
  service: 'Service',
  serviceAccount: 'ServiceAccount',
  statefulSet: 'StatefulSet.apps',
  validatingWebhook: 'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
  volume: 'PersistentVolume'
} as const

export function isKind(id: KindId, ...kinds: string[]): boolean {
  return kinds.includes(groupKind(id))
}

const builtInGroups =
  /^(|apps|autoscaling|batch|policy|(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/

export function isCustomResource(id: KindId): boolean {
  return !builtInGroups.test(groupOf(id))
}

/** Kinds that replace their pods when their template changes. */
export function isRolledOut(id: KindId): boolean {
  return isKind(id, Kind.deployment, Kind.statefulSet, Kind.daemonSet)
}

export function isWorkload(id: KindId): boolean {
  return isRolledOut(id) || isKind(id, Kind.replicaSet, Kind.replicationController, Kind.job, Kind.cronJob, Kind.pod)
}

export function isWebhook(id: KindId): boolean {
  return isKind(id, Kind.mutatingWebhook, Kind.validatingWebhook, Kind.apiService)
}

/** Lower tiers are written first and deleted last. */
export const Tier = { namespace: 0, configuration: 1, workload: 2, webhook: 3, consumer: 4 } as const

export function tierOf(id: KindId): number {
  if (isKind(id, Kind.namespace)) return Tier.namespace
  if (isWorkload(id)) return Tier.workload
  if (isWebhook(id)) return Tier.webhook
  if (isCustomResource(id) || isKind(id, Kind.ingress, Kind.autoscaler)) return Tier.consumer
  return Tier.configuration
}

export const isService = (id: KindId): boolean => isKind(id, Kind.service)
