import http from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { clusterFolder } from './cluster.ts'
import { object } from './objects.ts'

export const ingress = (name, host, { port = 80, service = name, notes } = {}) => {
  const backend = { service: { name: service, port: typeof port === 'number' ? { number: port } : { name: port } } }
  const rules = [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }]
  return object('networking.k8s.io/v1', 'Ingress', name, { spec: { rules } }, notes)
}

export const httpRoute = (name, host, { port = 80, service = name, notes } = {}) => {
  const spec = {
    parentRefs: [{ name: 'gateway', namespace: 'default', sectionName: 'http' }],
    hostnames: [host],
    rules: [{ backendRefs: [{ name: service, port }] }]
  }
  return object('gateway.networking.k8s.io/v1', 'HTTPRoute', name, { spec }, notes)
}

/** One request through the cluster's gateway, as a user would make it. The status is 0 where no answer came. */
export function visit(host, path = '/') {
  const options = { socketPath: join(clusterFolder, 'gateway.sock'), path, headers: { host }, timeout: 10_000 }
  return new Promise((resolve) => {
    const fail = (error) => resolve({ status: 0, body: error.message })
    const request = http.get(options, (answer) =>
      text(answer).then((body) => resolve({ status: answer.statusCode, body: body.trim() }), fail)
    )
    request.on('timeout', () => request.destroy(new Error('no answer'))).on('error', fail)
  })
}
