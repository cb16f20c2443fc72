import { existsSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { readYaml } from '../manifest/yaml.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { isFields, type Fields } from '../model/object.ts'
import { didYouMean, UserError } from '../model/problem.ts'
import { decodeText, type Environment } from '../model/text-file.ts'
import { listSome } from '../model/wording.ts'
import type { ServerTrust } from '../system/trust.ts'

// Read here and not by client-node, whose reader ignores tokenFile and as-groups, refuses a name that two files define,
// falls back to localhost:8080 and loads all of its generated models.

export interface ClusterEntry {
  server: string
  'certificate-authority'?: string
  'certificate-authority-data'?: string
  'insecure-skip-tls-verify'?: boolean
  'tls-server-name'?: string
  'proxy-url'?: string
  extensions?: { name: string; extension: unknown }[]
}

export interface ExecEntry {
  apiVersion?: string
  command: string
  args?: unknown[] | null
  env?: { name: string; value: string }[] | null
  installHint?: string
  provideClusterInfo?: boolean
}

export interface UserEntry {
  token?: string
  tokenFile?: string
  username?: string
  password?: string
  'client-certificate'?: string
  'client-certificate-data'?: string
  'client-key'?: string
  'client-key-data'?: string
  as?: string
  'as-uid'?: string
  'as-groups'?: string[]
  'as-user-extra'?: Record<string, string[]>
  exec?: ExecEntry
  'auth-provider'?: { name: string; config?: Record<string, string> }
}

/** One context, resolved. Its paths are absolute. */
export interface Access {
  cluster: ClusterEntry
  user: UserEntry
  namespace?: string
  /** Absent for a pod's service account. */
  context?: string
}

/** Where the kubeconfig comes from, if the user said so. */
export interface KubeconfigChoice {
  text?: string
  path?: string
  context?: string
}

interface Kubeconfig {
  content: unknown
  folder: string
}

const serviceAccountFolder = '/var/run/secrets/kubernetes.io/serviceaccount'

function parse(text: string, file: string, folder: string): Kubeconfig {
  const content = readYaml(text, file)[0]?.value ?? {}
  if (isFields(content)) return { content, folder }
  throw new UserError(
    `${file} is not a kubeconfig. Give the text of the file, plain or base64; for a path, set KUBECONFIG.`
  )
}

function fromInput(text: string): Kubeconfig {
  const isBase64 = /^[\w+/\s-]+[=\s]*$/.test(text)
  return parse(isBase64 ? decodeText(Buffer.from(text, 'base64')) : text, 'Input kubeconfig', '.')
}

function fromFiles(paths: string[]): Kubeconfig[] {
  const present = paths.filter((path) => existsSync(path))
  if (present.length === 0) throw new UserError(`The kubeconfig ${paths.join(', ')} does not exist. Check the path.`)
  return present.map((path) => parse(decodeText(readFileSync(path)), path, dirname(path)))
}

function findKubeconfigs({ text, path }: KubeconfigChoice, env: Environment): Kubeconfig[] {
  if (text) return [fromInput(text)]
  if (path) return fromFiles([path])
  if (env.KUBECONFIG) return fromFiles(env.KUBECONFIG.split(delimiter).filter(Boolean))
  const home = env.HOME ?? env.USERPROFILE
  const inHome = home && join(home, '.kube', 'config')
  return inHome && existsSync(inHome) ? fromFiles([inHome]) : []
}

function withAbsolutePaths(entry: Fields, folder: string): Fields {
  const resolved = Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null && value !== ''))
  for (const field of ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile']) {
    const path = textAt(resolved, field)
    if (path) resolved[field] = resolve(folder, path)
  }
  const command = textAt(entry, 'exec', 'command')
  if (command && /[/\\]/.test(command)) resolved.exec = { ...(entry.exec as Fields), command: resolve(folder, command) }
  return resolved
}

/** As in kubectl, the first file to define a name wins. */
function lookUp(files: Kubeconfig[], section: 'context' | 'cluster' | 'user', name: string): Fields {
  const entries = files.flatMap(({ content, folder }) =>
    listAt(content, `${section}s`).map((item) => ({
      name: String(valueAt(item, 'name')),
      entry: valueAt(item, section),
      folder
    }))
  )
  const found = entries.find((entry) => entry.name === name)
  if (found) return withAbsolutePaths(isFields(found.entry) ? found.entry : {}, found.folder)
  const names = entries.map((entry) => entry.name)
  throw new UserError(
    `The kubeconfig has no ${section} "${name}". It has: ${listSome(names) || 'none'}.${didYouMean(name, names)}`
  )
}

function inCluster(env: Environment): Access | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env
  const tokenFile = join(serviceAccountFolder, 'token')
  if (!host || !port || !existsSync(tokenFile)) return undefined
  return {
    cluster: {
      server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
      'certificate-authority': join(serviceAccountFolder, 'ca.crt')
    },
    user: { tokenFile },
    namespace: readFileSync(join(serviceAccountFolder, 'namespace'), 'utf8').trim()
  }
}

export class NoCredentials extends UserError {}

export function loadAccess(choice: KubeconfigChoice, env: Environment): Access {
  const files = findKubeconfigs(choice, env)
  if (files.length === 0) {
    const access = choice.context ? undefined : inCluster(env)
    if (access) return access
    throw new NoCredentials(
      'No cluster is configured. Set the kubeconfig input or KUBECONFIG; a secret that this run cannot read arrives empty.'
    )
  }
  if (files.every(({ content }) => listAt(content, 'contexts').length === 0))
    throw new UserError('The kubeconfig is empty, or has no contexts. Check the step or the secret that provides it.')
  const name = choice.context ?? files.map(({ content }) => textAt(content, 'current-context')).find(Boolean)
  if (!name) throw new UserError('The kubeconfig has no current-context. Set the context input.')
  const context = lookUp(files, 'context', name)
  const cluster = lookUp(files, 'cluster', String(context.cluster))
  const server =
    textAt(cluster, 'server')
      ?.trim()
      .replace(/^(?!\w+:\/\/)/, 'https://') ?? ''
  if (!/^https?:$/.test(URL.parse(server)?.protocol ?? '')) {
    throw new UserError(`The kubeconfig's context "${name}" has no valid server address. Check its cluster entry.`)
  }
  const userName = textAt(context, 'user')
  return {
    cluster: { ...cluster, server },
    user: userName ? lookUp(files, 'user', userName) : {},
    namespace: textAt(context, 'namespace'),
    context: name
  }
}

/** A certificate or key, which a kubeconfig holds inline or as a path. */
export function pemOf(inline: string | undefined, path: string | undefined): Buffer | undefined {
  if (inline) return Buffer.from(inline, 'base64')
  if (path && !existsSync(path))
    throw new UserError(
      `The kubeconfig names ${path}, which does not exist. Embed it with kubectl config view --flatten.`
    )
  return path ? readFileSync(path) : undefined
}

export function trustOf(cluster: ClusterEntry): ServerTrust {
  return {
    ca: pemOf(cluster['certificate-authority-data'], cluster['certificate-authority']),
    rejectUnauthorized: cluster['insecure-skip-tls-verify'] !== true,
    ...(cluster['tls-server-name'] && { servername: cluster['tls-server-name'] })
  }
}

/** For Helm, so that it sees exactly the cluster that we do. */
export function toKubeconfig({ cluster, user }: Access): string {
  const name = 'kube-release'
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }]
  })
}
