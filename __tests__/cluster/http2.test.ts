import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { mustBe } from '../support/action.ts'
import { admin, kubeconfig, sandbox } from '../support/cluster.ts'
import { configMap, pending } from '../support/objects.ts'

/** Passes TLS through untouched, so that the action speaks HTTP/2 with the real server. */
async function tcpProxy(onData = () => {}) {
  const clients = []
  const server = createServer((client) => {
    const upstream = connect(Number(new URL(admin.cluster.server).port), '127.0.0.1')
    clients.push(client)
    client.pipe(upstream).pipe(client)
    client.freeze = () => client.unpipe(upstream) && upstream.unpipe(client)
    upstream.on('data', (bytes) => onData(client, bytes))
    for (const [one, other] of [
      [client, upstream],
      [upstream, client]
    ])
      one.on('error', () => {}).on('close', () => other.destroy())
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return { clients, kubeconfig: kubeconfig({ cluster: { server: `https://127.0.0.1:${server.address().port}` } }) }
}

const many = Array.from({ length: 150 }, (_item, index) => configMap(`c${index}`))

test.concurrent('a deploy makes all its requests on one connection', async () => {
  const [box, proxy] = [await sandbox(), await tcpProxy()]
  await box.deploy(many, { kubeconfig: proxy.kubeconfig })
  expect(proxy.clients).toHaveLength(1)
})

test.concurrent('connections that break in the middle of answers change nothing', async () => {
  const box = await sandbox()
  const proxy = await tcpProxy((client) => client.bytesWritten > 30_000 && proxy.clients.length < 6 && client.destroy())
  await box.deploy(many, { kubeconfig: proxy.kubeconfig })
  expect([proxy.clients.length, (await box.names('configmap')).length, await box.statuses()]).toEqual([
    6,
    150,
    ['deployed']
  ])
})

test.concurrent('a connection that falls silent is replaced, for the watches and the heartbeat too', async () => {
  const [box, proxy] = [await sandbox(), await tcpProxy()]
  const running = box.start(pending('gate'), { kubeconfig: proxy.kubeconfig })
  await running.says('waiting')
  for (const client of proxy.clients) client.freeze()
  await box.settle('gate', 'good')
  mustBe('deployed', await running.ended)
  expect(proxy.clients.length).toBeGreaterThan(1)
})
