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

/** A CONNECT proxy that sends every tunnel to one loopback port, whatever host is asked for. */
export async function tunnelTo(port) {
  const tunnels = []
  const { server, address } = await serve()
  server.on('connect', (request, client) => {
    tunnels.push(request.url)
    const upstream = connect(port, '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      client.pipe(upstream).pipe(client)
    })
    client.on('error', () => upstream.destroy())
    upstream.on('error', () => client.destroy())
  })
  return { address, tunnels }
}
