import https from 'node:https'
import { text } from 'node:stream/consumers'

// Tests read the cluster thousands of times, and starting kubectl for each would take minutes in all.

const type = (apiVersion, kind) => ({ apiVersion, kind, plural: `${kind.toLowerCase()}s` })

/** By the names that kubectl takes. */
const types = {
  ...Object.fromEntries(
    ['ConfigMap', 'Secret', 'Service', 'Pod', 'Namespace', 'Event'].map((kind) => [
      kind.toLowerCase(),
      type('v1', kind)
    ])
  ),
  pvc: type('v1', 'PersistentVolumeClaim'),
  deployment: type('apps/v1', 'Deployment'),
  statefulset: type('apps/v1', 'StatefulSet'),
  job: type('batch/v1', 'Job')
}

export const isCommonKind = (kind) => Object.hasOwn(types, kind)

export function apiOf({ cluster, user }) {
  const agent = new https.Agent({ keepAlive: true, ca: atob(cluster['certificate-authority-data']) })
  const headers = { authorization: `Bearer ${user.token}`, 'content-type': 'application/json' }

  /** Undefined for what is not found. */
  async function send(method, kind, namespace, rest, body) {
    const { apiVersion, plural } = types[kind]
    const scope = kind === 'namespace' ? '' : `/namespaces/${namespace}`
    const url = `${cluster.server}/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${plural}${rest}`
    const answer = await new Promise((resolve, reject) =>
      https.request(url, { method, headers, agent }, resolve).on('error', reject).end(JSON.stringify(body))
    )
    const content = await text(answer)
    if (answer.statusCode === 404) return undefined
    if (answer.statusCode >= 300) throw new Error(`${method} ${url} failed:\n${content}`)
    return JSON.parse(content)
  }

  return {
    get: (kind, namespace, name) => send('GET', kind, namespace, `/${name}`),
    async list(kind, namespace, labelSelector = '') {
      const { items } = await send('GET', kind, namespace, `?${new URLSearchParams({ labelSelector })}`)
      return items.map((item) => ({ apiVersion: types[kind].apiVersion, kind: types[kind].kind, ...item }))
    },
    createNamespace: (name) => send('POST', 'namespace', '', '', { metadata: { name } })
  }
}
