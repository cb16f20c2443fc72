import type { Duplex } from 'node:stream'
import { connect } from 'node:tls'
import { ApiError, hasStatus, isDenied } from '../kube/api-error.ts'
import type { Cluster } from '../kube/cluster.ts'
import { Connection, type ApiRequest } from '../kube/connection.ts'
import { UserError } from '../model/problem.ts'
import type { Tell } from '../model/progress.ts'
import type { Environment } from '../model/text-file.ts'
import { asSentence, formatDuration } from '../model/wording.ts'
import { exchange, type Answer } from '../system/http.ts'
import { proxyAgent } from '../system/proxy-agent.ts'
import { proxyFor } from '../system/proxy.ts'
import { scopeOf, timeLimited } from '../system/signals.ts'
import type { Endpoint } from './endpoints.ts'
import { CheckFault, MissingPermission, NoVerdict } from './fault.ts'
import { ForwardedPort, upgradeHeaders } from './port-forward.ts'
import { isRefused, noAnswer, NoAnswer, readReply, refusalIn, type Reply } from './reply.ts'

type Headers = Record<string, string>

/** Signals end every request here, so silence needs no limit of its own. */
const silenceMs = 2 ** 31 - 1

const apiProbeMs = 2000

/** The API server tried, and it was the pod that did not answer. */
const isAboutPod = ({ message, status }: ApiError): boolean =>
  status === 403 || /trying to reach service|no endpoints available|dial tcp|address (is )?not allowed/i.test(message)

/** The API server takes these for itself, or overwrites them. */
const lostInProxy =
  /^(authorization|proxy-.*|impersonate-.*|x-remote-.*|x-forwarded-.*|audit-id|keep-alive|te|trailer)$/

/** What a check needs to send its requests. `env` names the proxy. */
export interface CheckAccess {
  cluster: Cluster
  env: Environment
  tell: Tell
  hideSecret: (value: string) => void
}

/** Sends the GET requests of one check, each once. Redirects are not followed. */
export class Requests {
  readonly #access: CheckAccess
  readonly #headers: Headers
  readonly #timeoutMs: number
  readonly #listening = new Set<string>()
  #passesHost?: boolean
  /** The way to the pods, once it is known. */
  #way?: 'proxy' | 'forwarded port'

  constructor(access: CheckAccess, headers: Headers, timeoutMs: number) {
    this.#access = access
    this.#headers = { accept: '*/*', 'user-agent': 'kube-release', ...headers }
    this.#timeoutMs = timeoutMs
  }

  async toUrl(url: URL, signal: AbortSignal): Promise<Reply> {
    const proxy = proxyFor(url, this.#access.env)
    const agent = proxy ? await proxyAgent(proxy) : false
    return this.#inTime(signal, async (limit) =>
      readReply(await exchange(url, { agent, headers: this.#headers, signal: limit, silenceMs }))
    )
  }

  async toEndpoint(endpoint: Endpoint, path: string, signal: AbortSignal): Promise<Reply> {
    const lost = await this.#inTime(signal, (limit) => this.#headerLostInProxy(limit))
    if (lost !== undefined && endpoint.resource !== 'pods')
      throw new CheckFault(
        `The ${lost} header can be sent only to pods, and Service/${endpoint.name} has none. Check a url.`,
        { isFinal: true }
      )
    const forward = (): Promise<Reply> =>
      this.#inTime(signal, (limit) => this.#throughForwardedPort(endpoint, path, limit))
    try {
      if (lost !== undefined) await this.#refuseLoopbackOnly(endpoint, path, signal)
      if (lost !== undefined || (this.#way === 'forwarded port' && endpoint.resource === 'pods')) return await forward()
      return await this.#inTime(signal, (limit) => this.#throughProxy(endpoint, path, limit)).catch((error: unknown) =>
        this.#mayBeBlocked(error) && endpoint.resource === 'pods'
          ? this.#instead(error, forward)
          : Promise.reject(error as Error)
      )
    } catch (error) {
      const isInDoubt = error instanceof NoVerdict || (error instanceof NoAnswer && error.isTimeout)
      const fault = isInDoubt ? await this.#apiServerFault(signal) : undefined
      throw fault ?? error
    }
  }

  /**
   * A firewall, a NetworkPolicy or a mesh may keep the API server from a pod's port. A refused connection is another
   * matter: a forwarded port would also reach a server that listens on loopback alone, and so serves nobody.
   */
  #mayBeBlocked(error: unknown): error is Error {
    if (this.#way === 'proxy') return false
    return error instanceof NoAnswer ? !isRefused(error) : error instanceof NoVerdict && error.isCutOff
  }

  /** For a check that has to use a forwarded port. Each pod is asked once, and without the check's headers. */
  async #refuseLoopbackOnly(endpoint: Endpoint, path: string, signal: AbortSignal): Promise<void> {
    if (this.#listening.has(endpoint.name)) return
    const limit = timeLimited(apiProbeMs, 'The proxy does not reach the pod.', signal)
    await this.#throughProxy(endpoint, path, limit, { accept: '*/*' }).catch((error: unknown) => {
      if (isRefused(error)) throw error
    })
    this.#listening.add(endpoint.name)
  }

  async #instead(proxyError: Error, forward: () => Promise<Reply>): Promise<Reply> {
    const reply = await forward().catch((error: unknown) => {
      if (!(error instanceof MissingPermission)) throw error
      proxyError.message = `${asSentence(proxyError.message)} If the API server cannot reach pods here, a forwarded port can. ${error.message}`
      throw proxyError
    })
    if (proxyError instanceof NoAnswer) this.#way ??= 'forwarded port'
    return reply
  }

  /** Silence may be the API server's own. An ordinary request also renews a credential that it has rejected. */
  async #apiServerFault(signal: AbortSignal): Promise<NoVerdict | undefined> {
    const limit = timeLimited(apiProbeMs, 'The API server does not answer.', signal)
    const cluster = this.#access.cluster.with({ signal: limit, isUrgent: true, attempts: 1 })
    return cluster.read('/version').then(
      () => undefined,
      (error: unknown) => (hasStatus(error, 403, 404) ? undefined : new NoVerdict(error))
    )
  }

  async #inTime<T>(signal: AbortSignal, request: (limit: AbortSignal) => Promise<T>): Promise<T> {
    const scope = scopeOf(signal)
    const limit = timeLimited(this.#timeoutMs, 'The answer took too long.', scope.signal)
    try {
      return await request(limit)
    } catch (error) {
      if (error instanceof CheckFault || error instanceof NoAnswer) throw error
      if (!limit.aborted) throw noAnswer(error)
      throw new NoAnswer(
        `got no complete response within ${formatDuration(this.#timeoutMs)}, which is the check's timeout`,
        true
      )
    } finally {
      scope.abort()
    }
  }

  /** Whatever keeps the API server from answering at all is no answer of a pod's. */
  #open(request: ApiRequest): Promise<Answer> {
    return this.#access.cluster.connection.stream(request, silenceMs).catch((error: unknown) => {
      throw request.signal.aborted && !(error instanceof UserError)
        ? error
        : new NoVerdict(error, !(error instanceof UserError))
    })
  }

  async #headerLostInProxy(signal: AbortSignal): Promise<string | undefined> {
    const lost = Object.keys(this.#headers).find((name) => lostInProxy.test(name))
    const { host } = this.#headers
    if (lost !== undefined || host === undefined) return lost
    this.#passesHost ??= await this.#reachesApiServer(host, signal).catch(() => undefined)
    return this.#passesHost ? undefined : 'host'
  }

  /** A gateway in front of the API server may route by Host, and would hand the cluster's credentials to that site. */
  async #reachesApiServer(host: string, signal: AbortSignal): Promise<boolean> {
    const { cluster, env, hideSecret } = this.#access
    const anonymous = await Connection.open({ ...cluster.connection.access, user: {} }, env, hideSecret)
    const request = { method: 'GET' as const, path: '/version', forwarded: { host }, signal }
    const answer = await anonymous.stream(request, silenceMs)
    answer.body.destroy()
    return answer.headers['audit-id'] !== undefined
  }

  async #throughProxy(endpoint: Endpoint, path: string, signal: AbortSignal, headers = this.#headers): Promise<Reply> {
    const { resource, namespace, name, port, scheme } = endpoint
    const target = `${scheme}:${name}:${encodeURIComponent(port)}`
    const proxied = `/api/v1/namespaces/${namespace}/${resource}/${target}/proxy${path}`
    const answer = await this.#open({ method: 'GET', path: proxied, forwarded: headers, signal })
    const reply = await readReply(answer)
    const refusal = refusalIn(reply)
    if (isDenied(refusal)) throw new MissingPermission(['get'], `${resource}/proxy`, namespace)
    if (refusal) throw isAboutPod(refusal) ? noAnswer(refusal) : new NoVerdict(refusal)
    // The API server marks all that it passes on, so this may be from a load balancer in front of it.
    const fault =
      [429, 502, 503, 504].includes(reply.status) && !answer.headers['audit-id'] && (await this.#apiServerFault(signal))
    if (fault) throw fault
    this.#way = 'proxy'
    return reply
  }

  async #throughForwardedPort(
    { namespace, name, port, scheme }: Endpoint,
    path: string,
    signal: AbortSignal
  ): Promise<Reply> {
    const target = { path: `/api/v1/namespaces/${namespace}/pods/${name}/portforward`, query: { ports: String(port) } }
    const upgrade = await this.#open({ method: 'GET', ...target, forwarded: upgradeHeaders(), signal })
    if (upgrade.status !== 101) {
      const refusal = refusalIn(await readReply(upgrade)) ?? new ApiError(upgrade.status, undefined)
      throw isDenied(refusal)
        ? new MissingPermission(['get', 'create'], 'pods/portforward', namespace)
        : new NoVerdict(refusal)
    }
    const forwarded = new ForwardedPort(upgrade.body as Duplex)
    // As with the API server's proxy and the kubelet's probes, a pod's certificate is not verified.
    const socket = scheme === 'https' ? connect({ socket: forwarded, rejectUnauthorized: false }) : forwarded
    try {
      const options = { createConnection: () => socket, headers: this.#headers, signal, silenceMs }
      return await readReply(await exchange(new URL(`http://localhost:${port}${path}`), options))
    } finally {
      forwarded.destroy()
    }
  }
}
