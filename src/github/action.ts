import { recover } from '../commands/recover.ts'
import { runCommand, type Invocation } from '../commands/run-command.ts'
import { refusedOutcome } from '../model/run-report.ts'
import { messageOf, problemsOf } from '../model/problem.ts'
import type { Settings } from '../inputs/inputs.ts'
import { readSettings } from '../inputs/read-settings.ts'
import { cancelOnSignals } from '../system/process.ts'
import { givenInputs, readContext, type RunContext } from './context.ts'
import { Herald } from './reporter.ts'
import { recall, remember, setOutputs, showOutcome, showProgress, warning } from './runner.ts'

/** After a cancel, the runner gives the whole rest of the job five minutes. */
const longestPostStepMs = 4 * 60_000

function prepare(settings: Settings, context: RunContext): { herald: Herald; invocation: Invocation } {
  const cancel = cancelOnSignals()
  const herald = new Herald(settings, context, cancel)
  const invocation: Invocation = {
    settings,
    kubeconfig: { text: settings.kubeconfig, context: settings.context },
    run: context.run,
    event: context.event,
    findPullRequest: () => herald.findPullRequest(),
    askState: (number) => herald.askState(number),
    env: process.env,
    cancel,
    tell: (progress) => {
      if (progress.type === 'locked') {
        remember('holder', progress.holder)
        remember('stage', 'unfinished')
      }
      herald.hear(progress)
      showProgress(progress)
    }
  }
  return { herald, invocation }
}

/** Returns the exit code. */
export async function runMainStep(): Promise<number> {
  const context = readContext(process.env)
  const given = givenInputs(process.env)
  let settings: Settings
  try {
    settings = readSettings(given, process.env)
  } catch (error) {
    const outcome = refusedOutcome(problemsOf(error), given)
    setOutputs(outcome)
    showOutcome(outcome, context.run.url)
    return 1
  }
  const { herald, invocation } = prepare(settings, context)
  const outcome = await runCommand(invocation)
  setOutputs(outcome)
  showOutcome(outcome, context.run.url)
  await herald.conclude(outcome)
  if (!outcome.cancelled) remember('stage', 'finished')
  return outcome.succeeded ? 0 : 1
}

/** Finishes for a main step that was cancelled or killed while it held the lock. */
export async function runPostStep(): Promise<number> {
  if (recall('stage') !== 'unfinished') return 0
  try {
    const context = readContext(process.env)
    const given = readSettings(givenInputs(process.env), process.env)
    const { herald, invocation } = prepare({ ...given, timeout: Math.min(given.timeout, longestPostStepMs) }, context)
    const outcome = await runCommand(invocation, (session) => recover(session, recall('holder')))
    const cancelled = { ...outcome, cancelled: true }
    showOutcome(cancelled, context.run.url)
    await herald.conclude(cancelled)
  } catch (error) {
    warning({
      message: `The cancelled run could not be tidied up; the next run takes over by itself. ${messageOf(error)}`
    })
  }
  // The main step has already given the job its result.
  return 0
}
