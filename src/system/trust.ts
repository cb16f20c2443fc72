import { createSecureContext, getCACertificates, type SecureContext, type SecureContextOptions } from 'node:tls'

/** How a server's certificate is checked. */
export interface ServerTrust {
  ca?: Buffer
  rejectUnauthorized?: boolean
  servername?: string
}

/** Node's own authorities and the system's, which is where a company installs its own. */
export const systemAuthorities = (): string[] => [...new Set([...getCACertificates(), ...getCACertificates('system')])]

/** Trusts what Go does, and so kubectl and Helm: the system's store where no `ca` is given, and an intermediate too. */
export function secureContextFor({ ca = systemAuthorities(), ...options }: SecureContextOptions = {}): SecureContext {
  return createSecureContext({ ...options, ca, allowPartialTrustChain: true })
}

let shared: SecureContext | undefined

/** Made once, and only when needed, because it parses hundreds of certificates. */
export const systemContext = (): SecureContext => (shared ??= secureContextFor())
