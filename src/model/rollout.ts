import type { CheckSummary } from './check.ts'
import { formatDuration } from './wording.ts'

export type Strategy = 'canary' | 'blue-green'

/** One line of the `steps` input. */
export type Step =
  { text: string; percent: number; ms: number } | { text: 'pause'; percent?: undefined; ms?: undefined }

const minute = 60_000

const defaultSteps: Record<Strategy, Step[]> = {
  canary: [10, 50].map((percent) => ({ text: `${percent}% 1m`, percent, ms: minute })),
  'blue-green': [{ text: '100% 1m', percent: 100, ms: minute }]
}

export const stepsOf = (strategy: Strategy, given: Step[]): Step[] =>
  given.length > 0 ? given : defaultSteps[strategy]

/** What one run does of them: all up to the next pause, and that pause. */
export function untilPause(steps: Step[]): Step[] {
  const pause = steps.findIndex(({ text }) => text === 'pause')
  return pause === -1 ? steps : steps.slice(0, pause + 1)
}

/** Why these steps cannot be run within a timeout, if they cannot. */
export function whyTooLong(steps: Step[], timeoutMs: number): string | undefined {
  const ms = untilPause(steps).reduce((sum, step) => sum + (step.ms ?? 0), 0)
  if (ms < timeoutMs) return undefined
  return `The steps take ${formatDuration(ms)}, which does not fit the timeout of ${formatDuration(timeoutMs)}. Raise timeout, or shorten the steps.`
}

/** One step of a canary or blue-green rollout. The first is `start`, with no traffic, and the last `promote`. */
export interface StepSummary {
  /** As in the `steps` input. */
  name: string
  /** The new version's real share of the traffic, in words: `25% (1 of 4 pods)`. */
  share: string
  state: 'planned' | 'passed' | 'only crashes watched' | 'approved' | 'failed' | 'paused' | 'skipped' | 'not reached'
  checks: CheckSummary[]
}
