import http, { type Agent } from 'node:http'
import https from 'node:https'
import type { SecureContext } from 'node:tls'
import { remembered } from '../model/collections.ts'
import { proxyAgent } from '../system/proxy-agent.ts'
import { proxyFor } from '../system/proxy.ts'
import { whenAborted } from '../system/signals.ts'
import { secureContextFor, systemAuthorities } from '../system/trust.ts'
import type { RegistryAccess } from './access.ts'
import { dockerAuthorities } from './docker-files.ts'

/** The sockets to one registry and to the servers that it names. They are kept until the signal aborts. */
export class Connections {
  readonly #host: string
  readonly #access: RegistryAccess
  readonly #agents = new Map<string, Promise<Agent>>()
  #trust?: Promise<SecureContext | undefined>

  constructor(host: string, access: RegistryAccess) {
    this.#host = host
    this.#access = access
  }

  async optionsFor(url: URL): Promise<{ agent: Agent; secureContext?: SecureContext }> {
    const agent = await remembered(this.#agents, url.origin, () => this.#openAgent(url))
    return { agent, secureContext: await (this.#trust ??= this.#readTrust()) }
  }

  async #openAgent(url: URL): Promise<Agent> {
    const { env, signal, waitMs } = this.#access
    const proxy = proxyFor(url, env)
    // An agent cannot destroy a socket whose proxy has yet to answer. The signal does, or for SOCKS the timeout.
    const throughProxy = { keepAlive: true, signal, timeout: waitMs }
    const agent = proxy
      ? await proxyAgent(proxy, throughProxy)
      : new (url.protocol === 'https:' ? https : http).Agent({ keepAlive: true })
    whenAborted(signal, () => agent.destroy())
    return agent
  }

  async #readTrust(): Promise<SecureContext | undefined> {
    const own = await dockerAuthorities(this.#host, this.#access.env)
    return own.length > 0 ? secureContextFor({ ca: [...own, ...systemAuthorities()] }) : undefined
  }
}
