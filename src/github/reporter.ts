import type { Settings } from '../inputs/inputs.ts'
import type { Progress } from '../model/progress.ts'
import type { Preview } from '../model/revision.ts'
import type { Command, RunReport } from '../model/run-report.ts'
import { previewEnvironment } from '../preview/rules/names.ts'
import { whyUnwanted, type PullRequest } from '../preview/rules/pull-request.ts'
import { commentLimit, releaseMarkdown, reportMarkdown, runningMarkdown } from '../report/markdown.ts'
import { verdictOf } from '../report/overview.ts'
import type { GitHubApi } from './api.ts'
import type { Ask } from './ask.ts'
import { Comment } from './comment.ts'
import {
  createDeployment,
  deactivate,
  findUnfinished,
  setDeploymentStatus,
  type DeploymentStatus,
  type DeploymentTarget
} from './deployments.ts'
import { closeDisplacedComment, type DisplacedRollout } from './displaced-comment.ts'
import { warning } from './log.ts'
import type { ReleaseKey } from './release-key.ts'
import { getState, saveState } from './runner.ts'

/** The commands that change which version runs. The others write no comment and no Deployment of their own. */
const runningWords: Partial<Record<Command, string>> = {
  deploy: 'Deploying',
  promote: 'Promoting',
  abort: 'Aborting',
  rollback: 'Rolling back',
  uninstall: 'Removing'
}

/** An aborted version counts as failed: the one before it is still the one that serves. One that was promoted stays. */
function deploymentState({ status, succeeded, command }: RunReport): DeploymentStatus['state'] {
  if (status === 'paused') return 'in_progress'
  return succeeded && (command !== 'abort' || status === 'unchanged') ? 'success' : 'failure'
}

/** Taking the lock has cleared any rollout that was paused before. */
async function failUnfinished(api: GitHubApi, target: DeploymentTarget, before?: number): Promise<void> {
  const id = await findUnfinished(api, target, before)
  if (id)
    await setDeploymentStatus(api, target, id, { state: 'failure', description: 'Replaced before it was complete' })
}

/** Tells GitHub about a run: the comment and the Deployment. No failure here changes the run's result. */
export class GitHubReporter {
  readonly #settings: Settings
  readonly #runUrl?: string
  readonly #ask: Ask
  readonly #findPullRequest: () => Promise<PullRequest | undefined>
  #key?: ReleaseKey
  #comment?: Comment
  #deployment = Number(getState('deployment')) || undefined
  #announcing?: Promise<unknown>
  #sweeping = Promise.resolve()
  #holdsUninstall = false
  #displaced?: DisplacedRollout

  constructor(
    settings: Settings,
    runUrl: string | undefined,
    ask: Ask,
    findPullRequest: () => Promise<PullRequest | undefined>
  ) {
    this.#settings = settings
    this.#runUrl = runUrl
    this.#ask = ask
    this.#findPullRequest = findPullRequest
  }

  onProgress(progress: Progress): void {
    if (progress.type === 'connected') {
      this.#key = progress
      // Looked up meanwhile, so that the end need not wait for it.
      if (this.#comments) void this.#findPullRequest()
    }
    // Only once the lock is held: before that, the comment is still the running deploy's.
    if (progress.type === 'locked') this.#holdsUninstall = progress.isUninstall
    if (progress.type === 'locked') this.#announcing ??= this.#announce(progress)
    // One after another, as GitHub asks of writes.
    if (progress.type === 'swept')
      this.#sweeping = this.#sweeping.then(() => this.#reportSwept(progress.preview, progress.report))
    if (progress.type === 'displaced') this.#displaced = progress
  }

  async conclude(report: RunReport): Promise<void> {
    await this.#announcing
    if (report.command === 'sweep') return this.#sweeping
    if (report.command === 'abort' && report.status === 'skipped') return
    // Most pull requests never get the label, and a merge queue's are over.
    if (report.status === 'skipped' && !this.#announcing && (this.#settings.previewLabel ?? !this.#key)) return
    this.#key ??= { release: report.release }
    // A skipped run keeps the newer run's comment, and so does a promote or abort that found no rollout.
    const isIdle = this.#continuesRollout && !report.dryRun && !this.#announcing && !this.#deployment
    const only = isIdle || (report.status === 'skipped' && !this.#announcing) ? 'if-absent' : undefined
    await Promise.all([this.#writeComment(this.#markdown(report), only), isIdle || this.#recordEnd(report)])
    if (this.#displaced) await this.#closeDisplaced(this.#key, this.#displaced)
  }

  async #closeDisplaced(key: ReleaseKey, rollout: DisplacedRollout): Promise<void> {
    // A run with a Deployment of its own has closed the earlier one with it.
    if (!this.#deployment) await this.#record(failUnfinished)
    if (!this.#comments) return
    const ownPullRequest = (await this.#findPullRequest())?.number
    await closeDisplacedComment(this.#ask, key, rollout, { ownPullRequest, runUrl: this.#runUrl })
  }

  get #continuesRollout(): boolean {
    return ['promote', 'abort'].includes(this.#settings.command)
  }

  get #comments(): boolean {
    return this.#settings.comment !== 'false' && this.#settings.command in runningWords
  }

  #markdown(report: RunReport): string {
    const withLogs = this.#settings.comment === 'with-logs'
    return reportMarkdown(report, { limit: commentLimit, withLogs, runUrl: this.#runUrl })
  }

  async #isTeardown(): Promise<boolean> {
    const { command, preview, previewLabel } = this.#settings
    if (command !== 'deploy') return command === 'uninstall'
    return this.#holdsUninstall || (preview && whyUnwanted(await this.#findPullRequest(), previewLabel) !== undefined)
  }

  async #announce({ revision, commit }: { revision: number; commit?: string }): Promise<void> {
    const isTeardown = await this.#isTeardown()
    const words = runningWords[isTeardown ? 'uninstall' : this.#settings.command] ?? ''
    await Promise.all([
      this.#writeComment(
        runningMarkdown(
          words,
          releaseMarkdown(this.#key?.release.name ?? '', this.#key?.destination),
          revision,
          commit,
          this.#runUrl
        )
      ),
      isTeardown ||
        this.#record(async (api, target) => {
          const id = await this.#ownDeployment(api, target, commit)
          if (id) await setDeploymentStatus(api, target, id, { state: 'in_progress', description: words })
        })
    ])
  }

  async #writeComment(markdown: string, only?: 'if-absent'): Promise<void> {
    const pullRequest = this.#comments ? await this.#findPullRequest() : undefined
    const key = this.#key
    if (!pullRequest || !key) return
    await this.#ask('The comment could not be posted', 'pull-requests: write', (api) =>
      (this.#comment ??= new Comment(api, pullRequest.number, key)).write(markdown, only)
    )
  }

  async #recordEnd(report: RunReport): Promise<void> {
    const { status, url, revision } = report
    const commit = report.failedCommit ?? report.commit
    if (status === 'uninstalled') return this.#record((api, target) => deactivate(api, target, 'Removed'))
    if (!this.#deployment && (status === 'skipped' || (await this.#isTeardown()))) return
    await this.#record(async (api, target) => {
      const id = await this.#ownDeployment(api, target, commit)
      const state = deploymentState(report)
      if (!id) {
        if (state !== 'success') return
        warning({ message: "No Deployment was recorded, because the revision's commit is not known." })
        return status === 'unchanged' ? undefined : deactivate(api, target, 'Superseded')
      }
      const description = verdictOf(report).words + (revision ? `, revision ${revision}` : '')
      await setDeploymentStatus(api, target, id, { state, description, url })
      if (state === 'success') return deactivate(api, target, 'Superseded', id)
      if (this.#announcing) await failUnfinished(api, target, id)
    })
  }

  async #reportSwept({ environment, pullRequest }: Preview, report: RunReport): Promise<void> {
    const key = { release: report.release, cluster: this.#key?.cluster }
    if (this.#settings.comment !== 'false') {
      await this.#ask('A comment could not be updated', 'pull-requests: write', (api) =>
        new Comment(api, pullRequest, key).write(this.#markdown(report), 'if-present')
      )
    }
    if (!environment) return
    const target = { environment, key, isPreview: true, runUrl: this.#runUrl }
    await this.#ask('A Deployment could not be set inactive', 'deployments: write', (api) =>
      deactivate(api, target, report.status === 'asleep' ? 'Asleep' : 'Removed')
    )
  }

  async #ownDeployment(
    api: GitHubApi,
    target: DeploymentTarget,
    commit: string | undefined
  ): Promise<number | undefined> {
    if (this.#continuesRollout) this.#deployment ??= await findUnfinished(api, target)
    if (commit && this.#settings.command !== 'abort') this.#deployment ??= await createDeployment(api, target, commit)
    if (this.#deployment) saveState('deployment', String(this.#deployment))
    return this.#deployment
  }

  async #record(work: (api: GitHubApi, target: DeploymentTarget) => Promise<void>): Promise<void> {
    const { environment, preview, dryRun, command } = this.#settings
    if (!environment || dryRun || !(command in runningWords)) return
    const pullRequest = preview ? await this.#findPullRequest() : undefined
    if (!this.#key || (preview && !pullRequest)) return
    const target: DeploymentTarget = {
      environment: pullRequest ? previewEnvironment(environment, pullRequest.number) : environment,
      key: this.#key,
      isPreview: preview,
      runUrl: this.#runUrl
    }
    await this.#ask('The Deployment could not be recorded', 'deployments: write', (api) => work(api, target))
  }
}
