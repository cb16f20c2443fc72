import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto'
import { once } from 'node:events'
import http from 'node:http'
import { connect } from 'node:net'

/** A loopback HTTP server that does not keep the process alive. */
export async function serve(handle) {
  const server = http.createServer(handle).listen(0, '127.0.0.1').unref()
  await once(server, 'listening')
  return { server, address: `http://127.0.0.1:${server.address().port}` }
}

/** A CONNECT proxy that opens no tunnel. */
export async function refusingProxy() {
  const proxy = await serve((_request, response) => response.writeHead(403).end())
  proxy.server.on('connect', (_request, client) => client.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'))
  return proxy
}

/** A CONNECT proxy. `route` turns `host:port` into options for `connect`, or into nothing to refuse it. */
export async function routingProxy(route) {
  const tunnels = []
  const { server, address } = await serve()
  server.on('connect', (request, client) => {
    tunnels.push(request.url)
    const target = route(request.url)
    if (!target) return client.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n')
    const upstream = connect(target, () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      client.pipe(upstream).pipe(client)
    })
    client.on('error', () => upstream.destroy())
    upstream.on('error', () => client.destroy())
  })
  return { server, address, tunnels }
}

/** A CONNECT proxy that sends every tunnel to one loopback port, whatever host is asked for. */
export const tunnelTo = (port) => routingProxy(() => ({ port, host: '127.0.0.1' }))

function der(tag, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)))
  const { length } = content
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255]
  return Buffer.concat([Buffer.of(tag, ...size), content])
}

/** A key, and a certificate that is its own authority. Made here, because the unit tests have no openssl. */
export function selfSigned(hosts) {
  const sequence = (...parts) => der(0x30, ...parts)
  const id = (hex) => der(0x06, Buffer.from(hex, 'hex'))
  const [ed25519, commonName, alternativeNames] = ['2b6570', '550403', '551d11'].map(id)
  const { publicKey, privateKey } = generateKeyPairSync('ed25519')
  const name = sequence(der(0x31, sequence(commonName, der(0x0c, hosts[0]))))
  const [version, serial] = [der(0xa0, der(0x02, [2])), der(0x02, [1])]
  const validity = sequence(der(0x17, '200101000000Z'), der(0x18, '99991231235959Z'))
  const names = sequence(alternativeNames, der(0x04, sequence(...hosts.map((host) => der(0x82, host)))))
  const key = publicKey.export({ type: 'spki', format: 'der' })
  const signed = sequence(version, serial, sequence(ed25519), name, validity, name, key, der(0xa3, sequence(names)))
  const certificate = sequence(signed, sequence(ed25519), der(0x03, [0], sign(null, signed, privateKey)))
  return { key: privateKey.export({ type: 'pkcs8', format: 'pem' }), cert: new X509Certificate(certificate).toString() }
}
