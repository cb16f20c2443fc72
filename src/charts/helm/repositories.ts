import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { getCACertificates } from 'node:tls'
import type { Settings } from '../../inputs/inputs.ts'
import { readYaml } from '../../manifest/yaml.ts'
import { listAt, textAt, valueAt } from '../../model/field-path.ts'
import { toBase64, toJson } from '../../model/json.ts'
import { isFields, omit, type Fields } from '../../model/object.ts'
import { UserError } from '../../model/problem.ts'
import { decodeText, type Environment } from '../../model/text-file.ts'
import type { Finished } from '../../system/program.ts'
import type { Helm } from './helm.ts'

export type Access = Pick<Settings, 'chartUsername' | 'chartPassword' | 'chartCa'>

export const isRegistry = (address: string): boolean => address.startsWith('oci://')

const isSameAddress = (a: string, b: string): boolean => a.replace(/\/+$/, '') === b.replace(/\/+$/, '')

/** Helm trusts only the file that it is given, and a private repository may redirect to a public store. */
function trustedCertificates(given: string): string {
  const isText = given.includes('-----BEGIN')
  const isFile = !isText && given.length < 255 && statSync(given, { throwIfNoEntry: false })?.isFile()
  const text = isFile ? decodeText(readFileSync(given)) : given
  if (!text.includes('-----BEGIN CERTIFICATE-----'))
    throw new UserError('Input chart-ca is neither a certificate in PEM form nor the path of a file that holds one.')
  return [text.replace(/^[ \t]+/gm, ''), ...getCACertificates('default'), ...getCACertificates('system')].join('\n')
}

/** Private settings files for Helm, so that no login stands on a command line or outlives the run. */
export class Repositories {
  readonly hasLogin: boolean
  readonly #helm: Helm
  readonly #login: { username?: string; password?: string }
  readonly #caFile?: string
  readonly #env: Environment = {}
  readonly #entries = new Map<string, Fields>()
  readonly #registries = new Set<string>()
  #userSettings?: Promise<Finished>

  constructor(helm: Helm, { chartUsername: username, chartPassword: password, chartCa }: Access) {
    if (!username !== !password) {
      throw new UserError(
        `Input ${username ? 'chart-password' : 'chart-username'} is empty, and a login needs both. Check that this job can read the secret.`
      )
    }
    this.#helm = helm
    this.#login = { username, password }
    this.hasLogin = username !== undefined
    this.#caFile = chartCa && helm.folder.save('ca.pem', trustedCertificates(chartCa))
    // Helm 3 has no flag for the certificates of a dependency's registry.
    if (this.#caFile) this.#env.SSL_CERT_FILE = this.#caFile
  }

  /** With this flag Helm 3 ignores HTTPS_PROXY, so it goes without on Linux, where SSL_CERT_FILE is enough. */
  async caFlags(): Promise<string[]> {
    const isNeeded = this.#caFile && !(process.platform === 'linux' && (await this.#helm.isHelm3()))
    return isNeeded ? [`--ca-file=${this.#caFile}`] : []
  }

  run(args: string[]): Promise<Finished> {
    return this.#helm.run(args, { env: this.#env })
  }

  /** The address behind a name from `helm repo add`. */
  async addressOf(name: string): Promise<string | undefined> {
    return textAt(await this.#userFile('HELM_REPOSITORY_CONFIG'), 'repositories', { field: 'name', value: name }, 'url')
  }

  /** Makes an HTTP repository known, with what `helm repo add` has stored for it. Returns its name. */
  async add(url: string, withLogin: boolean): Promise<string> {
    const stored = listAt(await this.#userFile('HELM_REPOSITORY_CONFIG'), 'repositories')
      .filter(isFields)
      .find((entry) => isSameAddress(String(entry.url), url))
    const name = textAt(this.#entries.get(url) ?? stored, 'name') ?? `kube-release-${this.#entries.size}`
    const caFile = this.#caFile ?? stored?.caFile
    this.#entries.set(url, { ...stored, name, url, caFile, ...(withLogin && this.hasLogin && this.#login) })
    const { folder } = this.#helm
    const repositories = [...this.#entries.values()]
    this.#env.HELM_REPOSITORY_CONFIG = folder.save('repositories.yaml', toJson({ repositories }))
    this.#env.HELM_REPOSITORY_CACHE = join(folder.path, 'cache')
    return name
  }

  /** Downloads a repository's index. Returns why that failed, if it did. */
  async update(name: string): Promise<string | undefined> {
    const { stdout, stderr } = await this.run(['repo', 'update', name])
    // Helm 3 ends well either way, and both print the cause below the repository's name.
    if (existsSync(join(this.#helm.folder.path, 'cache', `${name}-index.yaml`))) return undefined
    return /^\t(.+)$/m.exec(stdout)?.[1] ?? stderr
  }

  /** Helm takes a login only from a repository, so a package's address gets one of its own. Returns the chart's name. */
  async addPackage(url: string): Promise<string> {
    const name = await this.add(url, true)
    const entries = { chart: [{ apiVersion: 'v2', name: 'chart', version: '1.0.0', urls: [url] }] }
    this.#helm.folder.save(`cache/${name}-index.yaml`, toJson({ apiVersion: 'v1', entries }))
    return `${name}/chart`
  }

  /** Gives the login to an OCI registry. The user's logins to others stay. */
  async logIn(address: string): Promise<void> {
    if (!this.hasLogin) return
    const host = address.split('/')[2] ?? ''
    this.#registries.add(host)
    if (/(^|\.)docker\.io$/.test(host)) this.#registries.add('https://index.docker.io/v1/')
    const stored = await this.#userFile('HELM_REGISTRY_CONFIG')
    const section = (name: string): Fields => ({ ...(valueAt(stored, name) as Fields) })
    // A credential store would win over the file, so it is kept only for the hosts that it has.
    const store = textAt(stored, 'credsStore')
    const inStore = Object.fromEntries(Object.keys(store ? section('auths') : {}).map((other) => [other, store]))
    const auth = toBase64(`${this.#login.username}:${this.#login.password}`)
    const config = {
      auths: { ...section('auths'), ...Object.fromEntries([...this.#registries].map((one) => [one, { auth }])) },
      credHelpers: omit({ ...inStore, ...section('credHelpers') }, (other) => this.#registries.has(other))
    }
    this.#env.HELM_REGISTRY_CONFIG = this.#helm.folder.save('registry/config.json', toJson(config))
  }

  async #userFile(variable: string): Promise<unknown> {
    const { stdout } = await (this.#userSettings ??= this.#helm.run(['env']))
    const path = new RegExp(`^${variable}="(.*)"`, 'm').exec(stdout)?.[1]
    return path && existsSync(path) ? readYaml(decodeText(readFileSync(path)), path)[0]?.value : undefined
  }
}
