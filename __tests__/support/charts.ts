import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import https from 'node:https'
import { join } from 'node:path'
import { mustRun } from './processes.ts'
import { serve, tunnelTo } from './servers.ts'

/** For `test.each`: a name and a program. */
export const helms = [
  ['Helm 4', (await mustRun('sh', ['-c', 'command -v helm'])).trim()],
  ['Helm 3', process.env.HELM3]
]

/** The files of a chart in `folder`. `more` is added to its Chart.yaml. */
export const chartFiles = (files, { folder = 'chart', name = 'demo', more = '' } = {}) => ({
  [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.2.3\n${more}`,
  ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]))
})

/** Writes the files of `chart/` and gives the path of their package, which spares each run two starts of Helm. */
export async function packedChart(box, files) {
  box.write(files)
  await mustRun('tar', ['-czf', 'chart.tgz', 'chart'], { cwd: box.cwd })
  return join(box.cwd, 'chart.tgz')
}

export const configMapTemplate = (name, data) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${Object.entries(data)
    .map(([key, pipeline]) => `  ${key}: {{ ${pipeline} | quote }}\n`)
    .join('')}`

/** Ways in which a template may write `.Values.password` so that it no longer reads as it was given. */
export const encodingPipelines = {
  json: '.Values | toJson',
  base64: 'printf "user:%s" .Values.password | b64enc',
  query: '.Values.password | urlquery',
  html: '.Values.password | html'
}

/** Options that make the action use this helm program, and a way to read the command lines that it was given. */
export function usingHelm(box, program, env = {}) {
  box.write({ 'bin/helm': `#!/bin/sh\necho "$@" >>${box.cwd}/commands\nexec ${program} "$@"\n` })
  return {
    options: { env: { ...env, PATH: `${box.cwd}/bin:${process.env.PATH}` } },
    commands: () => readFileSync(join(box.cwd, 'commands'), 'utf8')
  }
}

const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`

/** The part of the OCI distribution API that a pull needs, for the packages in a folder. */
function registryAnswer(folder, path) {
  const [, name, section, wanted] = /^\/v2\/charts\/(\w+)\/(\w+)\/(.+)/.exec(path) ?? []
  if (!name) return { body: '{}' }
  if (section === 'tags') return { body: JSON.stringify({ name, tags: ['1.2.3'] }) }
  const blobs = [Buffer.from(JSON.stringify({ apiVersion: 'v2', name, version: '1.2.3' }))]
  blobs.push(readFileSync(join(folder, `${name}-1.2.3.tgz`)))
  if (section === 'blobs') return { body: blobs.find((blob) => digestOf(blob) === wanted) }
  const [config, layer] = ['config.v1+json', 'chart.content.v1.tar+gzip'].map((type, index) => ({
    mediaType: `application/vnd.cncf.helm.${type}`,
    digest: digestOf(blobs[index]),
    size: blobs[index].length
  }))
  const type = 'application/vnd.oci.image.manifest.v1+json'
  return { type, body: JSON.stringify({ schemaVersion: 2, mediaType: type, config, layers: [layer] }) }
}

/**
 * Serves the sandbox's `repo` folder as a chart repository and an OCI registry: at open.test, and with a login at
 * locked.test. Those names lead to loopback through `env`, since Helm 3 talks plain HTTP to a registry at 127.0.0.1.
 */
export async function chartServer(box, login) {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=charts -days 1'.split(' ')
  const files = ['-addext', 'subjectAltName=DNS:open.test,DNS:locked.test', '-keyout', 'ca.key', '-out', 'ca.pem']
  await mustRun('openssl', [...request, ...files], { cwd: box.cwd })
  const [key, cert] = ['ca.key', 'ca.pem'].map((name) => readFileSync(join(box.cwd, name)))
  const gotLogin = new Set()
  const answer = ({ url, headers }, response) => {
    if (headers.authorization) gotLogin.add(headers.host)
    if (headers.host !== 'open.test' && headers.authorization !== `Basic ${btoa(login)}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="charts"' }).end()
    const folder = join(box.cwd, 'repo')
    const { body, type = 'application/octet-stream' } = url.startsWith('/v2')
      ? registryAnswer(folder, url)
      : { body: existsSync(join(folder, url)) ? readFileSync(join(folder, url)) : undefined }
    if (!body) return response.writeHead(404).end()
    const about = { 'content-length': Buffer.byteLength(body), 'docker-content-digest': digestOf(body) }
    response.writeHead(200, { ...about, 'content-type': type }).end(body)
  }
  const server = https.createServer({ key, cert }, answer).listen(0, '127.0.0.1').unref()
  await once(server, 'listening')
  const env = { HTTPS_PROXY: (await tunnelTo(server.address().port)).address }
  return { env, gotLogin, plainAddress: (await serve(answer)).address }
}
