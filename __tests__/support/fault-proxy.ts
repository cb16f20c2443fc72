import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import https from 'node:https'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { admin, clusterFolder, kubeconfig } from './cluster.ts'

const tls = {
  key: readFileSync(join(clusterFolder, 'tls.key')),
  cert: readFileSync(join(clusterFolder, 'tls.crt'))
}

const status = (code) =>
  JSON.stringify({
    kind: 'Status',
    apiVersion: 'v1',
    metadata: {},
    status: 'Failure',
    code,
    message: `injected ${code}`
  })

/**
 * Stands before the real API server, records every request, and does to it what `decide` says:
 * `reset`, `stall`, `lose-answer` (the server does get it), `expire-watch`, `end-watch` (at once, and cleanly),
 * `throttle` (429 with no Retry-After), a status code, or nothing.
 * The answer is held back until the request's `onAnswer` has ended, where `decide` has given it one.
 */
export async function faultProxy(decide = () => undefined) {
  const agent = new https.Agent({ keepAlive: true, ca: tls.cert })
  const proxy = { decide, requests: [], connections: 0 }
  const server = https.createServer(tls, async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => undefined)
    if (!body) return
    const { method, url, headers } = incoming
    const request = {
      method,
      url,
      headers,
      body: body.toString(),
      answerBytes: 0,
      isWatch: url.includes('watch=true'),
      isWrite: method !== 'GET' && !url.includes('dryRun=')
    }
    proxy.requests.push(request)
    const fault = await proxy.decide(request)
    if (fault === 'stall') return
    if (fault === 'reset') return incoming.socket.destroy()
    if (fault === 'expire-watch') return outgoing.end(`{"type":"ERROR","object":${status(410)}}\n`)
    if (fault === 'end-watch') return outgoing.end()
    if (fault === 'throttle') return outgoing.writeHead(429, { 'content-type': 'application/json' }).end(status(429))
    if (typeof fault === 'number')
      return outgoing
        .writeHead(fault, { 'content-type': 'application/json', ...(fault === 429 && { 'retry-after': '1' }) })
        .end(status(fault))

    const upstream = https.request(admin.cluster.server + url, { method, headers, agent }, async (answer) => {
      answer.on('error', () => outgoing.destroy())
      if (fault === 'lose-answer') {
        request.onLost?.()
        return incoming.socket.destroy()
      }
      await request.onAnswer?.()
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders()
      answer.on('data', ({ length }) => (request.answerBytes += length)).pipe(outgoing)
    })
    upstream.on('error', () => outgoing.destroy()).end(body)
    outgoing.on('close', () => outgoing.writableFinished || upstream.destroy())
  })
  server.keepAliveTimeout = 60_000
  server
    .on('secureConnection', () => proxy.connections++)
    .listen(0, '127.0.0.1')
    .unref()
  await once(server, 'listening')
  const address = `https://127.0.0.1:${server.address().port}`
  return Object.assign(proxy, {
    address,
    kubeconfig: (options = {}) => kubeconfig({ ...options, cluster: { server: address } }),
    writes: () => proxy.requests.filter(({ isWrite }) => isWrite),
    /** Sends a recorded request to the server after all, as a gateway that had held it would. Gives the status. */
    async deliver({ method, url, headers, body }) {
      const upstream = https.request(admin.cluster.server + url, { method, headers, agent }).end(body)
      const [answer] = await once(upstream, 'response')
      return answer.resume().statusCode
    },
    dropConnections: () => server.closeAllConnections(),
    close() {
      server.close().closeAllConnections()
      agent.destroy()
    }
  })
}

/** Kills a run once the server has answered the first write that `isLast` picks. No later write gets through. */
export function killAfter(proxy, running, isLast) {
  let hasCome = false
  proxy.decide = (request) => {
    if (!request.isWrite) return undefined
    if (hasCome) return 'stall'
    hasCome = isLast(request)
    if (!hasCome) return undefined
    request.onLost = () => running.child.kill('SIGKILL')
    return 'lose-answer'
  }
}
