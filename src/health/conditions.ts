import { uniqueBy } from '../model/collections.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { meaningOfName, type Meaning } from './status-words.ts'
import { describeCondition, type Condition } from './status.ts'

/** One thing that a custom resource's status says. */
export interface Finding {
  /**
   * `final` cannot recover by itself. `stale` is about an older generation. `paused` waits for a person.
   * `absent` is a part that no controller has answered for.
   */
  level: Meaning | 'final' | 'stale' | 'paused' | 'absent'
  /** The condition or field that it comes from. */
  key: string
  text: string
  /** Whether it says which generation it is about. */
  isDated?: boolean
}

/** These are about the whole object. Any other condition is about a part, which `Ready` sums up. */
const summaries = /^(Ready|Available|Healthy|Synced|Reconciled|Accepted|Programmed|ResolvedRefs|Admitted|Valid)$/i

/** `Stalled` is kstatus' word for "no retry will help". */
const finalTypes = /^(Stalled|InvalidSpec)$/i

const optionalReasons = /Disabled|Not(Required|Needed|Applicable|Enabled|Requested)|Skipped/i

/** The newest of each type, because some operators append to the list instead of updating it. */
export function conditionsIn(holder: unknown): Condition[] {
  const conditions = listAt(holder, 'conditions').flatMap((item): Condition[] => {
    const [type, status] = [textAt(item, 'type'), valueAt(item, 'status')]
    if (!type || (typeof status !== 'string' && typeof status !== 'boolean')) return []
    return [
      {
        type,
        status: String(status)
          .replace(/^true$/i, 'True')
          .replace(/^false$/i, 'False'),
        reason: textAt(item, 'reason'),
        message: textAt(item, 'message'),
        severity: textAt(item, 'severity'),
        // An operator that never sets it may still write a 0.
        observedGeneration: Number(valueAt(item, 'observedGeneration')) || undefined,
        lastTransitionTime: textAt(item, 'lastTransitionTime')
      }
    ]
  })
  const timeOf = ({ lastTransitionTime = '' }: Condition): number => Date.parse(lastTransitionTime) || 0
  const oldestFirst = conditions.toSorted((a, b) => timeOf(a) - timeOf(b))
  return uniqueBy(oldestFirst, ({ type }) => type)
}

export const saysReady = (conditions: Condition[]): boolean =>
  conditions.some(({ type, status }) => /^Ready$/i.test(type) && status === 'True')

function levelOf(
  { type, status, reason = '', message = '', severity }: Condition,
  isSummedUp: boolean
): Finding['level'] | undefined {
  const why = meaningOfName(reason)
  const isPart = !summaries.test(type)
  // Operators built on Ansible keep Running true, and only its words say whether the playbook has ended.
  if (type === 'Running' && status === 'True' && !isSummedUp && reason === 'Running' && /reconcil/i.test(message))
    return 'busy'
  switch (meaningOfName(type)) {
    case 'bad':
      if (status === 'True') return finalTypes.test(type) ? 'final' : 'bad'
      return status === 'False' ? 'good' : undefined
    case 'busy':
      // As on a Deployment, Progressing may stay true at the end, and turn false on giving up. The reason tells.
      if (status === 'True') return why === 'good' && type === 'Progressing' ? 'good' : 'busy'
      if (status === 'Unknown' && type === 'Progressing' && !isSummedUp) return 'busy'
      return why === 'bad' && type === 'Progressing' ? 'bad' : undefined
    case 'good':
      if (status === 'True') return /Failed$/.test(reason) && why === 'bad' && !isSummedUp ? 'bad' : 'good'
      if (isPart && (isSummedUp || severity === 'Info' || optionalReasons.test(reason))) return undefined
      return status === 'Unknown' || why === 'busy' ? 'busy' : 'bad'
    default:
      return status === 'False' && !isSummedUp && (why === 'bad' || severity === 'Error') ? 'bad' : undefined
  }
}

export function findingOf(condition: Condition, level: Finding['level']): Finding {
  const isDated = condition.observedGeneration !== undefined
  return { level, key: condition.type, text: describeCondition(condition), isDated }
}

/** What one list of conditions says: the object's own, or that of one parent or listener. */
export function readConditions(conditions: Condition[], generation: number): Finding[] {
  const isOld = ({ observedGeneration = Infinity }: Condition): boolean => observedGeneration < generation
  const current = conditions.filter((condition) => !isOld(condition))
  const isSummedUp = saysReady(current)
  return conditions.flatMap((condition): Finding[] => {
    const { type } = condition
    // Controllers leave a part's condition alone while it does not change.
    if (isOld(condition) && current.length > 0 && !summaries.test(type)) return []
    if (isOld(condition)) return [{ level: 'stale', key: type, text: `${type} is about an older generation` }]
    const level = levelOf(condition, isSummedUp)
    return level ? [findingOf(condition, level)] : []
  })
}
