import { distance } from 'fastest-levenshtein'
import { isSameJson } from '../model/json.ts'
import { messageOf, nearest, refuseIfAny, type Problem } from '../model/problem.ts'
import { stepsOf, whyTooLong } from '../model/rollout.ts'
import type { Environment } from '../model/text-file.ts'
import { namedInputs, type NamedInput, type Settings } from './inputs.ts'

/** How a message begins that is about an input: `Input timeout`, or `--timeout` on the command line. */
type Label = (name: string) => string

const isSet = (settings: Settings, input: NamedInput): boolean =>
  !isSameJson(settings[input.key], input.parse(input.default ?? '', {}))

/** The names of those of these inputs that do not have their default. */
function inUse(settings: Settings, names: RegExp): string[] {
  return namedInputs.filter((input) => names.test(input.name) && isSet(settings, input)).map(({ name }) => name)
}

function misplacedInputs(settings: Settings, label: Label): string[] {
  return namedInputs
    .filter((input) => input.isRefusedElsewhere && !input.commands.includes(settings.command) && isSet(settings, input))
    .map(
      ({ name, commands }) =>
        `${label(name)} is for ${commands.join(', ').replace(/, (?=\w+$)/, ' and ')}, not for ${settings.command}.`
    )
}

function stepContradictions({ command, strategy, steps, timeout, wait }: Settings, label: Label): string[] {
  if (command !== 'deploy') return []
  if (strategy === 'rolling') return steps.length > 0 ? [`${label('steps')} needs strategy: canary or blue-green.`] : []
  const split = steps.find(({ percent = 0 }) => percent % 100 !== 0)
  const tooLong = whyTooLong(stepsOf(strategy, steps), timeout)
  return [
    !wait && `${label('strategy')}: ${strategy} has to wait for the new pods, so it cannot be used with wait: false.`,
    strategy === 'blue-green' &&
      split &&
      `${label('steps')}: "${split.text}" splits the traffic, and blue-green switches at once. Write 0%, 100% or pause, or use strategy: canary.`,
    tooLong && `${label('steps')}: ${tooLong}`
  ].filter((message) => typeof message === 'string')
}

function workloadContradictions(settings: Settings, label: Label): string[] {
  if (settings.command !== 'deploy' || settings.workloads.length === 0) return []
  const others = inUse(
    settings,
    /^((manifests|patches)(-yaml)?|chart|replace-text|copy|labels|image-pull-secrets|adopt|strategy|preview)$/
  )
  return [
    settings.images.length === 0 &&
      `${label('workloads')} needs images, which is empty. To restart them instead, use command: restart.`,
    others.length > 0 && `${label('workloads')} sets only images, so it cannot be used with ${others.join(', ')}.`
  ].filter((message) => typeof message === 'string')
}

function contradictions(settings: Settings, label: Label): string[] {
  const { command, chart } = settings
  const chartInputs = inUse(settings, /^(chart-.+|values(-yaml)?|set|set-string|crds)$/)
  const previewInputs = inUse(settings, /^preview-(adapt|domain|label)$/)
  const rules: [broken: unknown, message: string][] = [
    [
      !settings.release && command !== 'sweep' && command !== 'list',
      `${label('release')} is required. Give the release a name, such as "shop".`
    ],
    [
      command === 'deploy' && inUse(settings, /^(manifests(-yaml)?|chart|workloads|preview)$/).length === 0,
      'There is nothing to deploy. Set manifests, chart or workloads.'
    ],
    [
      chartInputs.length > 0 && command === 'deploy' && !chart,
      `These inputs need chart, which is not set: ${chartInputs.join(', ')}.`
    ],
    [
      previewInputs.length > 0 && command === 'deploy' && !settings.preview,
      `These inputs need preview: true, which is not set: ${previewInputs.join(', ')}.`
    ],
    [
      command === 'hold' && !settings.description,
      `${label('description')} is required with hold. Say why, for those whose deploys it stops.`
    ],
    [
      command === 'run' && !settings.from,
      `${label('from')} is required with run. Name a workload, such as Deployment/web.`
    ],
    [
      command === 'run' && !settings.wait,
      `${label('wait')} cannot be false with run, which removes its Job when it ends.`
    ],
    [
      settings.expectPlan === '',
      `${label('expect-plan')} is empty. Check that the planning job passes on its plan-digest output, or remove the input.`
    ],
    [
      settings.wait &&
        !['status', 'list', 'drift', 'run'].includes(command) &&
        (settings.stableFor ?? 0) >= settings.timeout,
      `${label('stable-for')} must be shorter than timeout, or no deploy could pass.`
    ]
  ]
  const messages = rules.filter(([broken]) => broken).map(([, message]) => message)
  return [
    ...messages,
    ...misplacedInputs(settings, label),
    ...stepContradictions(settings, label),
    ...workloadContradictions(settings, label)
  ]
}

/** Whether a name is an input's, or a typo of one: `dry_run`, `relase` or `wiat`, but not `version` for `revision`. */
export function resemblesInput(typed: string): boolean {
  if (namedInputs.some(({ name }) => name === typed)) return true
  const letters = (name: string): string => name.replace(/[^a-z\d]/g, '')
  const sorted = (name: string): string => [...name].sort().join('')
  const given = letters(typed)
  return namedInputs.some(({ name }) => {
    const known = letters(name)
    const edits = distance(given, known)
    return edits <= Math.max(given.length, known.length) / 4 || (edits === 2 && sorted(given) === sorted(known))
  })
}

/** `given` maps input names, as users write them, to their text. */
export function readSettings(
  given: Map<string, string>,
  env: Environment,
  label: Label = (name) => `Input ${name}`
): Settings {
  const names = namedInputs.map(({ name }) => name)
  const problems: Problem[] = [...given.keys()]
    .filter((name) => !names.includes(name))
    .map((name) => ({ message: `There is no input ${name}. Did you mean ${nearest(name, names)}?` }))

  const values: Record<string, unknown> = {}
  for (const input of namedInputs) {
    const typed = input.isVerbatim ? given.get(input.name) : given.get(input.name)?.trim()
    // An expression that comes out empty means "the default", except for expect-plan, where it would skip the check.
    const text = (input.key === 'expectPlan' ? (typed ?? input.default) : typed || input.default) ?? ''
    try {
      values[input.key] = input.parse(text, env)
    } catch (error) {
      problems.push({ message: `${label(input.name)}: ${messageOf(error)}` })
    }
  }
  refuseIfAny(problems)
  const settings = values as Settings
  refuseIfAny(contradictions(settings, label).map((message) => ({ message })))
  return settings
}
