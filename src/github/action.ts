import { isDebug } from '@actions/core'
import { handlers, recoverRun } from '../commands/handlers.ts'
import { runCommand, type Invocation } from '../commands/run-command.ts'
import type { Settings } from '../inputs/inputs.ts'
import { messageOf } from '../model/problem.ts'
import { refusedReport } from '../model/run-report.ts'
import { cancelOnSignals } from '../system/process.ts'
import { askWith } from './ask.ts'
import { commitComparer } from './compare-commits.ts'
import { readContext, type RunContext } from './context.ts'
import { isUnprivileged } from './event.ts'
import { HandoverFile, takeHandover } from './handover.ts'
import { endPhase, showProgress, warning } from './log.ts'
import { GitHubReporter } from './reporter.ts'
import { RunSource } from './run-source.ts'
import { setOutputs, showReport } from './runner.ts'
import { readStepInputs, redactorOfInputs } from './step-inputs.ts'

/** After a cancel, the runner gives the whole rest of the job five minutes. */
const longestPostStepMs = 4 * 60_000

async function prepare(
  settings: Settings,
  context: RunContext
): Promise<{ reporter: GitHubReporter; invocation: Invocation }> {
  // Node prints an uncaught error right after this event, and it must not be folded away.
  process.on('uncaughtExceptionMonitor', endPhase)
  const cancel = cancelOnSignals()
  const ask = askWith(settings.githubToken, context, cancel)
  const source = new RunSource(settings, context, ask)
  const findPullRequest: Invocation['findPullRequest'] = () => source.pullRequest()
  const reporter = new GitHubReporter(settings, context.run.url, ask, findPullRequest)
  const invocation: Invocation = {
    settings,
    kubeconfig: { text: settings.kubeconfig, context: settings.context },
    run: { ...context.run, commit: await source.commit() },
    mergeCommit: settings.commit ? undefined : context.event.mergeCommit,
    isUnprivileged: isUnprivileged(context.event),
    isMergeQueue: context.event.name === 'merge_group',
    findPullRequest,
    isForkCode: () => source.isForkCode(),
    askState: (number) => source.stateOf(number),
    compareCommits: commitComparer(ask, context),
    env: process.env,
    cancel,
    isDebug: isDebug(),
    tell: (progress) => {
      reporter.onProgress(progress)
      showProgress(progress)
    }
  }
  return { reporter, invocation }
}

/** From the moment that the lock is held or a Job is started, the post step can finish what this one leaves. */
function withHandover(invocation: Invocation, context: RunContext, file: HandoverFile): Invocation {
  const { settings, env, tell } = invocation
  let access: Invocation['access']
  return {
    ...invocation,
    onAccess: (found) => (access = found),
    tell: (progress) => {
      try {
        if (progress.type === 'locked' || progress.type === 'starting-job')
          file.write({ settings, env: { ...env }, access, context, recovery: progress })
      } catch (error) {
        warning({ message: `If this run is cancelled, only the next one can clean up after it. ${messageOf(error)}` })
      }
      tell(progress)
    }
  }
}

/** Returns the exit code. */
export async function runMainStep(): Promise<number> {
  const { given, ignored, settings, problems } = readStepInputs(process.env)
  const context = readContext(process.env)
  for (const name of ignored)
    warning({ message: `There is no input ${name}, so INPUT_${name.toUpperCase()} is ignored.` })
  if (!settings) {
    const report = redactorOfInputs(given, process.env).report(refusedReport(problems, given))
    setOutputs(report, context.run.url)
    showReport(report, context.run.url)
    return 1
  }
  const { reporter, invocation } = await prepare(settings, context)
  const handover = new HandoverFile()
  const report = await runCommand(withHandover(invocation, context, handover), handlers[settings.command])
  setOutputs(report, context.run.url, settings)
  showReport(report, context.run.url)
  await reporter.conclude(report)
  if (!report.cancelled) handover.remove()
  return report.succeeded ? 0 : 1
}

/** Finishes for a main step that was cancelled or killed while it held the lock or ran a Job. */
export async function runPostStep(): Promise<number> {
  try {
    const handover = takeHandover()
    if (!handover) return 0
    const { settings, context, env, access, recovery } = handover
    const timeout = Math.min(settings.timeout, longestPostStepMs)
    const { reporter, invocation } = await prepare({ ...settings, timeout }, context)
    // Later steps may have changed the kubeconfig.
    const report = await runCommand({ ...invocation, env, access }, (session) => recoverRun(session, recovery))
    const cancelled = { ...report, cancelled: true }
    showReport(cancelled, context.run.url)
    await reporter.conclude(cancelled)
  } catch (error) {
    warning({
      message: `The cancelled run could not be cleaned up. The next run recovers the release. ${messageOf(error)}`
    })
  }
  // The main step has already given the job its result.
  return 0
}
