// Small builders for manifests. `notes` are annotations under kube-release/.

export const image = 'registry.test/app:1'

export const serve = 'trap exit TERM; httpd -f -p 8080 -h /bin & wait'

export const crash = 'echo cannot reach the database; exit 3'

export function object(apiVersion, kind, name, fields = {}, notes = {}) {
  const annotations = Object.entries(notes).map(([key, value]) => [
    key.includes('/') ? key : `kube-release/${key}`,
    value
  ])
  const metadata = {
    ...(name.endsWith('-') ? { generateName: name } : { name }),
    ...(annotations.length > 0 && { annotations: Object.fromEntries(annotations) })
  }
  return { apiVersion, kind, ...fields, metadata: { ...metadata, ...fields.metadata } }
}

export const configMap = (name, data = { a: '1' }, notes = {}) => object('v1', 'ConfigMap', name, { data }, notes)

/** Fails as soon as it is written, for tests that are about what follows a failure. */
export const failing = (name, notes = {}) =>
  configMap(name, { state: 'bad' }, { 'ready-when': 'data.state=good', 'failed-when': 'data.state=bad', ...notes })

/** Is waited for until the test sets its `state` to `good` or `bad`. */
export const pending = (name, notes = {}) => ({ ...failing(name, notes), data: { a: '1' } })

export const keep = { 'helm.sh/resource-policy': 'keep' }

export const secret = (name, stringData, notes = {}) => object('v1', 'Secret', name, { stringData }, notes)

export const service = (name, spec = {}, notes = {}) =>
  object('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port: 80 }], ...spec } }, notes)

export const claimSpec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } }

export const claim = (name, spec = {}, notes = { wait: 'false' }) =>
  object('v1', 'PersistentVolumeClaim', name, { spec: { ...claimSpec, ...spec } }, notes)

function template(name, { run = serve, container = {}, pod = {} }, probe) {
  return {
    metadata: { labels: { app: name.replace(/-$/, '') } },
    spec: {
      terminationGracePeriodSeconds: 1,
      // The token's volume is a mount, a watch and a request for each pod, and the kubelet waits for it.
      automountServiceAccountToken: false,
      containers: [{ name: 'app', image, command: ['sh', '-c', run], ...probe, ...container }],
      ...pod
    }
  }
}

const probe = { readinessProbe: { periodSeconds: 1, httpGet: { path: '/busybox', port: 8080 } } }

const workload =
  (kind) =>
  (name, options = {}) =>
    object(
      'apps/v1',
      kind,
      name,
      { spec: { selector: { matchLabels: { app: name } }, template: template(name, options, probe), ...options.spec } },
      options.notes
    )

export const deployment = workload('Deployment')
export const statefulSet = workload('StatefulSet')
export const daemonSet = workload('DaemonSet')

/** Fails within a second or two, with no pod ever running. */
export const broken = (name, options = {}) =>
  deployment(name, { ...options, container: { ...options.container, image: 'registry.test/App:1' } })

/** A Deployment without pods, for tests that are not about them. */
export const idle = (name, options = {}) => deployment(name, { ...options, spec: { replicas: 0, ...options.spec } })

export function job(name, run = 'true', options = {}) {
  const pod = { restartPolicy: 'Never', ...options.pod }
  return object(
    'batch/v1',
    'Job',
    name,
    { spec: { backoffLimit: 0, template: template(name, { ...options, run, pod }), ...options.spec } },
    options.notes
  )
}

export const autoscaler = (name, replicas, apiVersion = 'autoscaling/v2') =>
  object(apiVersion, 'HorizontalPodAutoscaler', name, {
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name },
      minReplicas: replicas,
      maxReplicas: replicas + 1
    }
  })

export function definition(
  group,
  { versions = ['v1'], schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } } = {}
) {
  return object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `widgets.${group}`, {
    spec: {
      group,
      scope: 'Namespaced',
      names: { plural: 'widgets', kind: 'Widget' },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        subresources: { status: {} },
        schema: { openAPIV3Schema: schema }
      }))
    }
  })
}

export const widget = (group, name, spec = { size: 1 }, notes = { wait: 'false' }) =>
  object(`${group}/v1`, 'Widget', name, { spec }, notes)

export const envFrom = (kind, name, key, optional) => ({
  name: key.toUpperCase(),
  valueFrom: { [`${kind}KeyRef`]: { name, key, ...(optional && { optional }) } }
})
