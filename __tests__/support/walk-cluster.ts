import type { IncomingMessage } from 'node:http'
import https from 'node:https'
import { createInterface } from 'node:readline'
import { json } from 'node:stream/consumers'
import type { KubeObject } from '../../src/model/object.ts'
import { admin } from './cluster.ts'
import { leftoversOf } from './rollouts.ts'
import { badMark, type Shop } from './walk-app.ts'
import { services, type Service } from './walk-plan.ts'

function get(path: string, signal?: AbortSignal): Promise<IncomingMessage> {
  const ca = atob(admin.cluster['certificate-authority-data'])
  const options = { ca, headers: { authorization: `Bearer ${admin.user.token}` }, agent: false, signal }
  return new Promise((resolve, reject) => https.get(admin.cluster.server + path, options, resolve).on('error', reject))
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

/** The fields that a rollout writes, as the manifests have them or as the server fills them in. */
const isAsDeclared = {
  Deployment: ({ minReadySeconds, progressDeadlineSeconds, strategy: { rollingUpdate } }) =>
    !minReadySeconds && progressDeadlineSeconds === 600 && Object.values(rollingUpdate).every((one) => one === '25%'),
  HTTPRoute: ({ rules }) => rules[0].backendRefs.every(({ weight = 1 }) => weight === 1),
  PodDisruptionBudget: ({ maxUnavailable }) => maxUnavailable === 1
}

/** Each hold, pin, weight and copy of a rollout. */
export async function leftoversIn(shop: Shop): Promise<string[]> {
  const budget = await json(await get(`/apis/policy/v1/namespaces/${shop.namespace}/poddisruptionbudgets/web`))
  const changed = [budget, ...(await shop.list('deployment,httproute'))].flatMap(({ kind, metadata, spec }) =>
    isAsDeclared[kind](spec) && !metadata.annotations?.['kube-release/held-by']
      ? []
      : `${kind}/${metadata.name} is held, or not as declared: ${JSON.stringify({ ...spec, template: undefined })}`
  )
  const readers = (await shop.list('pod'))
    .filter(({ metadata, spec }) => !metadata.deletionTimestamp && JSON.stringify(spec).includes('-canary-'))
    .map(({ metadata }) => `Pod/${metadata.name} reads a copy`)
  return [...(await leftoversOf(shop)), ...changed, ...readers]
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
  /** When each of its pods was told to stop. */
  stopsOf: (service: Service) => number[]
  /** Every state of web and api since the last call, starting with the one that they had then. */
  takeMoments: () => Moment[]
}

/** A watch, since samples would miss a gap that lasts for one write. */
export function watchEndpoints({ namespace }: Shop): Endpoints {
  const stop = new AbortController()
  const slices = new Map<string, KubeObject>()
  const badPods = new Set<string>()
  const stops = new Map<string, number>()
  let broken: Error | undefined
  const readyIn = (service: string): string[] => {
    if (broken) throw broken
    const endpoints = [...slices.values()]
      .filter(({ metadata }) => metadata.labels['kubernetes.io/service-name'] === service)
      .flatMap((slice) => slice.endpoints ?? [])
    return [...new Set(endpoints.filter(({ conditions }) => conditions.ready).map(({ targetRef }) => targetRef.name))]
  }
  const now = (service: Service): Moment => ({ at: performance.now(), service, pods: readyIn(service) })
  let moments: Moment[] = []

  const watch = async (path: string, onEvent: (type: string, object: KubeObject) => void): Promise<void> => {
    // Nothing is deployed yet, so the server's cache may answer as it stands. A wait for it to catch up can time out.
    for (let version = '0'; ;) {
      const input = await get(`${path}?watch=true&resourceVersion=${version}`, stop.signal)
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
      if (metadata.deletionTimestamp && !stops.has(metadata.name)) stops.set(metadata.name, performance.now())
    })
  ]).catch((error) => (broken = error))

  return {
    readyIn,
    isBad: (pod) => badPods.has(pod),
    stopsOf: (service) => [...stops].flatMap(([pod, at]) => (pod.startsWith(`${service}-`) ? at : [])),
    takeMoments() {
      if (broken) throw broken
      const taken = moments
      moments = services.map(now)
      return taken
    },
    [Symbol.dispose]: () => stop.abort()
  }
}
