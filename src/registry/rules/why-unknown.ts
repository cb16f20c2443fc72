import { formatDuration } from '../../model/wording.ts'
import type { TagAddress } from './address.ts'
import { anonymous, type Login } from './login.ts'

export interface Unknown {
  /** Names the host, the cause and the next step. It has no capital of its own and no full stop. */
  whyUnknown: string
  /** The registry says that this tag does not exist. */
  isMissing?: boolean
}

/** Ends a look-up that no other login could save. Its message is a `whyUnknown`. */
export class LookUpFailure extends Error {}

/** What a login got in place of the manifest. */
export interface Denial {
  login: Login
  status: number
}

/** The statuses that may be different for another login. A registry may hide a private image behind a 404. */
export const dependsOnLogin = (status: number): boolean => [401, 403, 404, 429].includes(status)

export function explainDenials({ host, path, tag }: TagAddress, denials: Denial[], troubles: string[]): Unknown {
  const loginsWith = (...statuses: number[]): Login[] =>
    denials.filter(({ status }) => statuses.includes(status)).map(({ login }) => login)
  const refused = new Set(loginsWith(401, 403).flatMap((login) => (login === anonymous ? [] : login.source)))
  const notFound = loginsWith(404)
  const isLoginInDoubt = refused.size > 0 || troubles.length > 0
  if (notFound.some((login) => login !== anonymous || !isLoginInDoubt)) {
    return { whyUnknown: `${host} has no ${path}:${tag}; check the name, and that it was pushed`, isMissing: true }
  }
  const aside = troubles.length > 0 ? ` (${troubles.join(', ')})` : ''
  if (loginsWith(429).length > 0) {
    return { whyUnknown: `${host} has reached its rate limit (429)${aside}; try later, or log in for a higher limit` }
  }
  const cause =
    refused.size > 0
      ? `refused the login from ${[...refused].join(' and from ')} for ${path}`
      : `does not show ${path} without a login`
  const step = `check the name, and run docker login ${host} first or give the pod a pull secret that may read it`
  return { whyUnknown: `${host} ${cause}${aside}; ${step}` }
}

/** `server` is the registry, or another host with the registry's name beside it. */
export const reasons = {
  invalid: (image: string) => `"${image}" is not a repository with a tag; check its spelling`,
  silent: (server: string, waitMs: number) =>
    `${server} did not answer within ${formatDuration(waitMs)}; check that the runner can reach it, or set HTTPS_PROXY`,
  unreachable: (server: string, cause: string) =>
    `${server} cannot be reached (${cause}); check its name, the runner's network and HTTPS_PROXY`,
  proxyRefused: (server: string, sentences: string) =>
    `${server} cannot be reached: ${sentences.replace(/^The/, 'the').replace(/\.$/, '')}`,
  untrusted: (server: string, cause: string) =>
    `${server} has a certificate that is not trusted (${cause}); name its authority's file in NODE_EXTRA_CA_CERTS`,
  withoutTls: (server: string) =>
    `${server} does not speak TLS, and plain HTTP is only for localhost; serve it over https`,
  insecure: (host: string, target: string) =>
    `${host} points to ${target}, which is not https; correct the registry's settings`,
  redirects: (server: string) =>
    `${server} redirects in a way that cannot be followed; correct the registry's settings`,
  status: (server: string, status: number) =>
    `${server} answered ${status}; ${status >= 500 ? 'try again later' : 'check that it is an image registry'}`,
  nonsense: (server: string, what: string) =>
    `${server} answered with ${what}; check that it is an image registry, and that no proxy changes its answers`
} satisfies Record<string, (...details: never[]) => string>
