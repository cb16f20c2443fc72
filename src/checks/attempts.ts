import { unescape } from 'node:querystring'
import { isServing } from '../health/pods.ts'
import type { Cluster } from '../kube/cluster.ts'
import { RenewalError } from '../kube/credentials.ts'
import { podsPlaceholder, shownUrl, type Check, type CheckRequest } from '../model/check.ts'
import { messageOf, UserError } from '../model/problem.ts'
import { asSentence, count } from '../model/wording.ts'
import { scopeOf, timeLimited } from '../system/signals.ts'
import { isHeld } from '../workloads/held-deployment.ts'
import { judgeHttp, judgePrometheus } from './answers.ts'
import { Endpoints, type CheckTargets, type Endpoint } from './endpoints.ts'
import { CheckFault, NoVerdict } from './fault.ts'
import { PodFinder } from './new-pods.ts'
import { NoAnswer, type Reply } from './reply.ts'
import { Requests, type CheckAccess } from './requests.ts'
import { asHeader, asPath, asUrl } from './rules/field-values.ts'

const mostPods = 50

/** For finding the pods, so that the log says why a check is held up. */
const lookUpMs = 15_000

/** One attempt at a check. It passed if it has no faults. */
export interface Attempt {
  faults: CheckFault[]
  summary: string
}

/** One request, as messages name it and as it is sent. */
interface Question {
  subject: string
  nextCommand: string
  pod?: string
  send: (signal: AbortSignal) => Promise<Reply>
}

function toFault(error: unknown): CheckFault {
  if (error instanceof CheckFault) return error
  const isMistake = error instanceof UserError && !(error instanceof RenewalError)
  return isMistake ? new CheckFault(asSentence(messageOf(error)), { isFinal: true }) : new NoVerdict(error)
}

function withQuery(address: URL, query: string | undefined): URL {
  if (query === undefined) return address
  const url = new URL(address)
  url.pathname = url.pathname.replace(/(\/api\/v1\/query)?\/?$/, '/api/v1/query')
  url.searchParams.set('query', query)
  return url
}

/** An answer may repeat them, and they need not have come from the `secrets` input. */
function loginsOf(request: CheckRequest): string[] {
  const token = request.headers.authorization?.replace(/^\w+ +/, '')
  const url = 'url' in request ? URL.parse(request.url) : null
  const login = url?.password ? [url.password, unescape(`${url.username}:${url.password}`)] : []
  return [...(token ? [token] : []), ...login]
}

/** Makes the attempts at one check. */
export class Attempts {
  readonly #access: CheckAccess
  readonly #check: Check
  readonly #targets: () => CheckTargets
  readonly #requests: Requests
  #endpoints?: Endpoints

  constructor(access: CheckAccess, check: Check, targets: () => CheckTargets, timeoutMs: number) {
    this.#access = access
    this.#check = check
    this.#targets = targets
    this.#requests = new Requests(access, check.request.headers, timeoutMs)
    for (const login of loginsOf(check.request)) access.hideSecret(login)
  }

  /** Never rejects: whatever goes wrong is a fault. */
  async make(signal: AbortSignal): Promise<Attempt> {
    const scope = scopeOf(signal)
    const lookUp = timeLimited(lookUpMs, 'The API server did not list the pods to check in time.', scope.signal)
    try {
      return await this.#attempt(this.#access.cluster.with({ signal: lookUp }), signal)
    } catch (error) {
      return { faults: [toFault(error)], summary: '' }
    } finally {
      scope.abort()
    }
  }

  async #attempt(cluster: Cluster, signal: AbortSignal): Promise<Attempt> {
    const { request, test } = this.#check
    const targets = this.#targets()
    // References have been resolved since the check was read, so its text is tested again.
    for (const [name, value] of Object.entries(request.headers)) if (value) asHeader(name, value)
    const query =
      test.type === 'prometheus'
        ? await this.#query(test.query, new PodFinder(cluster, targets.watched), targets)
        : undefined
    const asked = test.type === 'http' ? 'GET' : `The query ${test.query} at`
    if ('url' in request) {
      const url = withQuery(new URL(asUrl(request.url)), query)
      const shown = shownUrl(request.url)
      const send = (limit: AbortSignal): Promise<Reply> => this.#requests.toUrl(url, limit)
      return this.#ask({ subject: `${asked} ${shown}`, nextCommand: `curl -i ${shown}`, send }, signal)
    }

    const { pathname, search } = withQuery(new URL(`http://localhost${asPath(request.path)}`), query)
    const { name, port } = request.service
    const subject = `${asked} Service/${name}${port ? `:${port}` : ''}${query === undefined ? pathname : ''}`
    const askAt = (endpoint: Endpoint): Promise<Attempt> => {
      const isPod = endpoint.resource === 'pods'
      const question: Question = {
        subject: isPod && query === undefined ? `${subject} at pod ${endpoint.name}` : subject,
        nextCommand: `kubectl -n ${endpoint.namespace} ${isPod ? 'logs' : 'describe service'} ${endpoint.name}`,
        pod: isPod ? endpoint.name : undefined,
        send: (limit) => this.#requests.toEndpoint(endpoint, pathname + search, limit)
      }
      return this.#ask(question, signal)
    }
    const endpoints = (this.#endpoints ??= new Endpoints(request.service))
    try {
      const all = await endpoints.find(cluster, targets)
      const some = all.slice(0, query === undefined ? mostPods : 1)
      const attempts = await Promise.all(some.map(askAt))
      const pods = `${some.length < all.length ? `${some.length} of ` : ''}${count(all.length, 'pod')} `
      const who = query === undefined && all[0]?.resource === 'pods' ? pods : ''
      return { faults: attempts.flatMap(({ faults }) => faults), summary: who + attempts[0]?.summary }
    } catch (error) {
      const service = endpoints.insteadOfPods(error, targets, query !== undefined)
      const attempt = service && (await askAt(service).catch(() => undefined))
      if (!attempt) throw error
      return attempt
    }
  }

  async #query(query: string, finder: PodFinder, { workloads }: CheckTargets): Promise<string> {
    if (!query.includes(podsPlaceholder)) return query
    const pods = (await Promise.all(workloads.map((workload) => finder.newOf(workload)))).flat().filter(isServing)
    const none = `The release has no ready new pod for ${podsPlaceholder} to name.`
    if (pods.length === 0) throw workloads.some(isHeld) ? new NoVerdict(none) : new CheckFault(none)
    // A backslash would need escaping again in some of PromQL's strings.
    const names = pods.map(({ metadata }) => metadata.name.replaceAll('.', '[.]'))
    return query.replaceAll(podsPlaceholder, `(${names.sort().join('|')})`)
  }

  /** Rejects only where the request cannot be made at all. */
  async #ask({ subject, send, ...source }: Question, signal: AbortSignal): Promise<Attempt> {
    const { test } = this.#check
    try {
      const reply = await send(signal)
      const { passed, text, ...details } = test.type === 'http' ? judgeHttp(test, reply) : judgePrometheus(test, reply)
      return {
        faults: passed ? [] : [new CheckFault(`${subject} ${text}.`, { ...details, ...source })],
        summary: text
      }
    } catch (error) {
      if (error instanceof NoVerdict) return { faults: [error], summary: '' }
      if (!(error instanceof NoAnswer)) throw error
      return { faults: [new CheckFault(asSentence(`${subject} ${error.message}`), source)], summary: '' }
    }
  }
}
