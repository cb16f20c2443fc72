import { execFileSync } from 'node:child_process'
import { realpathSync } from 'node:fs'
import type { Fields, KubeObject } from '../../src/model/object.ts'
import { configMap, deployment, object, service } from './objects.ts'

/** `/` answers as the pod's mode says, which starts as MODE and is changed by a request to `/set/MODE`. */
const server = `
let mode = process.env.MODE
require('http').createServer(({ url, headers }, response) => {
  const [, route, value] = url.split('/')
  if (route === 'set') mode = value
  if (route === 'set' || route === 'ready') return response.end()
  if (route === 'metrics') return response.setHeader('content-type', 'text/plain; version=0.0.4').end(
    'error_ratio{pod="' + process.env.HOSTNAME + '"} ' + (mode === 'good' ? 0 : 0.5) + '\\n')
  if (route === 'headers') return response.end(JSON.stringify(headers))
  if (route === 'status') return response.writeHead(Number(value), { location: '/' }).end('as asked')
  if (route === 'large') return response.end('x'.repeat(Number(value)) + 'the end')
  if (mode === 'hanging') return
  if (mode === 'good') response.end('ok')
  else response.writeHead(500).end(process.env.COMPLAINT ?? 'cannot reach the database')
}).listen(8080)
process.on('SIGTERM', () => process.exit())`

/** A Deployment whose pods are ready whatever they answer to users. */
export function checkedApp(name: string, mode: string, replicas = 1, env: Fields[] = []): KubeObject {
  const container = {
    image: 'registry.test/node:24',
    command: ['node', '-e', server],
    env: [{ name: 'MODE', value: mode }, ...env],
    ports: [{ name: 'http', containerPort: 8080 }],
    readinessProbe: { periodSeconds: 1, timeoutSeconds: 5, httpGet: { path: '/ready', port: 8080 } }
  }
  return deployment(name, { container, spec: { replicas } })
}

export const serviceOf = (name: string, spec: Fields = {}, notes: Fields = {}): KubeObject =>
  service(name, { ports: [{ name: 'http', port: 80, targetPort: 'http' }], ...spec }, notes)

export const check = (name: string, spec: Fields): KubeObject => object('kube-release/v1', 'Check', name, { spec })

/** The real Prometheus from PATH, in a pod that scrapes every pod behind a headless Service each second. */
export function prometheus(scraped: string): KubeObject[] {
  const program = realpathSync(execFileSync('which', ['prometheus'], { encoding: 'utf8' }).trim())
  const discovery = { names: [scraped], type: 'A', port: 8080, refresh_interval: '1s' }
  const config = {
    global: { scrape_interval: '1s' },
    scrape_configs: [{ job_name: 'app', dns_sd_configs: [discovery] }]
  }
  const container = {
    command: ['/prometheus', '--config.file=/config/config.yaml', '--storage.tsdb.path=/data'],
    readinessProbe: { periodSeconds: 1, timeoutSeconds: 5, httpGet: { path: '/-/ready', port: 9090 } },
    volumeMounts: ['prometheus', 'config', 'data'].map((name) => ({ name, mountPath: `/${name}` }))
  }
  const volumes = [
    { name: 'prometheus', hostPath: { path: program, type: 'File' } },
    { name: 'config', configMap: { name: 'prometheus' } },
    { name: 'data', emptyDir: {} }
  ]
  return [
    configMap('prometheus', { 'config.yaml': JSON.stringify(config) }),
    deployment('prometheus', { container, pod: { volumes } }),
    service('prometheus', { ports: [{ port: 9090 }] })
  ]
}
