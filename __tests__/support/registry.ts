// The cluster's two real registries, one behind a login. They speak TLS, and the node and the action know them by the
// same names. All tests share them, so put box.namespace into a repository's name.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { clusterFolder } from './cluster.ts'
import { deployment, object } from './objects.ts'
import { mustRun, scratchFolder, writeFiles } from './processes.ts'
import { routingProxy } from './servers.ts'

export const openHost = 'open.registry.test'
export const loginHost = 'login.registry.test'

/** scripts/cluster/cluster holds its hash. */
export const registryLogin = { username: 'builder', password: 'correct-horse-battery' }

const authority = join(clusterFolder, 'registries/tls.crt')

const proxy = await routingProxy((target) => {
  const host = [openHost, loginHost].find((one) => target === `${one}:443`)
  return host && { path: join(clusterFolder, `${host}.sock`) }
})
globalThis.afterAll?.(() => void proxy.server.close())

function dockerConfig({ username, password }) {
  return JSON.stringify({ auths: { [loginHost]: { auth: btoa(`${username}:${password}`) } } })
}

/** Lets a process reach both registries and nothing else. `login` is true, or a user name and a password. */
export function registryEnv({ login = false } = {}) {
  const folder = scratchFolder()
  // Node reads NODE_EXTRA_CA_CERTS only as it starts, so a look-up within a test's own process needs certs.d.
  for (const host of [openHost, loginHost]) writeFiles(folder, { [`certs.d/${host}/ca.crt`]: readFileSync(authority) })
  if (login) writeFiles(folder, { 'config.json': dockerConfig(login === true ? registryLogin : login) })
  return { HTTPS_PROXY: proxy.address, NODE_EXTRA_CA_CERTS: authority, DOCKER_CONFIG: folder }
}

export const pullSecret = (name, login = registryLogin) =>
  object('v1', 'Secret', name, {
    type: 'kubernetes.io/dockerconfigjson',
    data: { '.dockerconfigjson': btoa(dockerConfig(login)) }
  })

/** A Deployment that runs the image's own command, and pulls whenever a pod starts. */
export function pushedApp(name, image, options = {}) {
  const readinessProbe = { periodSeconds: 1, httpGet: { path: '/', port: 8080 } }
  const container = { image, imagePullPolicy: 'Always', readinessProbe, ...options.container }
  const app = deployment(name, { ...options, container })
  delete app.spec.template.spec.containers[0].command
  return app
}

const serveVersion =
  'trap exit TERM; mkdir -p /tmp/www; printf %s "$VERSION" >/tmp/www/index.html; httpd -f -p 8080 -h /tmp/www & wait'

const mediaTypeOf = (kind) => `application/vnd.oci.image.${kind}`

/** Writes an OCI image layout. Its one layer is the busybox that the node has already. */
function writeLayout(env, command, architectures) {
  const folder = scratchFolder()
  const store = (kind, content) => {
    const body = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content))
    const hash = createHash('sha256').update(body).digest('hex')
    writeFiles(folder, { [`blobs/sha256/${hash}`]: body })
    return { mediaType: mediaTypeOf(kind), digest: `sha256:${hash}`, size: body.length }
  }
  const document = (kind, fields) => ({ schemaVersion: 2, mediaType: mediaTypeOf(kind), ...fields })
  const layer = store('layer.v1.tar', readFileSync(join(clusterFolder, 'layer.tar')))
  const manifests = architectures.map((architecture) => {
    const platform = { architecture, os: 'linux' }
    const rootfs = { type: 'layers', diff_ids: [layer.digest] }
    const config = store('config.v1+json', { ...platform, config: { Env: env, Cmd: ['sh', '-c', command] }, rootfs })
    return { ...store('manifest.v1+json', document('manifest.v1+json', { config, layers: [layer] })), platform }
  })
  writeFiles(folder, {
    'oci-layout': JSON.stringify({ imageLayoutVersion: '1.0.0' }),
    'index.json': JSON.stringify(document('index.v1+json', { manifests }))
  })
  return folder
}

/**
 * Points `image` (with its tag) at a build that serves `version` at / on port 8080, and returns its digest. The same
 * repository and version give the same digest, and with `asIndex` an index whose first member is that manifest.
 */
export async function pushVersion(image, version, { asIndex = false, broken = false } = {}) {
  // A node reports one name for images with the same content.
  const variables = ['PATH=/bin', `VERSION=${version}`, `REPOSITORY=${image.replace(/:[^:/]*$/, '')}`]
  const command = broken ? 'echo "version $VERSION cannot start"; exit 3' : serveVersion
  const own = process.arch === 'arm64' ? 'arm64' : 'amd64'
  const layout = writeLayout(variables, command, asIndex ? [own, 's390x'] : [own])
  const env = { ...registryEnv({ login: true }), SSL_CERT_FILE: authority }
  const pushed = await mustRun('crane', ['push', layout, image, ...(asIndex ? ['--index'] : [])], { env })
  return pushed.trim().split('@')[1]
}
