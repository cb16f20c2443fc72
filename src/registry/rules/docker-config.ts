import { textAt, valueAt } from '../../model/field-path.ts'
import { jsonIn } from '../../model/json.ts'
import { isFields } from '../../model/object.ts'
import { dockerHub } from './address.ts'
import { isUsable, passwordIn, type FoundLogins, type Login } from './login.ts'

/** The name under which Docker keeps a host's login, and asks a helper for it. */
export const serverNameOf = (host: string): string => (host === dockerHub ? 'https://index.docker.io/v1/' : host)

/** Older versions of Docker, and other tools, wrote a URL as the key. */
const hostIn = (key: string): string =>
  key.replace(/^https?:\/\/|\/.*$/gs, '').replace(/^(index|registry-1)\.(?=docker\.io$)/, '')

/** The host's entries of one section, the one under Docker's own name first. */
function entriesFor(config: unknown, section: string, host: string): unknown[] {
  const entries = valueAt(config, section)
  if (!isFields(entries)) return []
  const isExact = (key: string): number => Number(key === serverNameOf(host))
  return Object.keys(entries)
    .filter((key) => hostIn(key).toLowerCase() === host.toLowerCase())
    .sort((a, b) => isExact(b) - isExact(a))
    .map((key) => entries[key])
}

/** The program that keeps the host's login. An empty name in `credHelpers` exempts a host from `credsStore`. */
export function helperFor(config: unknown, host: string): string | undefined {
  const [name = textAt(config, 'credsStore')] = entriesFor(config, 'credHelpers', host)
  return typeof name === 'string' && name !== '' ? `docker-credential-${name}` : undefined
}

export function storedLogins(config: unknown, host: string, source: string): Login[] {
  return entriesFor(config, 'auths', host)
    .map((entry) => ({
      source,
      ...passwordIn(entry),
      identityToken: textAt(entry, 'identitytoken'),
      registryToken: textAt(entry, 'registrytoken')
    }))
    .filter(isUsable)
}

/** Nothing that a helper prints is quoted, because it may be the login. */
export function helperLogins(
  helper: string,
  { succeeded, stdout }: { succeeded: boolean; stdout: string }
): FoundLogins {
  if (stdout.trim() === 'credentials not found in native keychain') return { logins: [], troubles: [] }
  const answer = jsonIn(stdout.trim())
  if (!succeeded || !isFields(answer)) return { logins: [], troubles: [`${helper} failed`] }
  const [username, secret] = [textAt(answer, 'Username'), textAt(answer, 'Secret')]
  const proof = username === '<token>' ? { identityToken: secret } : { username, password: secret }
  return { logins: [{ source: helper, ...proof }].filter(isUsable), troubles: [] }
}
