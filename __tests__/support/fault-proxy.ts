import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import http2 from 'node:http2'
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

const without = (headers, pattern) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !pattern.test(name)))

/** What a gateway does when it loses the server: it resets the HTTP/2 stream, or the HTTP/1.1 connection. */
const reset = (incoming) => (incoming.stream ?? incoming.socket).destroy(incoming.stream && new Error('reset'))

/** Fewer where the answer ends first. The rest is left unread. */
const firstBytes = (answer, count) =>
  new Promise((resolve) => {
    let read = Buffer.alloc(0)
    const done = () => resolve(read.subarray(0, count))
    answer.on('end', done).on('data', (chunk) => (read = Buffer.concat([read, chunk])).length >= count && done())
  })

/**
 * Stands before the real API server, records every request, and does to it what `decide` says:
 * `reset`, `stall`, `lose-answer` (the server does get it), `expire-watch`, `end-watch` (at once, and cleanly),
 * `throttle` (429 with no Retry-After), a status code, or nothing. In HTTP/2 also `goaway` (it is still answered), and
 * `cut-off` and `cancel`, which end the stream after half the answer: the first with no error code.
 * `break-stream` and `end-stream` pass on the request's `cutAt` bytes of the answer, and then reset it or end it cleanly.
 * The answer is held back until the request's `onAnswer` has ended, where `decide` has given it one.
 * Like the server, it speaks both versions of HTTP, unless `mostStreams` is 0.
 */
export async function faultProxy(decide = () => undefined, { mostStreams = 100 } = {}) {
  const agent = new https.Agent({ keepAlive: true, ca: tls.cert })
  const proxy = { decide, requests: [], connections: 0 }
  const sockets = new Set()
  const handle = async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => undefined)
    if (!body) return
    const { method, url, httpVersion } = incoming
    const headers = without(incoming.headers, /^:/)
    const request = {
      method,
      url,
      headers,
      httpVersion,
      body: body.toString(),
      answerBytes: 0,
      isWatch: url.includes('watch=true'),
      isWrite: method !== 'GET' && !url.includes('dryRun=')
    }
    proxy.requests.push(request)
    const fault = await proxy.decide(request)
    if (fault === 'stall') return
    if (fault === 'goaway') incoming.stream.session.close()
    if (fault === 'reset') return reset(incoming)
    if (fault === 'expire-watch') return outgoing.end(`{"type":"ERROR","object":${status(410)}}\n`)
    if (fault === 'end-watch') return outgoing.end()
    if (fault === 'throttle') return outgoing.writeHead(429, { 'content-type': 'application/json' }).end(status(429))
    if (typeof fault === 'number')
      return outgoing
        .writeHead(fault, { 'content-type': 'application/json', ...(fault === 429 && { 'retry-after': '1' }) })
        .end(status(fault))

    const upstream = https.request(admin.cluster.server + url, { method, headers, agent }, async (answer) => {
      answer.on('error', () => reset(incoming))
      if (fault === 'lose-answer') {
        request.onLost?.()
        // Unread, it would keep its connection, and so the test's process, alive.
        answer.resume()
        return reset(incoming)
      }
      await request.onAnswer?.()
      outgoing
        .writeHead(answer.statusCode, without(answer.headers, /^(connection|keep-alive|transfer-encoding)$/))
        .flushHeaders()
      if (fault === 'cut-off' || fault === 'cancel') {
        const half = (await buffer(answer)).subarray(0, 20)
        const code = http2.constants[fault === 'cancel' ? 'NGHTTP2_CANCEL' : 'NGHTTP2_NO_ERROR']
        return outgoing.write(half, () => incoming.stream.close(code))
      }
      if (fault === 'break-stream' || fault === 'end-stream') {
        const start = await firstBytes(answer, request.cutAt)
        return fault === 'end-stream' ? outgoing.end(start) : outgoing.write(start, () => reset(incoming))
      }
      answer.on('data', ({ length }) => (request.answerBytes += length)).pipe(outgoing)
    })
    upstream.on('error', () => reset(incoming)).end(body)
    outgoing.on('close', () => upstream.res?.complete || upstream.destroy())
  }
  const settings = { maxConcurrentStreams: mostStreams }
  const server = mostStreams
    ? http2.createSecureServer({ ...tls, allowHTTP1: true, settings, maxSessionMemory: 512 }, handle)
    : https.createServer(tls, handle)
  const dropConnections = () => sockets.forEach((socket) => socket.destroy())
  server.on('upgrade', async ({ method, url, rawHeaders, headers }, client) => {
    const request = { method, url, headers, isUpgrade: true }
    proxy.requests.push(request)
    if (await proxy.decide(request)) return client.destroy()
    const upstream = https
      .request(admin.cluster.server + url, { headers: rawHeaders, ca: tls.cert, agent: false })
      .end()
    const headOf = ({ statusCode, headers }) =>
      [
        `HTTP/1.1 ${statusCode} passed on`,
        ...Object.entries(without(headers, /^transfer-encoding$/)).map((pair) => pair.join(': ')),
        '',
        ''
      ].join('\r\n')
    upstream.on('upgrade', (answer, socket, head) => {
      client.write(Buffer.concat([Buffer.from(headOf(answer)), head]))
      client.pipe(socket.on('error', () => client.destroy())).pipe(client)
    })
    upstream.on('response', (answer) => client.write(headOf(answer), () => answer.pipe(client)))
    upstream.on('error', () => client.destroy())
    client.on('error', () => upstream.destroy())
  })
  server.keepAliveTimeout = 60_000
  server
    .on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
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
    dropConnections,
    close() {
      server.close()
      dropConnections()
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
