import { parseArgs } from 'node:util'
import { namedInputs } from '../inputs/inputs.ts'
import { nearest, UserError } from '../model/problem.ts'
import { commands } from '../model/run-report.ts'
import type { Environment } from '../model/text-file.ts'

/** Only a workflow can sweep, because that needs GitHub. */
export const commandNames: string[] = commands.filter((name) => name !== 'sweep')

export const flags = namedInputs.filter(({ cli }) => cli !== 'absent')

const ownSwitches = ['json', 'verbose', 'help', 'version']

export interface Arguments {
  /** By input name, as the action would get them. */
  given: Map<string, string>
  switches: Set<string>
  /** The command for `run`. An input's text could not hold an argument of several lines. */
  jobArgs: string[]
}

const isBoolean = (word: string | undefined): boolean => word === 'true' || word === 'false'

/** What was typed is never quoted, because it may be the password itself. */
function passwordFrom(variable: string, env: Environment): string {
  const password = Object.hasOwn(env, variable) ? env[variable] : undefined
  if (password) return password
  throw new UserError(
    'The flag --chart-password takes the name of an environment variable, and the one given is unset or empty. Every process can see a command line, so put the password in the environment.'
  )
}

/** `--wait`, `--no-wait`, `--wait=false` and `--wait false` all work; a list flag may be repeated. */
export function readArguments(args: string[], env: Environment): Arguments {
  const mayStandAlone = (name: string): boolean => isBoolean(flags.find((flag) => flag.name === name)?.default)
  const options = Object.fromEntries(
    flags.map(({ name }) => [name, { type: mayStandAlone(name) ? 'boolean' : 'string' } as const])
  )
  const shorts = {
    help: { type: 'boolean', short: 'h' },
    namespace: { type: 'string', short: 'n' },
    manifests: { type: 'string', short: 'f' }
  } as const
  const { tokens } = parseArgs({ args, options: { ...options, ...shorts }, strict: false, tokens: true })
  const given = new Map<string, string>()
  const switches = new Set<string>()
  const jobArgs: string[] = []
  for (let token = tokens.shift(); token; token = tokens.shift()) {
    if (token.kind === 'option-terminator' && given.get('command') === 'run') {
      jobArgs.push(...args.slice(token.index + 1))
      break
    }
    if (token.kind === 'positional') {
      if (given.has('command'))
        throw new UserError(`Argument ${token.index + 1} follows no flag. Repeat the flag for each item of a list.`)
      if (token.value === 'help') switches.add('help')
      else if (commandNames.includes(token.value)) given.set('command', token.value)
      else throw new UserError(`There is no command ${token.value}. Use ${commandNames.join(', ')}.`)
    }
    if (token.kind !== 'option') continue
    const { name: typed } = token
    if (ownSwitches.includes(typed)) {
      switches.add(typed)
      continue
    }
    if (typed === 'args' && token.value !== undefined) {
      jobArgs.push(token.value)
      continue
    }
    const isNegated = typed.startsWith('no-') && mayStandAlone(typed.slice(3))
    const flag = flags.find(({ name }) => name === (isNegated ? typed.slice(3) : typed))
    if (!flag)
      throw new UserError(
        `There is no flag --${typed}. Did you mean --${nearest(typed, [...flags.map(({ name }) => name), ...ownSwitches])}?`
      )
    const next = tokens[0]?.kind === 'positional' ? tokens[0].value : undefined
    const takesNext =
      token.value === undefined && !isNegated && (isBoolean(next) || (flag.cli === 'repeated' && next?.includes('/')))
    if (takesNext) tokens.shift()
    const value = takesNext ? next : (token.value ?? (mayStandAlone(flag.name) ? String(!isNegated) : undefined))
    if (value === undefined || (!token.inlineValue && /^--(?!-)/.test(value)))
      throw new UserError(`The flag --${flag.name} needs a value.`)
    if (flag.key === 'secrets' && value.includes('=')) {
      throw new UserError(
        'Every process can see a command line. Put the secret in the environment, and give --secrets its name only.'
      )
    }
    given.set(flag.name, flag.cli === 'repeated' && given.has(flag.name) ? `${given.get(flag.name)}\n${value}` : value)
  }
  const variable = given.get('chart-password')
  if (variable) given.set('chart-password', passwordFrom(variable, env))
  if (jobArgs.length > 0) given.set('args', jobArgs.join('\n'))
  return { given, switches, jobArgs }
}
