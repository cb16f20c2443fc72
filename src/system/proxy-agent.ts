import type { Agent } from 'node:http'
import type { AgentOptions } from 'node:https'
import { checkServerIdentity } from 'node:tls'
import { UserError } from '../model/problem.ts'
import { secureContextFor, systemAuthorities, systemContext, type ServerTrust } from './trust.ts'

/** kubectl applies a cluster's own TLS settings to an https proxy too. */
function tlsOptions({ ca, rejectUnauthorized = true, servername }: ServerTrust): AgentOptions {
  return {
    secureContext: ca ? secureContextFor({ ca: [ca, ...systemAuthorities()] }) : systemContext(),
    rejectUnauthorized,
    checkServerIdentity: (host, certificate) =>
      checkServerIdentity(host, certificate) && checkServerIdentity(servername ?? host, certificate)
  }
}

/** Loaded only when a proxy is set, since most runs have none. */
export async function proxyAgent(proxy: string, options: AgentOptions = {}, trust: ServerTrust = {}): Promise<Agent> {
  const url = URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`)
  // The address is not quoted: it may hold a password.
  if (!url) throw new UserError("The proxy's address is not a URL. Check proxy-url and HTTPS_PROXY.")
  if (url.protocol.startsWith('socks')) {
    const { SocksProxyAgent } = await import('socks-proxy-agent')
    return new SocksProxyAgent(url.href.replace(/^socks5:/, 'socks5h:'), options)
  }
  const { HttpsProxyAgent } = await import('https-proxy-agent')
  return new HttpsProxyAgent(url, { ...options, ...(url.protocol === 'https:' && tlsOptions(trust)) })
}
