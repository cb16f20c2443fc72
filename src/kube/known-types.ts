import type { ApiType } from '../model/identity.ts'

const inNamespace = (apiVersion: string, kind: string): ApiType => ({
  apiVersion,
  kind,
  plural: `${kind.toLowerCase().replace(/y$/, 'ie').replace(/s$/, 'se')}s`,
  namespaced: true
})

/** Types that every cluster serves, and so need no discovery. */
export const knownTypes = {
  autoscaler: inNamespace('autoscaling/v1', 'HorizontalPodAutoscaler'),
  pvc: inNamespace('v1', 'PersistentVolumeClaim'),
  configMap: inNamespace('v1', 'ConfigMap'),
  cronJob: inNamespace('batch/v1', 'CronJob'),
  daemonSet: inNamespace('apps/v1', 'DaemonSet'),
  deployment: inNamespace('apps/v1', 'Deployment'),
  disruptionBudget: inNamespace('policy/v1', 'PodDisruptionBudget'),
  endpointSlice: inNamespace('discovery.k8s.io/v1', 'EndpointSlice'),
  ingress: inNamespace('networking.k8s.io/v1', 'Ingress'),
  networkPolicy: inNamespace('networking.k8s.io/v1', 'NetworkPolicy'),
  role: inNamespace('rbac.authorization.k8s.io/v1', 'Role'),
  roleBinding: inNamespace('rbac.authorization.k8s.io/v1', 'RoleBinding'),
  serviceAccount: inNamespace('v1', 'ServiceAccount'),
  statefulSet: inNamespace('apps/v1', 'StatefulSet'),
  event: inNamespace('v1', 'Event'),
  job: inNamespace('batch/v1', 'Job'),
  namespace: { ...inNamespace('v1', 'Namespace'), namespaced: false },
  pod: inNamespace('v1', 'Pod'),
  replicaSet: inNamespace('apps/v1', 'ReplicaSet'),
  secret: inNamespace('v1', 'Secret'),
  service: inNamespace('v1', 'Service')
} satisfies Record<string, ApiType>
