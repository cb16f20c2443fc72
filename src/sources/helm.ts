import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { writeYaml } from '../manifest/yaml.ts'
import type { ReleaseId } from '../model/identity.ts'
import { omit } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'
import { shorten } from '../model/wording.ts'
import { runProgram, type Finished } from '../system/program.ts'

export interface ChartChoice {
  chart: string
  repo?: string
  version?: string
}

export interface ChartValues {
  files: unknown[]
  set: { key: string; value: string; isSecret: boolean }[]
}

export interface ChartTarget {
  release: ReleaseId
  isUpgrade: boolean
  kubeconfig: string
  kubeVersion: string
  apiVersions: string[]
}

/** `helm template` prints neither NOTES.txt nor the chart's name, so a copy of the chart gets a template that does. */
export const aboutChart = 'kube-release-about-chart'

function aboutTemplate(hasNotes: boolean): string {
  return `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${aboutChart}
data:
  name: {{ .Chart.Name | toJson }}
  version: {{ .Chart.Version | toJson }}
  appVersion: {{ .Chart.AppVersion | toJson }}
  notes: {{ ${hasNotes ? 'include (print .Template.BasePath "/NOTES.txt") .' : '""'} | toJson }}
`
}

function failure(doing: string, { stderr }: Finished): UserError {
  // Warnings come before the last "Error:", and may quote values.
  const reason = stderr
    .slice(Math.max(0, stderr.lastIndexOf('\nError:')))
    .trim()
    .replace(/\s*(Use --debug|helm\.go:|level=).*/s, '')
  return new UserError(`Helm could not ${doing}. ${shorten(reason, 2000)}`)
}

/** The real helm program, working in a private folder that holds everything secret. */
export class Helm implements Disposable {
  readonly #folder = mkdtempSync(join(tmpdir(), 'kube-release-'))
  readonly #env: Environment
  readonly #signal: AbortSignal
  #files = 0

  constructor(env: Environment, signal: AbortSignal) {
    // These would point Helm at another cluster than ours.
    this.#env = omit(env, (name) => name.startsWith('HELM_KUBE') || name === 'HELM_DEBUG')
    this.#signal = signal
  }

  [Symbol.dispose](): void {
    rmSync(this.#folder, { recursive: true, force: true })
  }

  /** Returns the folder of a private copy. */
  async fetch(choice: ChartChoice): Promise<string> {
    const copy = await this.#copy(choice)
    const templates = join(copy, 'templates')
    mkdirSync(templates, { recursive: true })
    writeFileSync(join(templates, `${aboutChart}.yaml`), aboutTemplate(existsSync(join(templates, 'NOTES.txt'))))
    return copy
  }

  async render(chart: string, values: ChartValues, target: ChartTarget): Promise<string> {
    const { stdout: version } = await this.#run('version', '--short')
    const isHelm3 = version.startsWith('v3.')
    // Given a folder, Helm 4 skips its own checks on the result, which fail where a CRD is still to come.
    const output = mkdtempSync(join(this.#folder, 'rendered-'))
    const rendered = await this.#run(
      'template',
      target.release.name,
      chart,
      `--namespace=${target.release.namespace}`,
      `--kubeconfig=${this.#save(target.kubeconfig)}`,
      '--dry-run=server',
      '--include-crds',
      '--skip-tests',
      `--output-dir=${output}`,
      ...(target.isUpgrade ? ['--is-upgrade'] : []),
      // Helm 3 asks the cluster only for `lookup`. Helm 4 asks it for everything.
      ...(isHelm3
        ? [`--kube-version=${target.kubeVersion}`, ...target.apiVersions.map((api) => `--api-versions=${api}`)]
        : []),
      ...values.files.map((content) => `--values=${this.#save(writeYaml(content))}`),
      ...values.set.map((setting) => this.#setFlag(setting))
    )
    if (!rendered.succeeded) throw failure('render the chart', rendered)
    return globSync('**', { cwd: output, absolute: true, dot: true })
      .sort()
      .map((path) => readFileSync(path, 'utf8'))
      .join('')
  }

  /** Text goes through a file: a command line is visible to every process, and Helm would split it at commas. */
  #setFlag({ key, value, isSecret }: ChartValues['set'][number]): string {
    const isTyped = /^(true|false|null|-?[1-9]\d{0,17}|0|\[\]|\{[^"{}]*\})$/i.test(value)
    return isTyped && !isSecret ? `--set=${key}=${value}` : `--set-file=${key}=${this.#save(value)}`
  }

  async #copy({ chart, repo, version }: ChartChoice): Promise<string> {
    const target = join(this.#folder, 'chart')
    const local = repo ? undefined : statSync(chart, { throwIfNoEntry: false })
    if (local?.isDirectory()) {
      if (!existsSync(join(chart, 'Chart.yaml')))
        throw new UserError(`Input chart: ${chart} has no Chart.yaml. Name the chart's own folder.`)
      await this.#buildDependencies(resolve(chart))
      cpSync(chart, target, { recursive: true, dereference: true, filter: (path) => !/[/\\]\.git$/.test(path) })
      return target
    }
    mkdirSync(target)
    if (!local && !repo && (/^[./]/.test(chart) || !chart.includes('/'))) {
      throw new UserError(
        `Input chart: ${chart} does not exist. Give a path, an oci:// address, or a name with chart-repo.`
      )
    }
    const options = [...(repo ? [`--repo=${repo}`] : []), ...(version ? [`--version=${version}`] : [])]
    const fetched = local
      ? await this.#runOther('tar', '-xzf', resolve(chart), '-C', target)
      : await this.#run('pull', '--untar', `--untardir=${target}`, ...options, '--', chart)
    const unpacked = readdirSync(target).find((name) => existsSync(join(target, name, 'Chart.yaml')))
    if (!fetched.succeeded || !unpacked) throw failure(`fetch the chart ${chart}`, fetched)
    return join(target, unpacked)
  }

  /** In place, because a `file://` dependency is relative to the chart's real folder. */
  async #buildDependencies(folder: string): Promise<void> {
    const { stdout } = await this.#run('dependency', 'list', '--max-col-width=1000', folder)
    if (!/\t(missing|wrong version)\s*$/m.test(stdout)) return
    const repositories = new Set(stdout.match(/(?<=\t)https?:\/\/\S+/g))
    const own = [`--repository-config=${join(this.#folder, 'repositories.yaml')}`, `--repository-cache=${this.#folder}`]
    let built = await this.#run('dependency', 'build', folder)
    if (/no repository definition/.test(built.stderr)) {
      for (const [index, url] of [...repositories].entries())
        await this.#run('repo', 'add', `repo${index}`, url, ...own)
      built = await this.#run('dependency', 'build', folder, ...own)
    }
    if (!built.succeeded) throw failure("fetch the chart's dependencies", built)
  }

  #save(content: string): string {
    const path = join(this.#folder, `file-${++this.#files}`)
    writeFileSync(path, content, { mode: 0o600 })
    return path
  }

  #run(...args: string[]): Promise<Finished> {
    const whenMissing =
      'The chart input needs helm, which is not installed. Add the step azure/setup-helm, or see https://helm.sh/docs/intro/install/.'
    return runProgram('helm', args, { env: this.#env, signal: this.#signal, whenMissing })
  }

  #runOther(program: string, ...args: string[]): Promise<Finished> {
    return runProgram(program, args, {
      env: this.#env,
      signal: this.#signal,
      whenMissing: `A packaged chart needs ${program}, which is not installed.`
    })
  }
}
