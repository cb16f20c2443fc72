import type { Fields, KubeObject } from '../../src/model/object.ts'
import { kubectl, sandbox } from './cluster.ts'
import { httpRoute, ingress } from './gateway.ts'
import { object } from './objects.ts'
import { startTraffic, type Traffic } from './traffic.ts'
import { podsOf, serviceFor, versionedApp, type AppOptions } from './versioned-app.ts'

export type Box = Awaited<ReturnType<typeof sandbox>>

export type Front = 'Ingress' | 'HTTPRoute'

export const fronts: Front[] = ['Ingress', 'HTTPRoute']

export const hostOf = (box: Box, service = 'web'): string => `${service}.${box.namespace}.test`

export const frontFor = (box: Box, front: Front, service = 'web'): KubeObject =>
  (front === 'Ingress' ? ingress : httpRoute)(service, hostOf(box, service))

export const canary = (...steps: string[]): Fields => ({ strategy: 'canary', steps, timeout: '3m' })

export const blueGreen = (...steps: string[]): Fields => ({ ...canary(...steps), strategy: 'blue-green' })

export const checked = { checks: 'Service/web:80/' }

export const uidsOf = async (box: Box, version: string): Promise<string[]> =>
  (await podsOf(box, version)).map(({ metadata }) => String(metadata.uid)).sort()

/** The release's objects as a rollout must leave them, without what only the server writes. */
export async function shapeOf(box: Box, ...flags: string[]): Promise<Record<string, Fields>> {
  const objects = await box.list('deployment,service,configmap,secret,ingress,httproute,networkpolicy,hpa', ...flags)
  return Object.fromEntries(
    objects
      .filter(({ metadata }) => !/^(kube-root-ca|sh\.helm|kube-release)/.test(metadata.name))
      .map(({ kind, metadata: { name, labels, annotations }, spec, data }) => [
        `${kind}/${name}`,
        // The controller counts a return to the stable pods as a revision too.
        { labels, annotations: { ...annotations, 'deployment.kubernetes.io/revision': undefined }, spec, data }
      ])
  )
}

/** What a rollout that is taken back must leave as it was: the stable pods, and the objects. */
export const stableStateOf = (box: Box): Promise<unknown[]> => Promise.all([uidsOf(box, 'v1'), shapeOf(box)])

/** The holds, pins and copies in a sandbox. There must be none once a rollout is over. */
export async function leftoversOf(box: Box, ...moreKinds: string[]): Promise<string[]> {
  const kinds = ['deployment,service,configmap,secret,ingress,httproute,networkpolicy,role,rolebinding', ...moreKinds]
  const objects = (await Promise.all(kinds.map((kind) => box.list(kind)))).flat()
  return objects.flatMap(({ kind, metadata, spec }) =>
    Object.entries({
      'is marked as held': metadata.annotations?.['kube-release/held-by'],
      'is paused': spec?.paused,
      'never counts a pod as available': spec?.minReadySeconds > 3600,
      'is pinned': spec?.selector?.['pod-template-hash'],
      'is a copy': metadata.name?.includes('-canary-'),
      'refers to a copy': JSON.stringify(spec ?? {}).includes('-canary-')
    }).flatMap(([what, isSo]) => (isSo ? `${kind}/${metadata.name} ${what}` : []))
  )
}

/** Evicts a pod as a node's drain does. False if a disruption budget forbids it. */
export async function evict({ namespace }: Box, { metadata: { name } }: KubeObject): Promise<boolean> {
  const eviction = JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } })
  try {
    await kubectl(['create', '--raw', `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, '-f', '-'], eviction)
    return true
  } catch (error) {
    if (String(error).includes('disruption budget')) return false
    throw error
  }
}

export const budgetFor = (app: string, limit: Fields): KubeObject =>
  object('policy/v1', 'PodDisruptionBudget', app, { spec: { selector: { matchLabels: { app } }, ...limit } })

/** Long enough for a pod to leave its endpoints, even if their controller finds its cache stale and backs off for 7 s. */
export const graceful = { preStop: 8 }

export interface Served extends Disposable {
  box: Box
  /** The manifests of a version. */
  app: (version: string, options?: AppOptions) => KubeObject[]
  hosts: Record<Front, string>
  traffic: Traffic
}

/**
 * A release whose `v1` is deployed, and is being used through the gateway. With both fronts on its one Service,
 * the route's weights give a canary its share, and the Ingress follows at 100%.
 */
export async function served(front: Front | Front[], { replicas = 1, perSecond = 20 } = {}): Promise<Served> {
  const box = await sandbox()
  const used = [front].flat()
  const hosts = { HTTPRoute: hostOf(box), Ingress: hostOf(box, used.length > 1 ? 'other' : 'web') }
  const app: Served['app'] = (version, options) => [
    versionedApp('web', version, { replicas, ...options }),
    serviceFor('web'),
    ...used.map((one) => (one === 'Ingress' ? ingress : httpRoute)('web', hosts[one]))
  ]
  await box.deploy(app('v1'))
  const traffic = await startTraffic(
    used.map((one) => hosts[one]),
    perSecond
  )
  return { box, app, hosts, traffic, [Symbol.dispose]: traffic[Symbol.dispose] }
}
