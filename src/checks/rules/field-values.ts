import parseDuration from 'parse-duration'
import { isDeferred } from '../../manifest/deferred.ts'
import { podsPlaceholder, type ServicePort } from '../../model/check.ts'
import { UserError } from '../../model/problem.ts'

// Each of these turns one field of a check into its value, or refuses it.
// Numbers may come as text, because that is what a variable gives.

export function asText(value: unknown): string {
  if (typeof value !== 'string') throw new UserError('It must be text. Put it in quotes.')
  if (value.trim() === '') throw new UserError('It is empty.')
  return value
}

export function asNumber(value: unknown): number {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value
  if (typeof number === 'number' && Number.isFinite(number)) return number
  throw new UserError('It must be a number.')
}

export function asFlag(value: unknown): boolean {
  if (value === true || value === 'true') return true
  if (value === false || value === 'false') return false
  throw new UserError('It must be true or false.')
}

export function asWholeNumber(least: number, most: number): (value: unknown) => number {
  return (value) => {
    const number = /^\s*\d+\s*$/.test(String(value)) && typeof value !== 'object' ? Number(value) : NaN
    if (number >= least && number <= most) return number
    throw new UserError(`It must be a whole number from ${least} to ${most}.`)
  }
}

export function asDuration(leastMs: number): (value: unknown) => number {
  return (value) => {
    const text = typeof value === 'string' ? value.trim() : ''
    if (!/^(\d+(\.\d+)? ?(ms|s|m|h) ?)+$/.test(text))
      throw new UserError('It must be a duration with its unit, such as 30s or 5m.')
    const ms = Math.ceil(parseDuration(text) ?? 0)
    if (ms >= leastMs && ms <= 24 * 3600_000) return ms
    throw new UserError(`It must be from ${leastMs}ms to 24h.`)
  }
}

const label = '[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?'

export function asService(value: unknown): { namespace?: string; name: string } {
  const [, namespace, name] = new RegExp(`^(?:(${label})/)?(${label})$`).exec(asText(value).trim()) ?? []
  if (name) return { namespace, name }
  throw new UserError('Write the name of a Service, or namespace/name, in lower case and without a port.')
}

export function asPort(value: unknown): number | string {
  if (typeof value !== 'string' || /^[\s\d-]*$/.test(value)) return asWholeNumber(1, 65_535)(value)
  if (isDeferred(value) || new RegExp(`^${label}$`).test(value)) return value
  throw new UserError("It must be the number or the name of one of the Service's ports.")
}

export function asScheme(value: unknown): ServicePort['scheme'] {
  if (value === 'http' || value === 'https') return value
  throw new UserError('It must be http or https.')
}

/** The path is appended to one of the API server's, which `..` would lead out of. */
export function asPath(value: unknown): string {
  const path = asText(value).trim()
  if (!path.startsWith('/')) throw new UserError('A path must start with "/".')
  if (isDeferred(path)) return path
  if (/[\s\p{Cc}\\]/u.test(path))
    throw new UserError('A path cannot hold a space or a backslash. Encode it, as in %20.')
  const [route = ''] = path.split(/[?#]/)
  if (/%(?![\da-f]{2})/i.test(route)) throw new UserError('A path cannot hold a bare "%". Write %25.')
  if (/(\/|%2f)(\.|%2e){2}(\/|%2f|$)/i.test(route)) throw new UserError('A path cannot hold "..".')
  return path
}

/** The value is never quoted, because a URL may hold a password. */
export function asUrl(value: unknown): string {
  const url = asText(value).trim()
  if (isDeferred(url) || (/^https?:\/\/\S+$/i.test(url) && URL.canParse(url))) return url
  throw new UserError('A URL must start with https:// or http://, and hold no space.')
}

export function asQuery(value: unknown): string {
  const query = asText(value).trim()
  if (!query.replaceAll(podsPlaceholder, '').includes('${check.')) return query
  throw new UserError(`The only reference to the check is ${podsPlaceholder}.`)
}

export function asHeader(name: string, value: unknown): string {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new UserError('This is not the name of a header.')
  if (/^(connection|upgrade|content-length|transfer-encoding|accept-encoding)$/i.test(name))
    throw new UserError('A check sets this header itself. Remove it.')
  // A secret that was saved from a file often ends in a line break.
  const text = asText(value).trim()
  if (isDeferred(text) || /^[\t -~]*$/.test(text)) return text
  throw new UserError('A header must be one line of ASCII text.')
}
