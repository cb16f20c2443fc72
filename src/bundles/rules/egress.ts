import { isIP } from 'node:net'
import type { Fields } from '../../model/object.ts'
import { UserError } from '../../model/problem.ts'

const dns = { ports: ['UDP', 'TCP'].map((protocol) => ({ protocol, port: 53 })) }

function ruleFor(endpoint: string, warn: (message: string) => void): Fields {
  const isBareV6 = isIP(endpoint.replace(/\/\d+$/, '')) === 6
  const [, bracketed, plain, bits, port] =
    /^(?:\[([\da-f:.]+)\]|([\w.*-]+))(?:\/(\d+))?(?::(\d+))?$/i.exec(
      isBareV6 ? endpoint.replace(/^[^/]+/, '[$&]') : endpoint
    ) ?? []
  const host = bracketed ?? plain ?? ''
  const family = isIP(host)
  const width = family === 4 ? 32 : 128
  const isAddress = family !== 0 && Number(bits ?? 0) <= width
  const isHostName = family === 0 && /[a-z]/i.test(host) && bits === undefined && port !== undefined
  if ((!isAddress && !isHostName) || Number(port ?? 1) < 1 || Number(port ?? 1) > 65535) {
    throw new UserError(
      `"${endpoint}" is not an endpoint. Write 10.0.0.0/8:5432, 10.1.2.3, [fd00::]/8:443 or example.com:443.`
    )
  }
  if (isHostName) warn(`A NetworkPolicy cannot name a host, so ${endpoint} opens port ${port} to every address.`)
  return {
    ...(isAddress && { to: [{ ipBlock: { cidr: `${host}/${bits ?? width}` } }] }),
    ...(port && { ports: [{ protocol: 'TCP', port: Number(port) }] })
  }
}

export function egressRules(endpoints: string[], warn: (message: string) => void): Fields[] {
  return [dns, ...endpoints.map((endpoint) => ruleFor(endpoint, warn))]
}
