import type { IncomingMessage } from 'node:http'
import https from 'node:https'
import { createInterface } from 'node:readline'
import { json, text } from 'node:stream/consumers'
import type { KubeObject } from '../../src/model/object.ts'
import { admin } from './cluster.ts'
import { badMark, type Shop } from './walk-app.ts'
import { services, type Service } from './walk-plan.ts'

function send(path: string, { body, signal }: { body?: object; signal?: AbortSignal } = {}): Promise<IncomingMessage> {
  const options = {
    method: body ? 'POST' : 'GET',
    ca: atob(admin.cluster['certificate-authority-data']),
    headers: { authorization: `Bearer ${admin.user.token}`, 'content-type': 'application/json' },
    agent: false,
    signal
  }
  return new Promise((resolve, reject) =>
    https
      .request(admin.cluster.server + path, options, resolve)
      .on('error', reject)
      .end(JSON.stringify(body))
  )
}

/** False where a disruption budget refuses. */
export async function evict({ namespace }: Shop, name: string): Promise<boolean> {
  const body = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } }
  const answer = await send(`/api/v1/namespaces/${namespace}/pods/${name}/eviction`, { body })
  const content = await text(answer)
  if (answer.statusCode >= 300 && answer.statusCode !== 429) throw new Error(`Evicting ${name} failed: ${content}`)
  return answer.statusCode !== 429
}

export const hashOf = (pod: KubeObject): string => pod.metadata.labels['pod-template-hash']

export const podsOf = async (shop: Shop, service: Service): Promise<KubeObject[]> =>
  (await shop.list('pod', '-l', `app=${service}`)).filter(({ metadata }) => !metadata.deletionTimestamp)

export const sizeOf = async (shop: Shop, service: Service): Promise<number> =>
  (await shop.get('deployment', service)).spec.replicas

/** Whether the controllers have made every pod that they mean to, and it is ready. */
export async function hasSettled(shop: Shop): Promise<boolean> {
  const isSeen = ({ metadata, status }: KubeObject): boolean => status.observedGeneration === metadata.generation
  return (
    (await shop.list('deployment')).every(isSeen) &&
    (await shop.list('replicaset')).every((set) => isSeen(set) && (set.status.readyReplicas ?? 0) === set.spec.replicas)
  )
}

/** Each hold, pin, weight and copy of a rollout. */
export async function leftoversIn(shop: Shop): Promise<string[]> {
  const { items } = await json(await send(`/apis/policy/v1/namespaces/${shop.namespace}/poddisruptionbudgets`))
  const budgets = items.map((budget) => ({ ...budget, kind: 'PodDisruptionBudget' }))
  const others = await shop.list('deployment,service,configmap,secret,httproute,ingress,networkpolicy,pod')
  const isAsDeclared = {
    Deployment: ({ paused, minReadySeconds, progressDeadlineSeconds, strategy: { rollingUpdate } }) =>
      !paused &&
      !minReadySeconds &&
      progressDeadlineSeconds === 600 &&
      Object.values(rollingUpdate).every((value) => value === '25%'),
    Service: ({ selector }) => !selector['pod-template-hash'],
    HTTPRoute: ({ rules }) => rules[0].backendRefs.every(({ weight = 1 }) => weight === 1),
    PodDisruptionBudget: ({ maxUnavailable }) => maxUnavailable === 1
  }
  return [...budgets, ...others].flatMap(({ kind, metadata: { name, annotations, deletionTimestamp }, spec = {} }) => {
    if (deletionTimestamp) return []
    if (name.includes('-canary-')) return `${kind}/${name} is left`
    if (annotations?.['kube-release/held-by']) return `${kind}/${name} is still held`
    const copy = /[\w-]+-canary-\d+/.exec(JSON.stringify(spec))
    if (copy) return `${kind}/${name} still names ${copy[0]}`
    if (isAsDeclared[kind]?.(spec) !== false) return []
    return `${kind}/${name} is not as declared: ${JSON.stringify({ ...spec, template: undefined })}`
  })
}

export interface Moment {
  at: number
  service: Service
  /** The names of the ready pods behind it. */
  pods: string[]
}

export interface Endpoints extends Disposable {
  readyIn: (service: string) => string[]
  isBad: (pod: string) => boolean
  /** Every state of web and api since the last call, starting with the one that they had then. */
  takeMoments: () => Moment[]
}

/** A watch, since samples would miss a gap that lasts for one write. */
export function watchEndpoints({ namespace }: Shop): Endpoints {
  const stop = new AbortController()
  const slices = new Map<string, KubeObject>()
  const badPods = new Set<string>()
  let broken: Error | undefined
  const readyIn = (service: string): string[] => {
    const endpoints = [...slices.values()]
      .filter(({ metadata }) => metadata.labels['kubernetes.io/service-name'] === service)
      .flatMap((slice) => slice.endpoints ?? [])
    return [...new Set(endpoints.filter(({ conditions }) => conditions.ready).map(({ targetRef }) => targetRef.name))]
  }
  const now = (service: Service): Moment => ({ at: performance.now(), service, pods: readyIn(service) })
  let moments: Moment[] = []

  const watch = async (path: string, onEvent: (type: string, object: KubeObject) => void): Promise<void> => {
    for (let version = ''; ;) {
      const input = await send(`${path}?watch=true&resourceVersion=${version}`, { signal: stop.signal })
      for await (const line of createInterface({ input })) {
        const { type, object } = JSON.parse(line)
        if (!object?.metadata?.name) throw new Error(`The watch of ${path} failed: ${line}`)
        version = object.metadata.resourceVersion
        onEvent(type, object)
      }
    }
  }
  Promise.all([
    watch(`/apis/discovery.k8s.io/v1/namespaces/${namespace}/endpointslices`, (type, slice) => {
      if (type === 'DELETED') slices.delete(slice.metadata.name)
      else slices.set(slice.metadata.name, slice)
      const service = slice.metadata.labels['kubernetes.io/service-name']
      if (services.includes(service)) moments.push(now(service))
    }),
    watch(`/api/v1/namespaces/${namespace}/pods`, (_type, { metadata, spec }) => {
      if (spec.containers[0].command?.join().includes(badMark)) badPods.add(metadata.name)
    })
  ]).catch((error) => (broken = error))

  return {
    readyIn,
    isBad: (pod) => badPods.has(pod),
    takeMoments() {
      if (broken) throw broken
      const taken = moments
      moments = services.map(now)
      return taken
    },
    [Symbol.dispose]: () => stop.abort()
  }
}
