import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import https from 'node:https'
import { connect } from 'node:net'
import { join } from 'node:path'
import { connect as connectTls, createServer } from 'node:tls'
import { admin, clusterFolder, kubeconfig, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, deployment, idle } from '../../support/objects.ts'
import { eventually, mustRun } from '../../support/processes.ts'
import { serve, tunnelTo } from '../../support/servers.ts'

const apiPort = Number(new URL(admin.cluster.server).port)
const authority = join(clusterFolder, 'tls.crt')
const clusterTls = { cert: readFileSync(authority), key: readFileSync(join(clusterFolder, 'tls.key')) }

const status = (box, outcome, cluster, env) =>
  box.expect(outcome, null, { command: 'status', kubeconfig: kubeconfig({ cluster }) }, { env })

async function listening(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `https://127.0.0.1:${server.address().port}`
}

/** Ends TLS with the given certificate, and passes the bytes on. */
const tlsBefore = (tls, open) =>
  listening(
    createServer(tls, (client) => {
      const upstream = open()
      client.pipe(upstream).pipe(client)
      client.on('error', () => upstream.destroy())
      upstream.on('error', () => client.destroy())
    })
  )

/** A certificate for the loopback address, which signs itself unless it has an issuer. */
async function certificate({ cwd }, name, issuer) {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`]
  const subject = ['-subj', `/CN=${name}`, '-addext', 'subjectAltName=IP:127.0.0.1']
  const signer = issuer ? ['-CA', `${issuer}.crt`, '-CAkey', `${issuer}.key`] : []
  await mustRun('openssl', ['req', '-x509', ...key, ...subject, ...signer, '-out', `${name}.crt`], { cwd })
  return { cert: readFileSync(join(cwd, `${name}.crt`), 'utf8'), key: readFileSync(join(cwd, `${name}.key`)) }
}

test.concurrent('an intermediate is trusted as the authority, and one that did not sign is not', async () => {
  const box = await sandbox()
  await certificate(box, 'root')
  const [intermediate, sibling] = [await certificate(box, 'middle', 'root'), await certificate(box, 'other', 'root')]
  const server = await tlsBefore(await certificate(box, 'leaf', 'middle'), () =>
    connectTls({ host: '127.0.0.1', port: apiPort, ca: clusterTls.cert })
  )
  await status(box, 'not-found', { server, 'certificate-authority-data': btoa(intermediate.cert) })
  const { log } = await status(box, 'failed', { server, 'certificate-authority-data': btoa(sibling.cert) })
  expect(log).toContain("Check the kubeconfig's certificates")
})

test.concurrent("the system's store is trusted for downloads, and for a cluster that names no authority", async () => {
  const box = await sandbox()
  const env = { SSL_CERT_FILE: authority }
  const files = await listening(
    https.createServer(clusterTls, (_, answer) => answer.end(JSON.stringify(configMap('a'))))
  )
  const withoutAuthority = kubeconfig({ cluster: { 'certificate-authority-data': '' } })
  await box.deploy(null, { manifests: `${files}/a.yaml`, kubeconfig: withoutAuthority }, { env })
  expect((await box.fail(null, { manifests: `${files}/a.yaml` })).log).toMatch(/Cannot download .*certificate/)
  const stranger = btoa((await certificate(box, 'stranger')).cert)
  await status(box, 'failed', { 'certificate-authority-data': stranger }, env)
})

test.concurrent("an https proxy is trusted by the cluster's authority or the system's, and not otherwise", async () => {
  const [box, proxy] = [await sandbox(), await tunnelTo(apiPort)]
  const open = () => connect(Number(new URL(proxy.address).port), '127.0.0.1')
  const company = { 'proxy-url': await tlsBefore(await certificate(box, 'company'), open) }
  expect((await status(box, 'failed', company)).log).toContain('certificate')
  expect(proxy.tunnels).toEqual([])
  await status(box, 'not-found', company, { SSL_CERT_FILE: join(box.cwd, 'company.crt') })
  await status(box, 'not-found', { 'proxy-url': await tlsBefore(clusterTls, open) })
  expect(proxy.tunnels).toEqual([`127.0.0.1:${apiPort}`, `127.0.0.1:${apiPort}`])
})

test.concurrent("a refusal by a proxy or a gateway is named as theirs, and a proxy's fault is retried", async () => {
  const box = await sandbox()
  const answers = [502, 403, 407, 403]
  const { server, address } = await serve()
  server.on('connect', (_, client) => client.on('error', () => {}).end(`HTTP/1.1 ${answers.shift()} No\r\n\r\n`))
  const refusal = async () => (await status(box, 'failed', { 'proxy-url': address })).log
  expect(await refusal()).toContain(`The proxy answered 403 when asked to connect to 127.0.0.1:${apiPort}`)
  expect(await refusal()).toMatch(/The proxy answered 407 .* Check the user and password/)
  const download = await box.fail(
    null,
    { manifests: 'https://files.invalid/a.yaml' },
    { env: { HTTPS_PROXY: address } }
  )
  expect(download.log).toContain('The proxy answered 403 when asked to connect to files.invalid')
  const gateway = await listening(
    https.createServer(clusterTls, (_, answer) => answer.writeHead(403).end('Use the VPN'))
  )
  expect((await status(box, 'failed', { server: gateway })).log).toContain(
    'A proxy or gateway in front of the cluster answered 403: Use the VPN'
  )
})

test.concurrent.each([429, 500, 'reset'])(
  'a watch that always gets %s backs off, resumes before it lists again, and still gives the verdict',
  async (fault) => {
    const box = await sandbox()
    const seen = []
    const proxy = await faultProxy(({ url, isWatch }) => {
      if (!url.includes('/pods?')) return undefined
      seen.push({ verb: isWatch ? 'watch' : 'list', at: performance.now() })
      return isWatch ? fault : undefined
    })
    const running = box.start(deployment('web'), { kubeconfig: proxy.kubeconfig() })
    await eventually(() => seen.length > 5)
    expect(seen.slice(0, 6).map(({ verb }) => verb)).toEqual(['list', 'watch', 'watch', 'watch', 'watch', 'list'])
    // Lower bounds, which load cannot break.
    const least = fault === 429 ? [1000, 1000, 1000, 1600] : [200, 400, 800, 1600]
    for (const [index, ms] of least.entries()) expect(seen[index + 2].at - seen[index + 1].at).toBeGreaterThan(ms - 20)
    expect(await running.ended).toMatchObject({ status: 'deployed', code: 0 })
  }
)

test.concurrent("the API server's warnings are shown once each with their object, in a plan too", async () => {
  const box = await sandbox()
  await box.kubectl('label', 'namespace', box.namespace, 'pod-security.kubernetes.io/warn=baseline')
  const exposed = (name) => idle(name, { pod: { hostNetwork: true } })
  const warned = ({ log }) =>
    [...log.matchAll(/^::warning.*?::(.*?): would violate PodSecurity "baseline/gm)].map(([, who]) => who)
  expect(warned(await box.plan(exposed('web')))).toEqual(['Deployment/web'])
  expect(warned(await box.deploy(exposed('web')))).toEqual(['Deployment/web'])
  const many = warned(await box.deploy(['web', ...'abcdefg'].map(exposed)))
  expect(many).toEqual([expect.stringMatching(/^(Deployment\/\w+,? ){3}and \d more$/)])
})
