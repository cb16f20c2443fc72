import { textAt, valueAt } from '../model/field-path.ts'
import { jsonIn } from '../model/json.ts'
import { isFields, type Metadata } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import type { Hold } from '../model/revision.ts'
import { asSentence, formatTime } from '../model/wording.ts'
import { describeActor } from './outdated-run.ts'

// Each hold is a Secret of its own, so that a freeze which ends by itself cannot end an incident's hold with it.

export const holdAnnotation = `${prefix}hold`

export const isHoldSecret = ({ annotations }: Metadata): boolean => annotations?.[holdAnnotation] !== undefined

/** One that was edited beyond reading still holds, and `resume` can end it. */
export function holdIn({ name, annotations, creationTimestamp = '' }: Metadata): Hold {
  const given = jsonIn(annotations?.[holdAnnotation] ?? '')
  const run = valueAt(given, 'run')
  return {
    description: textAt(given, 'description') ?? `The Secret ${name} gives no reason that can be read`,
    run: isFields(run) ? run : {},
    since: textAt(given, 'since') ?? creationTimestamp,
    until: textAt(given, 'until')
  }
}

export const hasEnded = ({ until }: Hold, now: number): boolean => until !== undefined && Date.parse(until) <= now

/** Oldest first. `now` is by the server's clock. */
export function activeHolds(secrets: Metadata[], now: number): Hold[] {
  return secrets
    .map(holdIn)
    .filter((hold) => !hasEnded(hold, now))
    .sort((a, b) => a.since.localeCompare(b.since))
}

export function describeHold({ description, run, since, until }: Hold): string {
  const end = until ? `until ${formatTime(until)}` : 'until it is resumed'
  return `${asSentence(description)} Set by ${describeActor(run)} at ${formatTime(since)}, ${end}.`
}

export const describeEndedHold = (hold: Hold): string => `This hold has ended: ${describeHold(hold)}`
