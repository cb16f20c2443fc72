import type { Fields, KubeObject } from '../../src/model/object.ts'
import { crash, deployment, service } from './objects.ts'
import { eventually } from './processes.ts'

// It has no preStop hook and dies at once on TERM, so a pod that is removed while it still has traffic fails requests.
const server = `mkdir -p /tmp/www/cgi-bin; cd /tmp/www
echo $VERSION $WORDS $MORE_WORDS >index.html; echo $VERSION is broken >broken; echo >ready
echo E404:/tmp/www/broken >/tmp/httpd.conf
action() { printf '#!/bin/sh\\necho Content-Type: text/plain; echo; %s\\n' "$2" >cgi-bin/$1; chmod +x cgi-bin/$1; }
action wrong 'rm ../index.html'
action crashing '(sleep 0.2; kill -USR1 1) >/dev/null 2>&1 &'
[ $MODE = good ] || rm index.html
trap exit TERM; trap 'echo out of memory; exit 4' USR1; httpd -f -p 8080 -c /tmp/httpd.conf & wait`

/** `wrong` pods are ready, and answer users with 404 and `VERSION is broken`. */
export type Mode = 'good' | 'wrong' | 'crashing'

export interface AppOptions {
  mode?: Mode
  /** `null` leaves the count to an autoscaler. */
  replicas?: number | null
  /** `WORDS` and `MORE_WORDS` follow the version in the answer. */
  env?: Fields[]
  /** Seconds for which a deleted pod goes on serving. With it, an ordinary rolling update fails no request. */
  preStop?: number
  /** Shell commands that run before the server starts. */
  first?: string
}

/** A busybox server that answers `/` with its version. */
export function versionedApp(name: string, version: string, options: AppOptions = {}): KubeObject {
  const { mode = 'good', replicas = 1, env = [], preStop, first } = options
  const container = {
    env: [{ name: 'VERSION', value: version }, { name: 'MODE', value: mode }, ...env],
    ports: [{ name: 'http', containerPort: 8080 }],
    readinessProbe: { periodSeconds: 1, timeoutSeconds: 5, httpGet: { path: '/ready', port: 8080 } },
    ...(preStop && { lifecycle: { preStop: { sleep: { seconds: preStop } } } })
  }
  const pod = preStop ? { terminationGracePeriodSeconds: preStop + 1 } : {}
  const spec = replicas === null ? {} : { replicas }
  const run = mode === 'crashing' ? crash : server
  return deployment(name, { run: first ? `${first}\n${run}` : run, container, pod, spec })
}

export const serviceFor = (app: string, name = app): KubeObject =>
  service(name, { selector: { app }, ports: [{ name: 'http', port: 80, targetPort: 'http' }] })

interface Box {
  namespace: string
  kubectl: (...args: string[]) => Promise<string>
  list: (kind: string) => Promise<KubeObject[]>
}

/** The pods of a version that are not being deleted. */
export async function podsOf(box: Box, version: string): Promise<KubeObject[]> {
  return (await box.list('pod')).filter(
    ({ metadata, spec }) => !metadata.deletionTimestamp && spec.containers[0].env?.[0].value === version
  )
}

/** Makes the running pods of a version go bad. */
export async function spoil(box: Box, version: string, mode: Exclude<Mode, 'good'>): Promise<void> {
  const paths = (await podsOf(box, version)).map(
    ({ metadata }) => `/api/v1/namespaces/${box.namespace}/pods/${metadata.name}:8080/proxy/cgi-bin/${mode}`
  )
  if (paths.length === 0) throw new Error(`No pod runs ${version}.`)
  await Promise.all(paths.map((path) => box.kubectl('get', '--raw', path)))
}

const isReady = ({ status }: KubeObject): boolean =>
  status.conditions?.some(({ type, status }: Fields) => type === 'Ready' && status === 'True') ?? false

export const readyPodsOf = async (box: Box, version: string): Promise<KubeObject[]> =>
  (await podsOf(box, version)).filter(isReady)

/** Makes the running pods of a version fail their probe, and returns once none is ready. */
export async function makeUnready(box: Box, version: string): Promise<void> {
  const pods = await podsOf(box, version)
  if (pods.length === 0) throw new Error(`No pod runs ${version}.`)
  for (const { metadata } of pods) await box.kubectl('exec', String(metadata.name), '--', 'rm', '/tmp/www/ready')
  await eventually(async () => (await readyPodsOf(box, version)).length === 0)
}
