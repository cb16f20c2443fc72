import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { toJson } from '../model/json.ts'
import type { KubeObject } from '../model/object.ts'
import type { StatusTest } from '../model/resource.ts'
import {
  conditionOf,
  describeCondition,
  failed,
  isStatusStale,
  notObserved,
  GracePeriod,
  pending,
  ready,
  type Cause,
  type Condition,
  type HealthContext,
  type Verdict
} from './verdict.ts'

/** How long a controller gets to write its first status. Many custom resources never get one. */
const firstStatusMs = 3000

const causeFrom = (condition: Condition): Cause[] => [
  { key: condition.type, text: describeCondition(condition), graceMs: GracePeriod.endless }
]

export function assessCustomResource(object: KubeObject, context: HealthContext): Verdict {
  const types = ['Stalled', 'Reconciling', 'Ready']
  const [stalled, reconciling, readiness] = types.map((type) => conditionOf(object, type))
  const hasStaleReady =
    !readiness && listAt(object, 'status', 'conditions').some((item) => textAt(item, 'type') === 'Ready')
  if (isStatusStale(object)) return notObserved()
  if (stalled?.status === 'True') return failed('stalled', causeFrom(stalled))
  if (reconciling?.status === 'True')
    return pending('reconciling', causeFrom(readiness?.status === 'False' ? readiness : reconciling))
  if (hasStaleReady) return notObserved()
  if (readiness && readiness.status !== 'True') return pending('not ready', causeFrom(readiness))

  const isCertain =
    readiness && (readiness.observedGeneration ?? valueAt(object, 'status', 'observedGeneration')) !== undefined
  const isFirst = readiness && object.metadata.generation === 1
  const summary = readiness ? 'ready' : 'no Ready condition'
  return ready(summary, { hold: { key: 'grace', ms: context.isFresh && !isCertain && !isFirst ? firstStatusMs : 0 } })
}

/** Whether a `ready-when` or `failed-when` holds, and what was found. */
export function runTest(test: StatusTest, object: KubeObject): { holds: boolean; found: string } {
  if (isStatusStale(object)) return { holds: false, found: 'its status is from an older generation' }
  if ('condition' in test) {
    const condition = conditionOf(object, test.condition)
    const holds = String(condition?.status).toLowerCase() === test.status.toLowerCase()
    return { holds, found: condition ? describeCondition(condition) : `it has no current ${test.condition} condition` }
  }
  const value = valueAt(object, ...test.path)
  const text = typeof value === 'string' ? value : toJson(value)
  return { holds: text === test.value, found: value === undefined ? 'the field is not set' : `the field is ${text}` }
}
