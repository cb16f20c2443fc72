import type { Duplex } from 'node:stream'
import { connect } from 'node:tls'
import { ApiError, isDenied } from '../kube/api-error.ts'
import { Connection } from '../kube/connection.ts'
import { textAt } from '../model/field-path.ts'
import { MiB } from '../model/limits.ts'
import type { Session } from '../session/session.ts'
import { exchange, type Answer } from '../system/http.ts'
import { proxyAgent } from '../system/proxy-agent.ts'
import { proxyFor } from '../system/proxy.ts'
import type { Endpoint } from './endpoints.ts'
import { CheckFault, MissingPermission } from './fault.ts'
import { ForwardedPort, upgradeHeaders } from './port-forward.ts'

export const longestAnswer = MiB

/** An answer, read up to `longestAnswer`. */
export interface Reply {
  status: number
  text: string
  isCut: boolean
}

type Headers = Record<string, string>

/** Signals end every request here, so silence needs no limit of its own. */
const silenceMs = 2 ** 31 - 1

/** The API server takes these for itself, or overwrites them. */
const lostInProxy =
  /^(authorization|proxy-.*|impersonate-.*|x-remote-.*|x-forwarded-.*|audit-id|keep-alive|te|trailer)$/

async function read({ status, body }: Answer): Promise<Reply> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of body as AsyncIterable<Buffer>) {
    chunks.push(chunk)
    size += chunk.length
    if (size > longestAnswer) break
  }
  return { status, text: Buffer.concat(chunks).subarray(0, longestAnswer).toString(), isCut: size > longestAnswer }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The API server's own refusal, which must not pass for the pod's answer where a check expects that status. */
function refusalIn({ status, text }: Reply): ApiError | undefined {
  const body = status >= 400 ? parseJson(text) : undefined
  return textAt(body, 'kind') === 'Status' && textAt(body, 'status') === 'Failure'
    ? new ApiError(status, body)
    : undefined
}

/** Sends the GET requests of one check, each once. Redirects are not followed. */
export class Requests {
  readonly #session: Session
  readonly #headers: Headers
  #passesHost?: boolean

  constructor(session: Session, headers: Headers) {
    this.#session = session
    this.#headers = { accept: '*/*', 'user-agent': 'kube-release', ...headers }
  }

  async toUrl(url: URL, signal: AbortSignal): Promise<Reply> {
    const proxy = proxyFor(url, this.#session.env)
    const agent = proxy ? await proxyAgent(proxy) : false
    return read(await exchange(url, { agent, headers: this.#headers, signal, silenceMs }))
  }

  async toEndpoint(endpoint: Endpoint, path: string, signal: AbortSignal): Promise<Reply> {
    const lost = await this.#headerLostInProxy(signal)
    if (lost === undefined) return this.#throughProxy(endpoint, path, signal)
    if (endpoint.resource === 'pods') return this.#throughForwardedPort(endpoint, path, signal)
    throw new CheckFault(
      `The ${lost} header can be sent only to pods, and Service/${endpoint.name} shows none. Check a url.`,
      {
        isFinal: true
      }
    )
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
    const { cluster, env, hideSecret } = this.#session
    const anonymous = await Connection.open({ ...cluster.connection.access, user: {} }, env, hideSecret)
    const request = { method: 'GET' as const, path: '/version', forwarded: { host }, signal }
    const answer = await anonymous.stream(request, silenceMs)
    answer.body.destroy()
    return answer.headers['audit-id'] !== undefined
  }

  async #throughProxy(endpoint: Endpoint, path: string, signal: AbortSignal): Promise<Reply> {
    const { resource, namespace, name, port, scheme } = endpoint
    const target = `${scheme}:${name}:${encodeURIComponent(port)}`
    const request = {
      method: 'GET' as const,
      path: `/api/v1/namespaces/${namespace}/${resource}/${target}/proxy${path}`,
      forwarded: this.#headers,
      signal
    }
    const reply = await read(await this.#session.cluster.connection.stream(request, silenceMs))
    const refusal = refusalIn(reply)
    if (isDenied(refusal)) throw new MissingPermission(['get'], `${resource}/proxy`, namespace)
    if (refusal) throw refusal
    return reply
  }

  async #throughForwardedPort(
    { namespace, name, port, scheme }: Endpoint,
    path: string,
    signal: AbortSignal
  ): Promise<Reply> {
    const request = {
      method: 'GET' as const,
      path: `/api/v1/namespaces/${namespace}/pods/${name}/portforward`,
      query: { ports: String(port) },
      forwarded: upgradeHeaders(),
      signal
    }
    const upgrade = await this.#session.cluster.connection.stream(request, silenceMs)
    if (upgrade.status !== 101) {
      const refusal = refusalIn(await read(upgrade)) ?? new ApiError(upgrade.status, undefined)
      throw isDenied(refusal) ? new MissingPermission(['get', 'create'], 'pods/portforward', namespace) : refusal
    }
    const forwarded = new ForwardedPort(upgrade.body as Duplex)
    // As with the API server's proxy and the kubelet's probes, a pod's certificate is not verified.
    const socket = scheme === 'https' ? connect({ socket: forwarded, rejectUnauthorized: false }) : forwarded
    try {
      const options = { createConnection: () => socket, headers: this.#headers, signal, silenceMs }
      return await read(await exchange(new URL(`http://localhost:${port}${path}`), options))
    } finally {
      forwarded.destroy()
    }
  }
}
