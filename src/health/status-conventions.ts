import { textAt, valueAt } from '../model/field-path.ts'
import { isFields, omit, type Fields, type KubeObject } from '../model/object.ts'
import { count } from '../model/wording.ts'
import { holdBackOf } from '../workloads/held-back-pods.ts'
import { conditionsIn, readConditions, saysReady, type Finding } from './conditions.ts'
import { meaningOfState } from './status-words.ts'

const stateFields = /^(phase|state|status|health|compliant)$/i

/** As in `updateStatus`. They count only where no field is about the whole object. */
const partStateFields = /[a-z](Phase|State|Status|Health)$/

const readyFlags = /^(ready|healthy|readyToUse)$/

const errorFields = /^(errors?|err(or)?(Message|Msg)|failureMessage|failureReason)$/

/** What has been, or is only wished for, says nothing about now. */
const otherTimes = /^(last|previous|prev[A-Z]|desired|target)|history/i

const entriesOf = (fields: Fields): [string, unknown][] =>
  Object.entries(fields).filter(([name]) => !otherTimes.test(name))

/** `phase is Failed (reason): message`, with the words that stand beside the field. */
export function describeField(holder: unknown, field: string): string {
  const reason = textAt(holder, 'reason')
  const message = [`${field}Reason`, `${field}Message`, 'message', 'description'].map((name) => textAt(holder, name))
  const value = `${field} is ${String(valueAt(holder, field))}${reason ? ` (${reason})` : ''}`
  return [value, message.find(Boolean)].filter(Boolean).join(': ')
}

function readStates(holder: Fields, fields: RegExp): Finding[] {
  return entriesOf(holder).flatMap(([key, value]): Finding[] => {
    const level = typeof value === 'string' && fields.test(key) ? meaningOfState(value) : undefined
    return level ? [{ level, key, text: describeField(holder, key) }] : []
  })
}

function readFlags(status: Fields): Finding[] {
  return Object.entries(status).flatMap(([key, value]): Finding[] =>
    readyFlags.test(key) && typeof value === 'boolean'
      ? [{ level: value ? 'good' : 'busy', key, text: describeField(status, key) }]
      : []
  )
}

function readErrors(status: Fields): Finding[] {
  return Object.entries(status).flatMap(([key, value]): Finding[] => {
    if (!errorFields.test(key)) return []
    const messages = [value].flat().flatMap((item) => textAt(item) || textAt(item, 'message') || [])
    return messages.length > 0 ? [{ level: 'bad', key, text: `${key}: ${messages.join('; ')}` }] : []
  })
}

function readReplicas(object: KubeObject, status: Fields): Finding[] {
  const numberIn = (...values: unknown[]): number | undefined => values.find((value) => typeof value === 'number')
  const replicas = valueAt(object, 'spec', 'replicas')
  const wanted = numberIn(replicas, status.desiredReplicas, status.desiredNumberScheduled, status.replicas)
  const updated = numberIn(status.updatedReplicas, status.updatedNumberScheduled)
  // Go leaves out a count of 0. An operator that counts updated replicas counts ready ones too.
  const ready = numberIn(status.availableReplicas, status.readyReplicas, status.numberReady, updated && 0)
  if (wanted === undefined || ready === undefined) return []
  const finding = (level: Finding['level'], amount: number, word: string): Finding[] => [
    { level, key: 'replicas', text: `It has ${amount} of ${count(wanted, 'replica')} ${word}` }
  ]
  if (ready < wanted) return finding('busy', ready, 'ready')

  if (updated !== undefined && updated < wanted && !holdBackOf(object)) return finding('busy', updated, 'updated')
  return finding('good', ready, 'ready')
}

/** Counts that are written for kubectl's columns, as in `readyReplicas: 1/3`. */
function readFractions(holder: Fields): Finding[] {
  return entriesOf(holder).flatMap(([key, value]): Finding[] => {
    const [, some, all] = (/ready|replicas/i.test(key) && /^(\d+)\/(\d+)$/.exec(textAt(value) ?? '')) || []
    return all ? [{ level: Number(some) < Number(all) ? 'busy' : 'good', key, text: describeField(holder, key) }] : []
  })
}

interface Part {
  label: string
  fields: Fields
}

function labelOf(path: string, item: unknown): string {
  const reference = valueAt(item, 'parentRef') ?? valueAt(item, 'ancestorRef') ?? item
  const name = ['name', 'sectionName'].flatMap((field) => textAt(reference, field) ?? []).join('/')
  return name ? `${path}[${name}]` : path
}

/** The objects inside a status, such as a route's parents or a Gateway's listeners. */
function partsOf(holder: Fields, prefix = '', depth = 2): Part[] {
  return entriesOf(holder).flatMap(([name, value]) =>
    (name === 'conditions' ? [] : [value].flat().filter(isFields)).flatMap((fields) => {
      const label = labelOf(prefix + name, fields)
      return [{ label, fields }, ...(depth > 1 ? partsOf(fields, `${label}.`, depth - 1) : [])]
    })
  )
}

function readParts(status: Fields, read: (part: Fields) => Finding[]): Finding[] {
  return partsOf(status).flatMap(({ label, fields }) =>
    read(fields).map((one) => ({ ...one, key: `${label}.${one.key}`, text: `In ${label}, ${one.text}` }))
  )
}

/** What a status says by the conventions that most operators follow. */
export function readConventions(object: KubeObject): Finding[] {
  const status = valueAt(object, 'status')
  if (!isFields(status)) return []
  const generation = object.metadata.generation ?? 0
  const isScaledToZero = valueAt(object, 'spec', 'replicas') === 0
  const conditions = conditionsIn(status).filter(({ type }) => !(isScaledToZero && type === 'Available'))
  const states = readStates(status, stateFields)
  const whole = [
    ...readConditions(conditions, generation),
    ...states,
    ...readErrors(status),
    ...readFlags(status),
    ...readFractions(status),
    ...readReplicas(object, status)
  ]
  if (saysReady(conditions)) return whole
  const parts = readParts(status, (part) => [...readConditions(conditionsIn(part), generation), ...readFractions(part)])
  if (states.length > 0) return [...whole, ...parts]
  // A part of unknown health is often one that nobody checks.
  const known = (part: Fields): Fields => omit(part, (name) => part[name] === 'Unknown')
  const partStates = readParts(status, (part) => readStates(known(part), stateFields))
  return [...whole, ...parts, ...readStates(status, partStateFields), ...partStates]
}
