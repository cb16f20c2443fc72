import type { Settings } from '../inputs/inputs.ts'
import { isDenied } from '../kube/api-error.ts'
import { clusterKeyOf } from '../kube/cluster-key.ts'
import { Cluster } from '../kube/cluster.ts'
import { Connection } from '../kube/connection.ts'
import { loadAccess, NoCredentials, type Access, type KubeconfigChoice } from '../kube/kubeconfig.ts'
import { nextStepFor } from '../kube/rejection.ts'
import { secretDocumentIn } from '../manifest/inline.ts'
import { uniqueBy } from '../model/collections.ts'
import type { ObjectId, ReleaseId } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import { messageOf, problemsOf, UserError } from '../model/problem.ts'
import type { Tell } from '../model/progress.ts'
import type { Preview, Run } from '../model/revision.ts'
import { resultOf, type Result, type RunReport } from '../model/run-report.ts'
import type { Environment } from '../model/text-file.ts'
import { asSentence } from '../model/wording.ts'
import { previewEnvironment, previewName } from '../preview/rules/names.ts'
import { forkHasNoCredentials, whyUnwanted, type PullRequest } from '../preview/rules/pull-request.ts'
import { ProgressLog } from '../report/progress-log.ts'
import { Redactor } from '../report/redactor.ts'
import { warn, withTimeout, type Session } from '../session/session.ts'
import { Interruption } from '../system/signals.ts'
import { CommitComparison, whyBackwards, type CompareCommits } from './commit-comparison.ts'
import type { AskState } from './deploy-preview.ts'

/** What the action or the command line hands to the core. */
export interface Invocation {
  settings: Settings
  kubeconfig: KubeconfigChoice
  /** Used instead of the kubeconfig. */
  access?: Access
  onAccess?: (access: Access) => void
  run: Run
  /** A checkout may be at this commit instead of the run's. */
  mergeCommit?: string
  /** It is a fork's run, which gets no secrets. */
  isUnprivileged?: boolean
  isMergeQueue?: boolean
  /** Asked only where it is needed: on a push it costs a request to GitHub. */
  findPullRequest: () => Promise<PullRequest | undefined>
  isForkCode: Session['isForkCode']
  askState: AskState
  compareCommits?: CompareCommits
  env: Environment
  /** Gets every event with its secrets hidden. */
  tell: Tell
  /** Otherwise `debug` events are dropped, before they cost any redaction. */
  isDebug?: boolean
  cancel: AbortSignal
}

/** What the post step needs to finish for a run: the lock that it holds, or the Job that `run` started. */
export type RecoveryState = { holder: string; wasDeployed: boolean } | { job: ObjectId }

export type Handler = (session: Session, invocation: Invocation) => Promise<Result>

/** Ends a run that has nothing to do, before it has reached the cluster. */
class Skipped extends Error {}

async function previewOf({ settings, run, isMergeQueue, findPullRequest }: Invocation): Promise<Preview | undefined> {
  if (!settings.preview || settings.command === 'sweep' || settings.command === 'list') return undefined
  if (isMergeQueue) throw new Skipped('A merge queue has no preview.')
  const pullRequest = (await findPullRequest())?.number
  if (!pullRequest || !run.repository)
    throw new UserError(
      'preview needs a pull request, and this run has none. Run it on pull_request, or set pull-request.'
    )
  const environment = settings.environment && previewEnvironment(settings.environment, pullRequest)
  return {
    repository: run.repository,
    pullRequest,
    base: settings.release ?? '',
    environment,
    label: settings.previewLabel
  }
}

async function connect(invocation: Invocation, redactor: Redactor): Promise<Connection> {
  const { kubeconfig, env, isUnprivileged } = invocation
  try {
    const access = invocation.access ?? loadAccess(kubeconfig, env)
    invocation.onAccess?.(access)
    return await Connection.open(access, env, redactor.hide)
  } catch (error) {
    if (!(error instanceof NoCredentials && isUnprivileged)) throw error
    const { previewLabel } = invocation.settings
    const why = previewLabel && whyUnwanted(await invocation.findPullRequest(), previewLabel)
    throw why ? new Skipped(`The pull request ${why}.`) : new UserError(forkHasNoCredentials)
  }
}

const isTimeout = (reason: unknown): boolean => reason instanceof Interruption && reason.kind === 'timeout'

/** Runs one command, and reports an error instead of throwing it. Every event and the report are redacted. */
export async function runCommand(invocation: Invocation, handler: Handler): Promise<RunReport> {
  const started = performance.now()
  const { settings, run, env, cancel, isForkCode } = invocation
  const redactor = new Redactor()
  // A secret document is hidden value by value once it is read. Hiding its lines would blank every `kind: Secret`.
  const documents = [settings.manifestsYaml, settings.valuesYaml, settings.patchesYaml].map(secretDocumentIn)
  const secrets = [...settings.secrets].flatMap(([name, value]) => (documents.includes(name) ? [] : value))
  for (const secret of [...secrets, settings.githubToken ?? '', settings.chartPassword ?? '']) redactor.hide(secret)
  // Any other command acts on a stored revision, and reports that revision's commit.
  const commit = settings.command === 'deploy' ? run.commit : undefined
  const log = new ProgressLog((progress) => invocation.tell(redactor.progress(progress)))
  const tell: Tell = (progress) => {
    if (progress.type === 'debug' && !invocation.isDebug) return
    log.add(progress.type === 'locked' ? { commit, ...progress } : progress)
  }

  const release: ReleaseId = { name: settings.release ?? '', namespace: settings.namespace ?? '' }
  const facts: Partial<Result> = {}
  // A sweep reads many releases, and is about none.
  const includeInReport: Session['includeInReport'] = (more) =>
    void (settings.command === 'sweep' || Object.assign(facts, more))
  const comparing = new CommitComparison(invocation.compareCommits, cancel)
  const compareCommits: Session['compareCommits'] = (previous, next) => {
    // A preview holds one pull request, and another repository's commits are not known here.
    if (settings.preview || (previous?.repository ?? run.repository) !== run.repository) return
    // A pull request is planned as it would be merged.
    comparing.start(previous?.commit, (settings.dryRun && next === commit && invocation.mergeCommit) || next)
  }
  let destination = settings.environment ?? settings.context
  let connection: Connection | undefined
  let session: Session | undefined
  let result: Result
  let thrown: unknown
  try {
    const preview = await previewOf(invocation)
    if (preview) release.name = previewName(preview.base, preview.pullRequest)
    if (preview) release.namespace ||= release.name
    connection = await connect(invocation, redactor)
    if (invocation.isDebug) connection.debug = (text) => tell({ type: 'debug', text })
    release.namespace ||= connection.access.namespace || 'default'
    destination = preview?.environment ?? destination ?? connection.access.context
    redactor.allow(release.name, release.namespace, destination ?? '')
    tell({ type: 'connected', release, destination, cluster: clusterKeyOf(connection) })
    const cluster = new Cluster(connection, {
      signal: cancel,
      onObject: (object) => redactor.learn(object),
      onWarning: (text, subject) => warn({ tell }, { message: subject ? `${subject}: ${text}` : text, subject })
    })
    const findPullRequest = async (): Promise<number | undefined> => (await invocation.findPullRequest())?.number
    const secrecy = { hideSecret: redactor.hide, redact: redactor.text, showOpenly: redactor.showOpenly }
    session = withTimeout({
      settings,
      release,
      run,
      preview,
      findPullRequest,
      isForkCode,
      cluster,
      env,
      tell,
      includeInReport,
      compareCommits,
      cancel,
      ...secrecy
    })
    result = await handler(session, invocation)
  } catch (error) {
    thrown = error
    const isUnchosen =
      !settings.namespace && !connection?.access.namespace && messageOf(error).includes('in the namespace "default"')
    const nextStep = isUnchosen
      ? ' No namespace is set, so it is default. Set the one that you mean.'
      : nextStepFor(error)
    const problems = isDenied(error) ? [{ message: asSentence(messageOf(error)) + nextStep }] : problemsOf(error)
    result =
      error instanceof Skipped ? resultOf('skipped', { remarks: [error.message] }) : resultOf('failed', { problems })
  }
  const durationMs = performance.now() - started
  const comparison = await comparing.end(settings.dryRun)
  const backwards = whyBackwards({ command: settings.command, comparison })
  if (backwards) warn({ tell }, backwards)
  log.flush()
  // One error, such as expired credentials, hits every request that is under way.
  result.problems = uniqueBy(result.problems, toJson)
  const hasTimedOut = !result.succeeded && (isTimeout(thrown) || isTimeout(session?.cluster.signal.reason))
  if (hasTimedOut && connection?.lastError) result.problems.push({ message: `Last API error: ${connection.lastError}` })
  const { command, dryRun } = settings
  const ending = { durationMs, cancelled: cancel.aborted, warnings: log.warnings }
  return redactor.report({ commit, ...facts, ...result, comparison, command, dryRun, release, destination, ...ending })
}
