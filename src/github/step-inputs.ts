import type { Settings } from '../inputs/inputs.ts'
import { readSettings, resemblesInput } from '../inputs/read-settings.ts'
import { namedValues } from '../inputs/values.ts'
import { collect, problemsOf, type Problem } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'
import { splitLines } from '../model/wording.ts'
import { Redactor } from '../report/redactor.ts'

interface StepInputs {
  given: Map<string, string>
  /** A job's own `env` may have names that begin with INPUT_, and the runner hands those over like inputs. */
  ignored: string[]
  /** Undefined where there are problems. */
  settings?: Settings
  problems: Problem[]
}

export function readStepInputs(env: Environment): StepInputs {
  const all = Object.entries(env)
    .filter(([name]) => name.startsWith('INPUT_'))
    .map(([name, value]): [string, string] => [name.slice('INPUT_'.length).toLowerCase(), value ?? ''])
  const given = new Map(all.filter(([name]) => resemblesInput(name)))
  const ignored = all.map(([name]) => name).filter((name) => !given.has(name))
  try {
    return { given, ignored, settings: readSettings(given, env), problems: [] }
  } catch (error) {
    return { given, ignored, problems: problemsOf(error) }
  }
}

/** For inputs that could not be read. The refusal may quote one, and the runner does not mask what outputs hold. */
export function redactorOfInputs(given: Map<string, string>, env: Environment): Redactor {
  const redactor = new Redactor()
  const secrets = splitLines(given.get('secrets') ?? '').flatMap((line) => [
    ...(collect([], () => namedValues(line, env))?.values() ?? [])
  ])
  for (const secret of [...secrets, given.get('github-token'), given.get('chart-password')]) redactor.hide(secret ?? '')
  return redactor
}
