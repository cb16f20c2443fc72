import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { admin, kubeconfig } from './cluster.ts'

/** Passes TLS through untouched, for faults below HTTP. `onData` gets the client's socket after each packet. */
export async function tcpProxy(onData = () => {}) {
  const clients = []
  const server = createServer((client) => {
    const upstream = connect(Number(new URL(admin.cluster.server).port), '127.0.0.1')
    clients.push(client)
    client.pipe(upstream).pipe(client)
    client.freeze = () => client.unpipe(upstream) && upstream.unpipe(client)
    for (const [one, other] of [
      [client, upstream],
      [upstream, client]
    ])
      one
        .unref()
        .on('data', () => onData(client))
        .on('error', () => {})
        .on('close', () => other.destroy())
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const address = `https://127.0.0.1:${server.address().port}`
  return { clients, address, kubeconfig: kubeconfig({ cluster: { server: address } }) }
}
