import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, rmSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import net from 'node:net'
import { delimiter, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { lookUpDigests } from '../../src/registry/look-up-digests.ts'
import { eventually, mustRun, scratchFolder, writeFiles } from '../support/processes.ts'
import { routingProxy, selfSigned } from '../support/servers.ts'

const hashed = (body) => `sha256:${createHash('sha256').update(body).digest('hex')}`
const plain = JSON.stringify({ schemaVersion: 2, layers: [] })
const digest = hashed(plain)
const index = JSON.stringify({ schemaVersion: 2, manifests: [{ digest }] })

const tls = selfSigned(['r.test', 'token.test', 'other.test', 'registry-1.docker.io', 'localhost'])

/** For the tests that must see it pass. What they expect to be answered has a loaded machine's time for it. */
const shortWait = 4000

const cleanUps = []
afterAll(() => cleanUps.forEach((cleanUp) => cleanUp()))

async function listen(server) {
  const sockets = []
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  cleanUps.push(() => (server.close(), sockets.forEach((socket) => socket.destroy())))
  return server.address().port
}

// A handler turns a request into [status, headers, body], or into nothing to stay silent.

const serving = (body = plain) => {
  const type = `application/vnd.oci.image.${body === index ? 'index' : 'manifest'}.v1+json`
  return () => [200, { 'content-type': type, 'docker-content-digest': hashed(body) }, body]
}
const basic = (pair) => `Basic ${btoa(pair)}`
const behind = (challenge, expected, body) => (request) =>
  request.authorization === expected ? serving(body)() : [401, { 'www-authenticate': challenge }]
const withPassword = behind('Basic realm="r"', basic('robot:right'))
const withToken = (realm = 'https://token.test/t', body = plain) =>
  behind(`Bearer realm="${realm}",service="r"`, 'Bearer granted', body)
const granted = [200, {}, '{"token":"granted"}']
const grantingTo = (expected) => (request) => (request.authorization === expected ? granted : [401])
const redirectingTo = (origin) => (request) => [307, { location: origin + request.url }]

const auths = (host, pair) => ({ auths: { [host]: { auth: btoa(pair) } } })
const pullSecret = (name, host, pair) => ({
  metadata: { name },
  type: 'kubernetes.io/dockerconfigjson',
  data: { '.dockerconfigjson': btoa(JSON.stringify(auths(host, pair))) }
})
const helper = (script) => ({ 'bin/docker-credential-test': `#!/bin/sh\n${script}\n` })

/** A runner whose proxy leads to these hosts alone, all on one loopback server with a private authority. */
async function runnerWith(hosts, { config, files = {}, isTrusted = true } = {}) {
  const [requests, hidden, debugLines] = [[], [], []]
  const handle = async (incoming, response) => {
    const { method, url, headers, socket } = incoming
    const request = { ...headers, method, url, socket, form: await text(incoming) }
    requests.push(request)
    const [status, answerHeaders, body] = hosts[headers.host.split(':')[0]](request) ?? []
    if (status) response.writeHead(status, answerHeaders).end(body)
  }
  const [port, plainPort] = await Promise.all([https.createServer(tls, handle), http.createServer(handle)].map(listen))
  const proxy = await routingProxy((target) => target.replace(/:443$/, '') in hosts && { port, host: '127.0.0.1' })
  const home = scratchFolder()
  cleanUps.push(() => (proxy.server.close(), rmSync(home, { recursive: true })))
  const trusted = isTrusted ? ['r.test', 'other.test', 'docker.io', `localhost:${port}`] : []
  writeFiles(home, {
    ...Object.fromEntries(trusted.map((host) => [`.docker/certs.d/${host}/ca.crt`, tls.cert])),
    ...(config && { '.docker/config.json': JSON.stringify(config) }),
    ...files
  })
  const env = { HOME: home, HTTPS_PROXY: proxy.address, PATH: join(home, 'bin') + delimiter + process.env.PATH }
  const askAll = (images, { pullSecrets = [], ...more } = {}) =>
    lookUpDigests(
      images.map((image) => ({ image, pullSecrets })),
      {
        env,
        signal: new AbortController().signal,
        waitMs: 60_000,
        hideSecret: (value) => hidden.push(value),
        debug: (line) => debugLines.push(line),
        ...more
      }
    )
  const ask = async (more, image = 'r.test/web:1') => (await askAll([image], more))[0]
  const sentTo = (host) => requests.filter((request) => request.host === host).map((request) => request.authorization)
  const lines = () => requests.map(({ method, host, url }) => `${method} ${host}${url}`)
  return { ask, askAll, env, home, port, plainPort, proxy, requests, lines, sentTo, hidden, debugLines }
}

const unknown = (words) => ({ whyUnknown: expect.stringMatching(words) })

describe('asking', () => {
  test('a tag costs one HEAD however often it is asked, and a plain manifest has no members', async () => {
    const runner = await runnerWith({ 'r.test': serving() })
    const answers = await runner.askAll(['r.test/web', 'r.test/w b', 'r.test/web:latest'])
    expect(answers).toMatchObject([{ digest }, unknown('"r.test/w b" is not a repository'), { digest }])
    expect(await answers[0].members()).toEqual([])
    expect(runner.lines()).toEqual(['HEAD r.test/v2/web/manifests/latest'])
    expect(runner.requests[0].accept.split(', ')).toHaveLength(4)
  })

  test('the members of an index are fetched by its digest, once, when they are wanted', async () => {
    const hosts = { 'r.test': withToken(undefined, index), 'token.test': grantingTo(basic('robot:right')) }
    const runner = await runnerWith(hosts, { config: auths('r.test', 'robot:right') })
    const answer = await runner.ask()
    const fetches = () => runner.lines().filter((line) => line.startsWith('GET r.test'))
    expect([answer.digest, fetches()]).toEqual([hashed(index), []])
    expect(await answer.members()).toEqual([digest])
    expect(new Set(fetches())).toEqual(new Set([`GET r.test/v2/web/manifests/${hashed(index)}`]))
    runner.requests.length = 0
    expect([await answer.members(), runner.lines()]).toEqual([[digest], []])
  })

  test('members are empty after a failure, other content or a cancel', async () => {
    const hosts = { 'r.test': serving(index) }
    const cancel = new AbortController()
    const answers = await (
      await runnerWith(hosts)
    ).askAll(['r.test/a', 'r.test/b', 'r.test/c'], { signal: cancel.signal })
    hosts['r.test'] = () => [400]
    expect(await answers[0].members()).toEqual([])
    hosts['r.test'] = () => [200, {}, `${index} `]
    expect(await answers[1].members()).toEqual([])
    hosts['r.test'] = () => cancel.abort()
    expect(await answers[2].members()).toEqual([])
  })

  test.each([
    ['has no HEAD', [405]],
    ['does not know HEAD', [501]],
    ['names no digest', [200]],
    ['names a malformed digest', [200, { 'docker-content-digest': 'sha256:abc' }]]
  ])('the manifest is hashed where the registry %s', async (_, head) => {
    const runner = await runnerWith({ 'r.test': ({ method }) => (method === 'HEAD' ? head : [200, {}, index]) })
    const answer = await runner.ask()
    expect([answer.digest, await answer.members(), runner.requests.length]).toEqual([hashed(index), [digest], 2])
  })

  test.each([
    ['a missing tag', [404], { ...unknown('^r.test has no web:1; check'), isMissing: true }],
    ['a rate limit', [429], unknown('^r.test has reached its rate limit')],
    ['a lasting error', [503], unknown('^r.test answered 503; try again')],
    ['an odd status', [418], unknown('^r.test answered 418')],
    ['a web page', [200, {}, '<html>'], unknown('^r.test answered with what is no manifest')],
    ['a huge answer', [200, {}, Buffer.alloc(5 << 20)], unknown('^r.test answered with over 4 MiB')],
    ['a circle of redirects', [302, { location: '/v2/' }], unknown('^r.test redirects')],
    ['an unknown scheme', [401, { 'www-authenticate': 'Negotiate' }], unknown('without a login')]
  ])('%s is named', async (_, answer, expected) => {
    expect(await (await runnerWith({ 'r.test': () => answer })).ask()).toEqual(expected)
  })

  test('a 5xx and a reset are tried again', async () => {
    const turns = [() => [502], ({ socket }) => void socket.destroy(), serving()]
    expect(await (await runnerWith({ 'r.test': (request) => turns.shift()(request) })).ask()).toMatchObject({ digest })
  })
})

describe('logins', () => {
  test("Docker Hub's short names get an anonymous token", async () => {
    const runner = await runnerWith({
      'registry-1.docker.io': withToken(),
      'token.test': () => [200, {}, '{"access_token":"granted"}']
    })
    expect(await runner.ask({}, 'nginx')).toMatchObject({ digest })
    expect(runner.lines()).toEqual([
      'HEAD registry-1.docker.io/v2/library/nginx/manifests/latest',
      'GET token.test/t?service=r&scope=repository%3Alibrary%2Fnginx%3Apull',
      'HEAD registry-1.docker.io/v2/library/nginx/manifests/latest'
    ])
  })

  test('pull secrets are tried, then the Docker login, then none: each once, and each hidden', async () => {
    const runner = await runnerWith(
      { 'r.test': withToken(), 'token.test': grantingTo(undefined) },
      { config: auths('r.test', 'u:docker') }
    )
    const pullSecrets = [
      pullSecret('a', 'r.test', 'u:pod'),
      pullSecret('b', '*.test', 'u:pod'),
      pullSecret('c', 'other.test', 'u:x')
    ]
    expect(await runner.ask({ pullSecrets })).toMatchObject({ digest })
    expect(runner.sentTo('token.test')).toEqual([basic('u:pod'), basic('u:docker'), undefined])
    const secrets = ['pod', 'docker', 'granted']
    const forms = [...secrets, ...[...secrets, 'u:pod', 'u:docker'].map((one) => btoa(one))]
    expect(new Set(runner.hidden)).toEqual(new Set(forms))
    expect(forms.filter((form) => runner.debugLines.join().includes(form))).toEqual([])
  })

  test('a refusal names where each login came from', async () => {
    const runner = await runnerWith(
      { 'r.test': withPassword },
      { files: { '.docker/config.json': '{"auths": hunter2' } }
    )
    const { whyUnknown } = await runner.ask({ pullSecrets: [pullSecret('old', 'r.test', 'robot:wrong')] })
    expect(whyUnknown).toMatch(
      /^r.test refused the login from Secret\/old for web \(.*config.json is not a JSON object\); /
    )
    expect(whyUnknown).not.toMatch(/wrong|hunter2/)
  })

  test.each(['utf8', 'utf16le'])('DOCKER_CONFIG is read, saved as %s with a byte order mark', async (encoding) => {
    const files = {
      'own/config.json': Buffer.from(`\ufeff${JSON.stringify(auths('r.test', 'robot:right'))}`, encoding)
    }
    const runner = await runnerWith(
      { 'r.test': withPassword },
      { files: { ...files, 'own/certs.d/r.test/a.crt': tls.cert } }
    )
    expect(await runner.ask({ env: { ...runner.env, DOCKER_CONFIG: join(runner.home, 'own') } })).toMatchObject({
      digest
    })
  })

  test('an identity token is exchanged by a form, and a registry token is sent as it is', async () => {
    const config = {
      auths: { 'r.test': { auth: btoa('0000:'), identitytoken: 'refresh' }, 'other.test': { registrytoken: 'granted' } }
    }
    const runner = await runnerWith(
      { 'r.test': withToken(), 'other.test': withToken(), 'token.test': () => granted },
      { config }
    )
    expect(await runner.askAll(['r.test/web', 'other.test/web'])).toMatchObject([{ digest }, { digest }])
    const forms = runner.requests
      .filter(({ host }) => host === 'token.test')
      .map(({ form }) => new URLSearchParams(form))
    expect(forms.map((form) => Object.fromEntries(form))).toEqual([
      {
        grant_type: 'refresh_token',
        refresh_token: 'refresh',
        client_id: 'kube-release',
        service: 'r',
        scope: 'repository:web:pull'
      }
    ])
  })

  test('a registry that hides a private image behind a 404 is asked how to log in', async () => {
    const hiding = (request) => (request.url === '/v2/' || request.authorization ? withPassword(request) : [404])
    const runner = await runnerWith({ 'r.test': hiding }, { config: auths('r.test', 'robot:right') })
    expect(await runner.ask()).toMatchObject({ digest })
  })

  test("a helper runs once for a host, and is asked by Docker's name for it", async () => {
    const files = helper(`echo "$1 $(cat)" >>"$HOME/asked"; echo '{"Username":"robot","Secret":"right"}'`)
    const hosts = { 'r.test': withPassword, 'registry-1.docker.io': withPassword, 'other.test': serving() }
    const runner = await runnerWith(hosts, { config: { credsStore: 'test' }, files })
    const answers = await runner.askAll(['r.test/a', 'r.test/b', 'nginx', 'other.test/open'])
    expect(answers.map((answer) => answer.digest)).toEqual(Array(4).fill(digest))
    const asked = readFileSync(join(runner.home, 'asked'), 'utf8').trim().split('\n')
    expect(asked.sort()).toEqual(['get https://index.docker.io/v1/', 'get r.test'])
    expect(runner.hidden).toContain('right')
  })

  test.each([
    ['is not on the PATH', {}],
    ['failed', helper('echo hunter2; echo hunter2 >&2; exit 1')]
  ])('a helper that %s is named, and costs a public image nothing', async (trouble, files) => {
    const hosts = { 'r.test': withPassword, 'other.test': withToken(), 'token.test': () => granted }
    const runner = await runnerWith(hosts, { config: { credsStore: 'test' }, files })
    const answers = await runner.askAll(['r.test/web', 'other.test/web'])
    expect(answers).toMatchObject([unknown(`\\(docker-credential-test ${trouble}\\)`), { digest }])
  })
})

describe('where a login goes', () => {
  const config = auths('r.test', 'robot:right')

  test('it follows a redirect within the registry, but none to another origin or back from there', async () => {
    const next = { '/v2/web/manifests/1': '/moved', '/moved': 'https://other.test/away' }
    const registry = ({ url, authorization }) => {
      if (url === '/away') return serving()()
      return authorization ? [307, { location: next[url] }] : withPassword({})
    }
    const runner = await runnerWith({ 'r.test': registry, 'other.test': redirectingTo('https://r.test') }, { config })
    expect(await runner.ask()).toMatchObject({ digest })
    expect(runner.sentTo('r.test')).toEqual([undefined, basic('robot:right'), basic('robot:right'), undefined])
    expect(runner.sentTo('other.test')).toEqual([undefined])
  })

  test('the challenge of a host that a redirect leads to is answered as a stranger', async () => {
    const hosts = {
      'r.test': redirectingTo('https://other.test'),
      'other.test': withToken(),
      'token.test': () => granted
    }
    const runner = await runnerWith(hosts, { config })
    expect(await runner.ask()).toMatchObject({ digest })
    expect(runner.requests.flatMap(({ authorization }) => authorization ?? [])).toEqual(['Bearer granted'])
  })

  test.each([
    ['password', config, [undefined]],
    ['identity token', { auths: { 'r.test': { identitytoken: 'refresh' } } }, []]
  ])("a token server's redirect does not take the %s along", async (_, config, expected) => {
    const hosts = {
      'r.test': withToken(),
      'token.test': redirectingTo('https://other.test'),
      'other.test': () => granted
    }
    const runner = await runnerWith(hosts, { config })
    await runner.ask()
    expect(runner.sentTo('other.test')).toEqual(expected)
  })

  test.each([
    ['token server', withToken],
    ['redirect', redirectingTo]
  ])('a %s without TLS is not asked', async (_, pointingTo) => {
    const hosts = { localhost: () => granted }
    const runner = await runnerWith(hosts, { config })
    const plainAddress = `http://localhost:${runner.plainPort}`
    for (const origin of ['http://token.test', plainAddress]) {
      hosts['r.test'] = pointingTo(origin)
      const answer = await runner.ask({ env: { ...runner.env, HTTP_PROXY: runner.proxy.address } })
      expect(answer).toEqual(unknown(`^r.test points to ${origin}, which is not https`))
    }
    expect(new Set([...runner.proxy.tunnels, ...runner.requests.map(({ host }) => host)])).toEqual(
      new Set(['r.test:443', 'r.test'])
    )
  })
})

/** In a process of its own, which must then end by itself. */
async function askInProcess(images, env, waitMs) {
  const script = `
    import { lookUpDigests } from './src/registry/look-up-digests.ts'
    const questions = ${JSON.stringify(images)}.map((image) => ({ image, pullSecrets: [] }))
    const access = { env: process.env, signal: new AbortController().signal, waitMs: ${waitMs}, hideSecret() {}, debug() {} }
    console.log(JSON.stringify(await lookUpDigests(questions, access)))`
  return JSON.parse(await mustRun(process.execPath, ['--input-type=module', '-e', script], { env }))
}

describe('the way there', () => {
  test('a registry on loopback is not proxied, and may speak TLS or not', async () => {
    const runner = await runnerWith({ localhost: withPassword })
    const hosts = [runner.port, runner.plainPort].map((port) => `localhost:${port}`)
    const pullSecrets = hosts.map((host) => pullSecret('pull', host, 'robot:right'))
    const images = hosts.flatMap((host) => [`${host}/a`, `${host}/b`])
    expect(await runner.askAll(images, { pullSecrets })).toMatchObject(Array(4).fill({ digest }))
    expect(runner.proxy.tunnels).toEqual([])
  })

  test('any other registry must speak TLS', async () => {
    const runner = await runnerWith({ 'r.test': serving() })
    const proxy = await routingProxy(() => ({ port: runner.plainPort, host: '127.0.0.1' }))
    cleanUps.push(() => proxy.server.close())
    const env = { ...runner.env, HTTPS_PROXY: proxy.address, HTTP_PROXY: proxy.address }
    expect([await runner.ask({ env }), runner.requests]).toEqual([unknown('^r.test does not speak TLS'), []])
  })

  test("a private authority counts in NODE_EXTRA_CA_CERTS, but not in another host's folder", async () => {
    const files = { '.docker/certs.d/other.test/ca.crt': tls.cert }
    const runner = await runnerWith({ 'r.test': serving() }, { isTrusted: false, files })
    expect(await runner.ask()).toEqual(unknown('^r.test has a certificate that is not trusted.*NODE_EXTRA_CA_CERTS'))
    const env = { ...runner.env, NODE_EXTRA_CA_CERTS: join(runner.home, Object.keys(files)[0]) }
    expect(await askInProcess(['r.test/web'], env, 600_000)).toEqual([{ digest }])
  })

  test("a proxy's refusal is not taken for the registry's", async () => {
    const runner = await runnerWith({ 'r.test': withToken() })
    expect(await runner.askAll(['other.test/web', 'r.test/web'])).toEqual([
      unknown('^other.test cannot be reached: the proxy answered 403'),
      unknown('^token.test, to which r.test points, cannot be reached: the proxy answered 403')
    ])
  })
})

describe('silence', () => {
  /** It ends with the test's folder. The subshell outlives a kill, and holds the pipes. */
  const hanging = { config: { credsStore: 'test' }, files: helper('(while [ -d "$HOME" ]; do sleep 0.2; done) & wait') }

  test('a silent registry with many images holds up no other', async () => {
    const runner = await runnerWith({ 'r.test': () => undefined, 'other.test': serving() })
    const silent = Array.from({ length: 40 }, (_, number) => `r.test/web:${number}`)
    const answers = await runner.askAll([...silent, 'other.test/web'], { waitMs: shortWait })
    expect(answers).toMatchObject([...silent.map(() => unknown('^r.test did not answer within 4s')), { digest }])
    expect(runner.sentTo('r.test').length).toBeLessThanOrEqual(16)
  })

  test.concurrent('a helper that hangs is named, and leaves time for a public image', async () => {
    const runner = await runnerWith(
      { 'r.test': withPassword, 'other.test': withToken(), 'token.test': () => granted },
      hanging
    )
    const answers = await askInProcess(['r.test/web', 'other.test/web'], runner.env, 2 * shortWait)
    expect(answers).toEqual([unknown('docker-credential-test did not end within 8s'), { digest }])
  })

  test.concurrent('a silent proxy, handshake or body does not keep the process alive', async () => {
    const mute = await listen(net.createServer())
    const stalling = await listen(http.createServer((_, response) => response.writeHead(200).flushHeaders()))
    const images = ['r.test/web', `127.0.0.1:${mute}/web`, `127.0.0.1:${stalling}/web`]
    const ask = (scheme) => askInProcess(images, { HTTPS_PROXY: `${scheme}://127.0.0.1:${mute}` }, 1000)
    const answers = await Promise.all(['http', 'https', 'socks5'].map(ask))
    expect(answers.flat()).toEqual(Array(9).fill(unknown('did not answer within 1s')))
  })

  test('a cancel rejects with its reason, and closes the sockets', async () => {
    const cancel = new AbortController()
    const runner = await runnerWith({ 'r.test': () => cancel.abort(new Error('Cancelled.')) })
    await expect(runner.ask({ signal: cancel.signal })).rejects.toThrow('Cancelled.')
    await eventually(() => runner.requests[0].socket.destroyed)
  })
})
