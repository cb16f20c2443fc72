import { readFile } from 'node:fs/promises'
import { toBase64 } from '../model/json.ts'
import { messageOf, UserError } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'
import { runExecPlugin, type Credential } from './exec-plugin.ts'
import { pemOf, type Access, type UserEntry } from './kubeconfig.ts'

export type HideSecret = (value: string) => void

/** Worth a retry, because the same source has given a credential before. */
export class RenewalError extends UserError {}

function impersonation(user: UserEntry): Record<string, string | string[]> {
  const extras = Object.entries(user['as-user-extra'] ?? {}).map(
    ([key, values]) => [`impersonate-extra-${encodeURIComponent(key)}`, values] as const
  )
  return {
    ...(user.as && { 'impersonate-user': user.as }),
    ...(user['as-uid'] && { 'impersonate-uid': user['as-uid'] }),
    ...(user['as-groups'] && { 'impersonate-group': user['as-groups'] }),
    ...Object.fromEntries(extras)
  }
}

/** Hands out the current credential, and fetches a new one at most once at a time. */
export class Credentials {
  readonly #access: Access
  readonly #env: Environment
  readonly #hide: HideSecret
  #current?: Credential
  #loading?: Promise<Credential>
  #hasLoaded = false

  constructor(access: Access, env: Environment, hide: HideSecret) {
    this.#access = access
    this.#env = env
    this.#hide = hide
    const { token, password, 'client-key-data': key } = access.user
    for (const secret of [token, password, key, URL.parse(access.cluster['proxy-url'] ?? '')?.password]) {
      if (secret) hide(String(secret))
    }
  }

  /** Undefined where there is none yet, or it has expired or been rejected. */
  get current(): Credential | undefined {
    return Date.now() < (this.#current?.expiresAt ?? Infinity) ? this.#current : undefined
  }

  renew(): Promise<Credential> {
    this.#loading ??= this.#load().finally(() => (this.#loading = undefined))
    return this.#loading
  }

  /** After a 401. Many requests may report one credential, and it is renewed once. */
  reject(credential: Credential): void {
    if (this.#current === credential) this.#current = undefined
  }

  headers({ token }: Credential): Record<string, string | string[]> {
    const { user } = this.#access
    const basic = user.username && `Basic ${toBase64(`${user.username}:${user.password ?? ''}`)}`
    const authorization = token ? `Bearer ${token}` : basic
    return { ...(authorization && { authorization }), ...impersonation(user) }
  }

  async #load(): Promise<Credential> {
    const credential = await this.#fetch().catch((error: unknown) => {
      throw this.#hasLoaded ? new RenewalError(messageOf(error)) : error
    })
    credential.token &&= String(credential.token).trim()
    if (/[^!-~]/.test(credential.token ?? ''))
      throw new UserError("The kubeconfig's token holds a space or a line break. Copy it again.")
    for (const secret of [credential.token, credential.key]) if (secret) this.#hide(secret.toString())
    this.#current = credential
    this.#hasLoaded = true
    return credential
  }

  async #fetch(): Promise<Credential> {
    const { user, cluster } = this.#access
    const fixed: Credential = {
      token: user.token ?? user['auth-provider']?.config?.['id-token'],
      cert: pemOf(user['client-certificate-data'], user['client-certificate']),
      key: pemOf(user['client-key-data'], user['client-key'])
    }
    if (user.tokenFile) {
      const token = await readFile(user.tokenFile, 'utf8').catch((error: unknown) => {
        if (fixed.token) return fixed.token
        throw new UserError(`The kubeconfig's tokenFile cannot be read: ${messageOf(error)}`)
      })
      // Such files are rotated in place; kubectl too reads them again every minute.
      return { ...fixed, token, expiresAt: Date.now() + 60_000 }
    }
    if (fixed.token ?? fixed.cert ?? user.username) return fixed
    if (user['auth-provider']) {
      throw new UserError(
        `The kubeconfig uses the auth-provider "${user['auth-provider'].name}". Switch to that provider's exec plugin.`
      )
    }
    return user.exec ? runExecPlugin(user.exec, cluster, this.#env) : fixed
  }
}
