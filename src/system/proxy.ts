import { BlockList, isIP } from 'node:net'
import type { Environment } from '../model/text-file.ts'

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '')

function inRange(host: string, address: string, bits?: string): boolean {
  const version = isIP(address)
  const width = version === 4 ? 32 : 128
  if (version === 0 || isIP(host) !== version || !(Number(bits ?? 0) <= width)) return false
  const family = version === 4 ? 'ipv4' : 'ipv6'
  const range = new BlockList()
  range.addSubnet(address, Number(bits ?? width), family)
  return range.check(host, family)
}

export function isLoopback(url: URL): boolean {
  const host = hostOf(url)
  return host === 'localhost' || host === '::1' || inRange(host, '127.0.0.0', '8')
}

/** Go's rules, which kubectl follows. The npm libraries for this know no CIDR ranges. */
function isExempt(url: URL, entry: string): boolean {
  const host = hostOf(url)
  const [address = '', bits] = entry.split('/')
  if (entry === '*' || inRange(host, address, bits)) return true
  const [, name = '', port] = /^\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? []
  if (port !== undefined && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false
  const domain = name.replace(/^\*\./, '.')
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`)
}

export function proxyFor(url: URL, env: Environment): string | undefined {
  const setting = (name: string): string | undefined => env[name] || env[name.toLowerCase()] || undefined
  const exemptions = (setting('NO_PROXY') ?? '')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean)
  if (isLoopback(url) || exemptions.some((entry) => isExempt(url, entry))) return undefined
  return setting(url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY')
}
