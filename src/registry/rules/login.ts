import { textAt } from '../../model/field-path.ts'
import { fromBase64, toBase64 } from '../../model/json.ts'

export interface Login {
  /** Where it was found, for messages. */
  source: string
  username?: string
  password?: string
  /** An OAuth refresh token, which only a token server takes. */
  identityToken?: string
  /** A token that the registry takes as it is. */
  registryToken?: string
}

export interface FoundLogins {
  logins: Login[]
  /** Why a place that may hold a login gave none, as phrases. */
  troubles: string[]
}

export const anonymous: Login = { source: 'no login' }

/** Of an entry of `auths`, where `auth` wins over the two fields that it stands for. */
export function passwordIn(entry: unknown): Pick<Login, 'username' | 'password'> {
  const auth = textAt(entry, 'auth')
  if (!auth) return { username: textAt(entry, 'username'), password: textAt(entry, 'password') }
  const [, username, password] = /^([^:]*):(.*)$/s.exec(fromBase64(auth)) ?? []
  return { username, password }
}

const pairOf = ({ username = '', password }: Login): string | undefined =>
  password ? toBase64(`${username}:${password}`) : undefined

export function basicAuthorization(login: Login): string | undefined {
  const pair = pairOf(login)
  return pair && `Basic ${pair}`
}

export const withBase64 = (secret: string): string[] => [secret, toBase64(secret)]

/** Every form in which a login could be shown. Empty for one that proves nothing. */
export function secretsOf(login: Login): string[] {
  const secrets = [login.password, login.identityToken, login.registryToken].flatMap((one) => one || [])
  return [...secrets.flatMap(withBase64), pairOf(login)].flatMap((one) => one ?? [])
}

export const isUsable = (login: Login): boolean => secretsOf(login).length > 0
