import https from 'node:https'
import { text } from 'node:stream/consumers'

// Tests read the cluster thousands of times, and starting kubectl for each would take minutes in all.

const kinds = {
  v1: 'ConfigMap Secret Service ServiceAccount Pod Namespace Event PersistentVolumeClaim LimitRange',
  'apps/v1': 'Deployment StatefulSet DaemonSet ReplicaSet',
  'batch/v1': 'Job CronJob',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'networking.k8s.io/v1': 'Ingress NetworkPolicy',
  'gateway.networking.k8s.io/v1': 'HTTPRoute',
  'rbac.authorization.k8s.io/v1': 'Role RoleBinding ClusterRole ClusterRoleBinding',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition'
}
const shortNames = { PersistentVolumeClaim: 'pvc', HorizontalPodAutoscaler: 'hpa', CustomResourceDefinition: 'crd' }
const clusterWide = ['namespace', 'clusterrole', 'clusterrolebinding', 'crd']

const pluralOf = (kind) => `${kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`

/** By the names that kubectl takes. */
const types = Object.fromEntries(
  Object.entries(kinds).flatMap(([apiVersion, names]) =>
    names.split(' ').map((kind) => [shortNames[kind] ?? kind.toLowerCase(), { apiVersion, kind }])
  )
)

export const isCommonKind = (kind) => Object.hasOwn(types, kind)

function pathOf(kind, namespace) {
  const { apiVersion } = types[kind]
  const scope = namespace && !clusterWide.includes(kind) ? `/namespaces/${namespace}` : ''
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${pluralOf(types[kind].kind)}`
}

export function apiOf({ cluster, user }) {
  const agent = new https.Agent({ keepAlive: true, ca: atob(cluster['certificate-authority-data']) })

  /** Undefined for what is not found, unless it is being created. */
  async function send(method, path, body, more) {
    const payload = JSON.stringify(body) ?? ''
    const headers = {
      authorization: `Bearer ${user.token}`,
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(payload),
      ...more
    }
    const answer = await new Promise((resolve, reject) =>
      https
        .request(cluster.server + path, { method, headers, agent }, resolve)
        .on('error', reject)
        .end(payload)
    )
    const content = await text(answer)
    if (answer.statusCode === 404 && method !== 'POST') return undefined
    // A second delete of a namespace can be a conflict.
    if (answer.statusCode === 409 && method === 'DELETE') return undefined
    if (answer.statusCode >= 300) throw new Error(`${method} ${path} failed:\n${content}`)
    return JSON.parse(content)
  }

  return {
    get: (kind, namespace, name) => send('GET', `${pathOf(kind, namespace)}/${name}`),
    async list(kind, namespace, labelSelector = '') {
      const { items } = await send('GET', `${pathOf(kind, namespace)}?${new URLSearchParams({ labelSelector })}`)
      return items.map((item) => ({ ...types[kind], ...item }))
    },
    /** In every namespace. */
    async metadataOfAll(kind) {
      const accept = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1'
      const list = await send('GET', `${pathOf(kind)}?resourceVersion=0`, undefined, { accept })
      return (list?.items ?? []).map(({ metadata }) => metadata)
    },
    create: (kind, namespace, body) => send('POST', pathOf(kind, namespace), body),
    patch: (kind, namespace, name, body, fieldManager) =>
      send('PATCH', `${pathOf(kind, namespace)}/${name}?fieldManager=${fieldManager}`, body, {
        'content-type': 'application/merge-patch+json'
      }),
    delete: (kind, namespace, name) =>
      send('DELETE', `${pathOf(kind, namespace)}/${name}`, { propagationPolicy: 'Background' }),
    tokenOf: async (namespace, account) =>
      (await send('POST', `${pathOf('serviceaccount', namespace)}/${account}/token`, { spec: {} })).status.token
  }
}
