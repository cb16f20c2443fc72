import { valueAt } from '../model/field-path.ts'
import { toJson } from '../model/json.ts'
import { isFields, omit, type KubeObject } from '../model/object.ts'
import type { StatusTest } from '../model/resource.ts'
import { asSentence } from '../model/wording.ts'
import type { Finding } from './conditions.ts'
import { isSlowToReport, readStatus } from './operators.ts'
import { conditionOf, describeCondition, isStatusStale } from './status.ts'
import {
  failed,
  GracePeriod,
  notObserved,
  passed,
  pending,
  ready,
  type Cause,
  type HealthContext,
  type Verdict
} from './verdict.ts'

/** How long a controller gets to answer a change. Many custom resources never get a status. */
const firstStatusMs = 3000
const slowFirstStatusMs = 10_000

const causesOf = (findings: Finding[], graceMs: number = GracePeriod.endless): Cause[] =>
  findings.map(({ key, text }) => ({ key, text, graceMs }))

/** `conditions: []` says no more than a missing status does. */
export function hasStatusContent({ status }: KubeObject): boolean {
  const fields = omit(isFields(status) ? status : {}, (field) => field === 'observedGeneration')
  return Object.values(fields).some((value) =>
    typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : value !== ''
  )
}

function notJudged(object: KubeObject, { isFresh, withStatus }: HealthContext, absent?: Finding): Verdict {
  const lacksStatus = absent !== undefined || !hasStatusContent(object)
  const why =
    absent?.text ?? (lacksStatus ? 'no controller has written its status' : 'its status does not say whether it works')
  if (lacksStatus && withStatus) {
    const text = `${asSentence(why)} A controller does write a status for ${withStatus}, so check the names in its spec. If none ever will for this one, set kube-release/wait: "false"`
    return pending('waiting for its controller', [{ key: 'no-status', text, graceMs: GracePeriod.endless }])
  }
  const ms = isSlowToReport(object) ? slowFirstStatusMs : firstStatusMs
  return ready('no status to check', {
    notice: `Its readiness was not checked: ${why}. Set kube-release/ready-when to wait for it.`,
    lacksStatus,
    hold: { key: 'grace', ms: isFresh ? ms : 0 }
  })
}

export function assessCustomResource(object: KubeObject, context: HealthContext): Verdict {
  const findings = isStatusStale(object) ? undefined : readStatus(object)
  const at = (level: Finding['level']): Finding[] => findings?.filter((finding) => finding.level === level) ?? []
  const [final, bad, busy] = [at('final'), at('bad'), at('busy')]
  // Without a generation, a status that follows a change may still be the one from before it.
  const isCurrent = (some: Finding[]): boolean =>
    !context.isFresh || valueAt(object, 'status', 'observedGeneration') !== undefined || some.some((one) => one.isDated)
  const isFirst = object.metadata.generation === 1

  if (final.length > 0) {
    if (isFirst || isCurrent(final)) return failed('failed', causesOf([...final, ...bad]))
    return pending('not ready', [...causesOf(final, GracePeriod.persistent), ...causesOf(bad)])
  }
  if (bad.length > 0) return pending('not ready', causesOf([...bad, ...busy]))
  // Its controller may not even look at it.
  const switchedOff = ['suspend', 'paused'].find((name) => valueAt(context.declared ?? object, 'spec', name) === true)
  if (switchedOff) return passed(`Its spec.${switchedOff} is true, so no change takes effect until it is resumed.`)
  if (!findings) return notObserved()
  if (at('stale').length > 0) return { ...notObserved(), causes: causesOf(at('stale').slice(0, 1)) }
  if (busy.length > 0) return pending('progressing', causesOf(busy))
  const [pause] = at('paused')
  if (pause) return ready('not waited for', { notice: `It waits to be promoted: its ${pause.text}.` })
  const [absent] = at('absent')
  if (absent || findings.length === 0) return notJudged(object, context, absent)

  const isCertain = isCurrent(findings) || (isFirst && findings.some(({ key }) => key === 'Ready'))
  return ready('ready', { hold: { key: 'grace', ms: isCertain ? 0 : firstStatusMs } })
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

export const hasBadStatus = (object: KubeObject): boolean =>
  readStatus(object).some(({ level }) => level === 'bad' || level === 'final')

/** The verdict on a custom resource that the run leaves alone, given the one from before the run. */
export function exceptOldTrouble(verdict: Verdict, before: Verdict): Verdict {
  const known = new Set(before.causes.map(({ key }) => key))
  const isNoWorse =
    verdict.causes.every(({ key }) => known.has(key)) && (verdict.state !== 'failed' || before.state === 'failed')
  if (verdict.state === 'ready' || before.state === 'ready' || !isNoWorse) return verdict
  const why = verdict.causes[0]?.text ?? verdict.summary
  return ready('as before', {
    warning: `It is not ready, but this run did not change it, and it was not ready before either. ${asSentence(why)}`
  })
}
