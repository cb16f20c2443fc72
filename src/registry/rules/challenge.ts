/** How a registry wants to be told who is asking. */
export type Challenge = { scheme: 'basic' } | BearerChallenge

export interface BearerChallenge {
  scheme: 'bearer'
  /** The address of the token server. */
  realm: string
  service?: string
  scope?: string
}

/** A parameter, or else the name of a scheme. Commas part both, and also stand inside quotes. */
const item = /([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g

function parametersByScheme(header: string): Map<string, Map<string, string>> {
  const schemes = new Map<string, Map<string, string>>()
  let parameters = new Map<string, string>()
  for (const [, name = '', quoted, bare] of header.matchAll(item)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare
    if (value === undefined) schemes.set(name.toLowerCase(), (parameters = new Map<string, string>()))
    else parameters.set(name.toLowerCase(), value)
  }
  return schemes
}

/** Reads WWW-Authenticate, which may offer several schemes. Bearer wins, since only it serves those without a login. */
export function challengeIn(header = ''): Challenge | undefined {
  const schemes = parametersByScheme(header)
  const { realm, service, scope } = Object.fromEntries(schemes.get('bearer') ?? [])
  if (realm) return { scheme: 'bearer', realm, service, scope }
  return schemes.has('basic') ? { scheme: 'basic' } : undefined
}
