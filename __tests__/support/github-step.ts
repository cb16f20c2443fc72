import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { askWith } from '../../src/github/ask.ts'
import { readContext } from '../../src/github/context.ts'
import { GitHubReporter } from '../../src/github/reporter.ts'
import { RunSource } from '../../src/github/run-source.ts'
import { readSettings } from '../../src/inputs/read-settings.ts'
import { refusedReport } from '../../src/model/run-report.ts'
import { scratchFolder, writeFiles } from './processes.ts'

function contextOf({ env, event }) {
  const folder = scratchFolder()
  writeFiles(folder, { 'event.json': JSON.stringify(event) })
  const context = readContext({ ...env, GITHUB_EVENT_PATH: join(folder, 'event.json') })
  rmSync(folder, { recursive: true })
  return context
}

export const clusterKey = { authority: 'a1b2', route: 'c3d4' }

/**
 * The action's dealings with a loopback GitHub, for a run that ends with `result`. It takes the lock unless it has
 * failed or only planned. `log` is what it printed, so such tests cannot run concurrently.
 */
export async function githubStep(github, inputs = {}, event = { pull: 7 }, result = {}) {
  const given = Object.entries({ release: 'shop', manifests: 'k8s', ...github.inputs, ...inputs })
  const settings = readSettings(new Map(given.map(([name, value]) => [name, String(value)])), {})
  const context = contextOf(github.run(event))
  const ask = askWith(settings.githubToken, context, new AbortController().signal)
  const source = new RunSource(settings, context, ask)
  const reporter = new GitHubReporter(settings, context.run.url, ask, () => source.pullRequest())
  const { status = settings.dryRun ? 'planned' : 'deployed', revision = 1 } = result
  const release = { name: settings.release, namespace: 'prod' }
  const { write } = process.stdout
  let log = ''
  process.stdout.write = (text) => Boolean((log += text))
  try {
    const commit = await source.commit()
    reporter.onProgress({ type: 'connected', release, cluster: clusterKey })
    if (status === 'deployed') reporter.onProgress({ type: 'locked', revision, commit })
    const outcome = { status, succeeded: status !== 'failed', dryRun: settings.dryRun, release, revision, commit }
    await reporter.conclude({ ...refusedReport([], new Map()), ...outcome, ...result })
    expect(github.violations).toEqual([])
    const pullRequest = settings.preview ? await source.pullRequest() : undefined
    return { commit, pullRequest, log }
  } finally {
    process.stdout.write = write
  }
}
