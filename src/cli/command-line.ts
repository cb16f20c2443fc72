import { handlers } from '../commands/handlers.ts'
import { runCommand, type Invocation } from '../commands/run-command.ts'
import type { Settings } from '../inputs/inputs.ts'
import { readSettings } from '../inputs/read-settings.ts'
import { toJson } from '../model/json.ts'
import { problemsOf, UserError } from '../model/problem.ts'
import type { Run } from '../model/revision.ts'
import { refusedReport, type RunReport } from '../model/run-report.ts'
import type { Environment } from '../model/text-file.ts'
import { outputValues } from '../report/outputs.ts'
import { listRepeats } from '../report/repeats.ts'
import { problemText, reportLines } from '../report/text.ts'
import { checkedOutCommit } from '../sources/checkout.ts'
import { cancelOnSignals, saveManifest } from '../system/process.ts'
import { commandNames, readArguments } from './arguments.ts'
import { helpText } from './help.ts'
import { paintFor, Terminal } from './terminal.ts'

const ExitCode = { success: 0, failure: 1, usage: 2, interrupted: 130 } as const

const print = (text: string): void => void process.stdout.write(`${text}\n`)

async function localRun({ commit }: Settings, env: Environment, signal: AbortSignal): Promise<Run> {
  return { commit: commit?.toLowerCase() ?? (await checkedOutCommit(env, signal)), actor: env.USER ?? env.USERNAME }
}

function toJsonReport(report: RunReport): string {
  const { problems, failures, warnings, checks = [], rollout, drift, serving, attempt } = report
  const remarks = [...(report.asides ?? []), ...report.remarks]
  const diffs = report.resources.flatMap(({ kind, namespace, name, diff }) =>
    diff ? { kind, namespace, name, diff } : []
  )
  const values = outputValues(report, { manifestFile: saveManifest(report.manifest) })
  return toJson({ ...values, problems, failures, warnings, remarks, checks, rollout, drift, serving, attempt, diffs })
}

async function execute(settings: Settings, isJson: boolean, isDebug: boolean): Promise<number> {
  const { env } = process
  // A second Ctrl-C gives up on closing the revision. The next run then takes it over.
  const cancel = cancelOnSignals(() => process.exit(ExitCode.interrupted))
  const terminal = new Terminal(process.stderr)
  const invocation: Invocation = {
    settings,
    kubeconfig: { path: settings.kubeconfig, context: settings.context },
    run: await localRun(settings, env, cancel),
    findPullRequest: () => Promise.resolve(undefined),
    isForkCode: () => Promise.resolve(false),
    askState: () => Promise.resolve(undefined),
    env,
    tell: (progress) => terminal.show(progress),
    isDebug,
    cancel
  }
  const report = await runCommand(invocation, handlers[settings.command])
  for (const { title, lines } of isDebug ? listRepeats([...report.problems, ...report.warnings]) : [])
    terminal.show({ type: 'note', text: [title, ...lines].join('\n') })
  terminal.close()
  print(isJson ? toJsonReport(report) : reportLines(report, paintFor(process.stdout)).join('\n'))
  if (report.succeeded) return ExitCode.success
  return report.cancelled ? ExitCode.interrupted : ExitCode.failure
}

/** Returns the exit code. */
export async function runCommandLine(args: string[], version: string): Promise<number> {
  // `kube-release status | head` must not end a command halfway.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
  let settings: Settings
  let isJson = args.includes('--json')
  let isVerbose: boolean
  try {
    const { given, switches, jobArgs } = readArguments(args, process.env)
    isJson = switches.has('json')
    isVerbose = switches.has('verbose')
    if (switches.has('help') || switches.has('version') || args.length === 0) {
      print(switches.has('version') ? version : helpText(given.get('command')))
      return args.length === 0 ? ExitCode.usage : ExitCode.success
    }
    if (!given.has('command')) throw new UserError(`Name a command: ${commandNames.join(', ')}.`)
    if (/\s*apiVersion:|^[\w+/=]{300,}$/.test(given.get('kubeconfig') ?? ''))
      throw new UserError("The flag --kubeconfig takes the file's path, not its text.")
    settings = { ...readSettings(given, process.env, (name) => `--${name}`), args: jobArgs }
  } catch (error) {
    const problems = problemsOf(error)
    if (isJson) print(toJsonReport(refusedReport(problems, new Map())))
    process.stderr.write(`${problems.map(problemText).join('\n')}\nSee kube-release --help.\n`)
    return ExitCode.usage
  }
  return execute(settings, isJson, isVerbose)
}
