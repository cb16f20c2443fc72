import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Settings } from '../../inputs/inputs.ts'
import { uniqueBy } from '../../model/collections.ts'
import { UserError } from '../../model/problem.ts'
import { isUrl } from '../../sources/download.ts'
import type { Finished } from '../../system/program.ts'
import { isLoopback } from '../../system/proxy.ts'
import { helmFailure, reasonOf, type Helm } from './helm.ts'
import { isRegistry, Repositories, type Access } from './repositories.ts'

type ChartChoice = Access & Pick<Settings, 'chartRepo' | 'chartVersion'>

const refusedLogin = /\b40[13]\b|unauthorized|denied|authorization failed|credential/i

function fetchFailure(what: string, reason: string, { hasLogin }: Repositories): UserError {
  const loginAdvice = `${hasLogin ? 'Check' : 'Set'} chart-username and chart-password.`
  const advice = reason.includes('x509') ? 'Check the address, and chart-ca.' : refusedLogin.test(reason) && loginAdvice
  return helmFailure(`fetch ${what}`, reason.replace(/(?<=:\/\/)[^\s/]*@/g, ''), advice || '')
}

/** A chart may mix public and private dependencies, so the login goes only to those that refuse without it. */
async function openDependency(repositories: Repositories, [name, version = '', source = '']: string[]): Promise<void> {
  if (isRegistry(source)) {
    if (!repositories.hasLogin) return
    const chart = `${source.replace(/\/$/, '')}/${name}`
    const flags = [`--version=${version}`, ...(await repositories.caFlags())]
    const tried = await repositories.run(['show', 'chart', ...flags, chart])
    if (!tried.succeeded && refusedLogin.test(reasonOf(tried))) await repositories.logIn(source)
    return
  }
  const alias = /^(?:@|alias:)(.+)/.exec(source)?.[1]
  const url = alias ? await repositories.addressOf(alias) : source
  if (!url || !isUrl(url) || url.startsWith('file:')) return
  let reason = await repositories.update(await repositories.add(url, false))
  // GitHub answers 404 for a private repository.
  if (reason && repositories.hasLogin && (refusedLogin.test(reason) || /\b404\b/.test(reason)))
    reason = await repositories.update(await repositories.add(url, true))
  if (reason) throw fetchFailure(`the chart's dependency ${name}`, reason, repositories)
}

/** In place, because a `file://` dependency is relative to the chart's real folder. */
async function buildDependencies(helm: Helm, repositories: Repositories, folder: string): Promise<void> {
  const { stdout } = await helm.run(['dependency', 'list', '--max-col-width=1000', folder])
  if (!/\t(missing|wrong version)\s*$/m.test(stdout)) return
  const rows = stdout.split('\n').map((line) => line.split('\t').map((cell) => cell.trim()))
  for (const row of uniqueBy(rows, (one) => one[2])) await openDependency(repositories, row)
  const caFlags = (await helm.isHelm3()) ? [] : await repositories.caFlags()
  const built = await repositories.run(['dependency', 'build', '--skip-refresh', ...caFlags, folder])
  if (!built.succeeded) throw fetchFailure("the chart's dependencies", reasonOf(built), repositories)
}

/** Helm makes the copy, because it alone knows what .helmignore leaves out. Returns the package's path. */
async function pack(helm: Helm, repositories: Repositories, chart: string): Promise<string> {
  if (!existsSync(join(chart, 'Chart.yaml')))
    throw new UserError(`Input chart: ${chart} has no Chart.yaml. Name the chart's own folder.`)
  await buildDependencies(helm, repositories, resolve(chart))
  const target = helm.folder.newFolder()
  const packed = await helm.run(['package', `--destination=${target}`, resolve(chart)])
  if (!packed.succeeded) throw helmFailure(`read the chart ${chart}`, reasonOf(packed))
  return join(target, readdirSync(target)[0] ?? '')
}

/** Prepares the login, and returns the name under which Helm then finds the chart. */
async function locate(repositories: Repositories, chart: string, repo: string | undefined): Promise<string> {
  const address = repo && isRegistry(repo) ? `${repo.replace(/\/$/, '')}/${chart}` : chart
  if (isRegistry(address)) return repositories.logIn(address).then(() => address)
  if (isUrl(chart)) return repositories.hasLogin ? repositories.addPackage(chart) : chart
  const [, alias = '', name = chart] = repo ? [] : (/^([^./][^/]*)\/(.+)$/.exec(chart) ?? [])
  const url = repo ?? (alias && (await repositories.addressOf(alias)))
  if (!url)
    throw new UserError(
      `Input chart: ${chart} does not exist. Give a path, an oci:// address, or a name with chart-repo.`
    )
  const added = await repositories.add(url, true)
  const reason = await repositories.update(added)
  if (reason) throw fetchFailure(`the chart ${chart}`, reason, repositories)
  return `${added}/${name}`
}

/** Returns the folder of a private copy of the chart. */
export async function fetchChart(helm: Helm, chart: string, choice: ChartChoice): Promise<string> {
  const { chartRepo, chartVersion } = choice
  const repositories = new Repositories(helm, choice)
  const target = helm.folder.newFolder()
  const local = chartRepo || isUrl(chart) ? undefined : statSync(chart, { throwIfNoEntry: false })
  let fetched: Finished
  if (local) {
    fetched = await helm.untar(readFileSync(local.isFile() ? chart : await pack(helm, repositories, chart)), target)
  } else {
    const name = await locate(repositories, chart, chartRepo)
    const version = chartVersion && !/^https?:/.test(chart) ? [`--version=${chartVersion}`] : []
    const flags = ['--untar', `--untardir=${target}`, ...version, ...(await repositories.caFlags())]
    fetched = await repositories.run(['pull', ...flags, '--', name])
    // As Docker and Helm 3 do for a registry on this machine.
    const isLocalRegistry = isRegistry(name) && URL.canParse(name) && isLoopback(new URL(name))
    if (isLocalRegistry && fetched.stderr.includes('HTTP response to HTTPS client'))
      fetched = await repositories.run(['pull', ...flags, '--plain-http', '--', name])
  }
  const unpacked = readdirSync(target).find((name) => existsSync(join(target, name, 'Chart.yaml')))
  if (fetched.succeeded && unpacked) return join(target, unpacked)
  const shown = chart.replace(/(?<=:\/\/)[^/]*@|\?.*/g, '')
  const reason = fetched.succeeded ? 'It holds no Chart.yaml' : reasonOf(fetched)
  throw fetchFailure(`the chart ${shown}`, reason, repositories)
}
