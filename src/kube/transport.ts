import http from 'node:http'
import https from 'node:https'
import { isIP } from 'node:net'
import type { SecureContext } from 'node:tls'
import { remembered } from '../model/collections.ts'
import type { Environment } from '../model/text-file.ts'
import { exchange, type Answer, type PlainRequest } from '../system/http.ts'
import { Http2Connection } from '../system/http2.ts'
import { proxyAgent } from '../system/proxy-agent.ts'
import { hostOf, proxyFor } from '../system/proxy.ts'
import { until } from '../system/signals.ts'
import { secureContextFor, type ServerTrust } from '../system/trust.ts'
import type { Credential } from './exec-plugin.ts'
import { trustOf, type ClusterEntry } from './kubeconfig.ts'

/** In HTTP/1.1 each takes a connection. */
const inFlight = { http1: 32, http2: 96 }

/**
 * A request joins the HTTP/2 connection while fewer than this are on it, of the 100 that servers allow.
 * Watches stay open, so they must leave room. Logs can be silent for long, and what goes to a pod may be upgraded.
 */
const mostStreams = { short: 100, watch: 16, other: 0 }

export type RequestKind = keyof typeof mostStreams

/** Carries requests to one API server: on one HTTP/2 connection for as long as that works, and else in HTTP/1.1. */
export class Transport {
  readonly server: URL
  readonly trust: ServerTrust
  readonly #agent: http.Agent
  readonly #contexts = new Map<Credential['cert'], SecureContext>()
  readonly #mayUseHttp2: boolean
  #opening?: Promise<void>
  #http2Cert?: Credential['cert']
  #http2?: Http2Connection

  static async open(cluster: ClusterEntry, env: Environment): Promise<Transport> {
    const server = new URL(cluster.server)
    const proxy = cluster['proxy-url'] ?? proxyFor(server, env)
    const trust = trustOf(cluster)
    return new Transport(server, trust, proxy ? await proxyAgent(proxy, { keepAlive: true }, trust) : undefined)
  }

  private constructor(server: URL, trust: ServerTrust, proxy: http.Agent | undefined) {
    this.server = server
    this.trust = trust
    this.#agent = proxy ?? new (server.protocol === 'https:' ? https : http).Agent({ keepAlive: true })
    // Only Node's HTTP/1.1 sends the login that an address may hold.
    this.#mayUseHttp2 = server.protocol === 'https:' && !proxy && !server.username
  }

  /** How many requests should be under way at once. */
  get concurrency(): number {
    return (this.#http2?.capacity ?? 0) >= mostStreams.short ? inFlight.http2 : inFlight.http1
  }

  /** One attempt at a request. */
  async exchange(url: URL, credential: Credential, request: PlainRequest, kind: RequestKind): Promise<Answer> {
    if (this.#mayUseHttp2) await until((this.#opening ??= this.#openHttp2(credential)), request.signal)
    // A connection is authenticated by the client certificate that it was opened with.
    if (credential.cert !== this.#http2Cert) this.#http2?.close()
    if (this.#http2?.hasRoom(mostStreams[kind])) return this.#http2.exchange(url, request)
    // The agent tells connections apart by `cert`, so that a renewed certificate gets new ones.
    return exchange(url, { ...request, ...this.#tlsOptions(credential), cert: credential.cert, agent: this.#agent })
  }

  /** After an error the request is sent in HTTP/1.1, which reports it if it comes again. */
  async #openHttp2(credential: Credential): Promise<void> {
    this.#http2Cert = credential.cert
    this.#http2 = await Http2Connection.open(this.server, this.#tlsOptions(credential)).catch(() => undefined)
  }

  #tlsOptions({ cert, key }: Credential): ServerTrust & { secureContext: SecureContext } {
    const host = hostOf(this.server)
    return {
      // Else Node would expect the certificate of a forwarded Host header.
      servername: isIP(host) ? '' : host,
      ...this.trust,
      // Else Node would parse the certificates again for every connection.
      secureContext: remembered(this.#contexts, cert, () => secureContextFor({ ca: this.trust.ca, cert, key }))
    }
  }
}
