import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { readText } from '../../../src/system/http.ts'
import { Http2Connection } from '../../../src/system/http2.ts'
import { mustBe } from '../../support/action.ts'
import { admin, clusterFolder, kubeconfig, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, deployment, pending } from '../../support/objects.ts'
import { mustRun } from '../../support/processes.ts'
import { tcpProxy } from '../../support/tcp-proxy.ts'

const many = Array.from({ length: 150 }, (_item, index) => configMap(`c${index}`))

const versionsOf = (requests) => [...new Set(requests.map(({ httpVersion }) => httpVersion))].sort()

async function isWhole(box) {
  expect([(await box.names('configmap')).length, await box.statuses()]).toEqual([150, ['deployed']])
}

test.concurrent('a deploy makes its requests and watches on one connection', async () => {
  const [box, proxy] = [await sandbox(), await tcpProxy()]
  await box.deploy(many, { kubeconfig: proxy.kubeconfig })
  expect(proxy.clients).toHaveLength(1)
  await box.deploy([...many, deployment('web')], { kubeconfig: proxy.kubeconfig })
  expect(proxy.clients).toHaveLength(2)
})

test.concurrent.each([
  ['closed', 'destroy', 3000],
  ['reset', 'resetAndDestroy', 1000],
  ['reset', 'resetAndDestroy', 30_000],
  ['closed', 'destroy', 100_000],
  ['reset', 'resetAndDestroy', 200_000]
])('a connection that is %s (%s) after %i bytes changes nothing', async (_how, end, bytes) => {
  const box = await sandbox()
  const proxy = await tcpProxy((client) => {
    if (client === proxy.clients[0] && !client.destroyed && client.bytesRead + client.bytesWritten > bytes)
      client[end]()
  })
  await box.deploy(many, { kubeconfig: proxy.kubeconfig })
  await isWhole(box)
  expect(proxy.clients.length).toBeGreaterThan(1)
  expect(proxy.clients.length).toBeLessThan(50)
})

// On the module, because the action's time limits would hide it: Node's session alone misses about one break in five.
test.concurrent('wherever a connection breaks, its requests fail without waiting for a time limit', async () => {
  const ca = readFileSync(join(clusterFolder, 'tls.crt'))
  const headers = { authorization: `Bearer ${admin.user.token}` }
  const request = { method: 'POST', headers, body: 'x'.repeat(300), signal: new AbortController().signal }
  for (let round = 0; round < 40; round++) {
    const { address } = await tcpProxy((client) => {
      if (!client.destroyed && client.bytesRead + client.bytesWritten > 6000 + round * 1500)
        client[round % 2 ? 'destroy' : 'resetAndDestroy']()
    })
    const url = new URL(`${address}/version`)
    const connection = await Http2Connection.open(url, { ca })
    const askUntilBroken = async () => {
      while (connection.hasRoom(100)) await readText(await connection.exchange(url, { ...request, silenceMs: 30_000 }))
    }
    const ends = await Promise.allSettled(Array.from({ length: 8 }, askUntilBroken))
    for (const { reason } of ends) expect(reason?.code ?? 'none').toMatch(/ECONNRESET|EPIPE|none/)
  }
})

test.concurrent.each([
  ['its handshake', 0],
  ['the wait for an object', 'waiting']
])('a connection that falls silent in %s is left behind', async (_when, moment) => {
  const box = await sandbox()
  const proxy = await tcpProxy((client) => moment === 0 && client === proxy.clients[0] && client.freeze())
  const running = box.start(pending('gate'), { kubeconfig: proxy.kubeconfig })
  await running.says('waiting')
  proxy.clients[0].freeze()
  await box.settle('gate', 'good')
  mustBe('deployed', await running.ended)
  expect(proxy.clients.length).toBeGreaterThan(1)
})

test.concurrent('the cluster is not dialled on bad inputs, nor past a proxy', async () => {
  const [box, cluster, proxy] = [await sandbox(), await tcpProxy(), createServer()]
  proxy.on('connect', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'))
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening')
  const behindProxy = { server: cluster.address, 'proxy-url': `http://127.0.0.1:${proxy.address().port}` }
  const mistyped = await box.fail(configMap('a'), { kubeconfig: cluster.kubeconfig, contxt: 'staging' })
  const refused = await box.fail(configMap('a'), { kubeconfig: kubeconfig({ cluster: behindProxy }) })
  expect(mistyped.log).toContain('There is no input contxt')
  expect(refused.log).toContain('proxy answered 403')
  expect(cluster.clients).toHaveLength(0)
})

test.concurrent.each(['reset', 'goaway'])('after a %s, the run goes on in HTTP/1.1', async (fault) => {
  const box = await sandbox()
  const proxy = await faultProxy(() => (proxy.requests.length === 100 ? fault : undefined))
  await box.deploy(many, { kubeconfig: proxy.kubeconfig() })
  await isWhole(box)
  expect([versionsOf(proxy.requests.slice(0, 100)), versionsOf(proxy.writes())]).toEqual([['2.0'], ['1.1']])
})

test.concurrent.each(['cut-off', 'cancel'])('half a refusal (%s) is asked for again, and not shown', async (fault) => {
  const box = await sandbox()
  const faults = [fault]
  const proxy = await faultProxy(({ url }) => (url.includes('dryRun=') ? faults.shift() : undefined))
  const { log } = await box.fail(configMap('a', { 'no spaces': '1' }), { kubeconfig: proxy.kubeconfig() })
  expect(log).toContain('a valid config key must consist of')
  expect(proxy.requests.filter(({ url }) => url.includes('dryRun='))).toHaveLength(2)
})

test.concurrent.each([
  [4, ['1.1', '2.0']],
  [0, ['1.1']]
])('a gateway that allows %i streams gets the rest in HTTP/1.1', async (mostStreams, versions) => {
  const [box, proxy] = [await sandbox(), await faultProxy(undefined, { mostStreams })]
  await box.deploy(many, { kubeconfig: proxy.kubeconfig() })
  await isWhole(box)
  expect(versionsOf(proxy.requests)).toEqual(versions)
  expect(proxy.connections).toBeLessThan(50)
})

test.concurrent('a renewed client certificate is used from then on', async () => {
  const box = await sandbox()
  const authority = ['-CA', join(clusterFolder, 'tls.crt'), '-CAkey', join(clusterFolder, 'tls.key')]
  const credential = async (subject, expirationTimestamp) => {
    const files = ['-keyout', 'key', '-out', 'crt']
    const args = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', subject, ...files, ...authority]
    await mustRun('openssl', args, { cwd: box.cwd })
    const [clientCertificateData, clientKeyData] = ['crt', 'key'].map((file) =>
      readFileSync(join(box.cwd, file), 'utf8')
    )
    return JSON.stringify({ status: { clientCertificateData, clientKeyData, expirationTimestamp } })
  }
  box.write({
    first: await credential('/CN=first/O=system:masters', '2000-01-01T00:00:00Z'),
    second: await credential('/CN=second'),
    plugin: '#!/bin/sh\ncat first && cp second first\n'
  })
  const user = { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: './plugin' } }
  const { log } = await box.fail(pending('gate'), { kubeconfig: kubeconfig({ user }), timeout: '30s' })
  expect(log).toContain('User "second" cannot')
})
