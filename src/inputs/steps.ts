import { collect, UserError } from '../model/problem.ts'
import type { Step } from '../model/rollout.ts'
import { shorten, splitLines } from '../model/wording.ts'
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
