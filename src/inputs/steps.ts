import { collect, UserError } from '../model/problem.ts'
import { stepsOf, whyTooLong, type Step } from '../model/rollout.ts'
import { shorten, splitLines } from '../model/wording.ts'
import type { Label, Settings } from './inputs.ts'
import { duration, list, type Parser } from './values.ts'

const form = 'Write PERCENT% [DURATION], such as 10% 1m, or pause.'

const mostSteps = 100

export const parseSteps: Parser<Step[]> = (value, env) => {
  const steps: Step[] = []
  for (const [index, line] of splitLines(value).entries()) {
    const [text] = list(line.replace(/\s#.*/, ''), env)
    if (text === undefined) continue
    const refuse = (why: string): never => {
      throw new UserError(`line ${index + 1}, "${shorten(text, 60)}", ${why} ${form}`)
    }
    if (steps.length === mostSteps) refuse(`exceeds the limit of ${mostSteps} steps.`)
    if (text.toLowerCase() === 'pause') {
      steps.push({ text: 'pause' })
      continue
    }
    const [, digits, time] = /^(\d+)\s*%\s*(.*)$/.exec(text) ?? refuse('is not a step.')
    const percent = Number(digits)
    if (percent > 100) refuse('is more than 100%.')
    if (steps.some((earlier) => (earlier.percent ?? 0) > percent)) refuse('goes back to a smaller share.')
    const ms = time ? (collect([], () => duration(time, env)) ?? refuse('has no valid duration.')) : 0
    steps.push({ text: `${percent}%${time && ` ${time}`}`, percent, ms })
  }
  return steps
}

export function stepContradictions({ command, strategy, steps, timeout, wait }: Settings, label: Label): string[] {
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
