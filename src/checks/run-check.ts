import { shownUrl, type Check, type CheckResult } from '../model/check.ts'
import { count, formatDuration } from '../model/wording.ts'
import type { Session } from '../session/session.ts'
import { pause, scopeOf } from '../system/signals.ts'
import { Attempts, type Attempt } from './attempts.ts'
import type { CheckTargets } from './endpoints.ts'
import type { CheckFault } from './fault.ts'

export type { CheckTargets }

/** Before its first pass: a route or a scrape may take a while to reach the new pods. */
const graceMs = 30_000

/** Users meet a canary while it is watched, so one that hangs has less time. */
const defaultTimeoutMs = { usual: 10_000, watchedHttp: 3000 }

const mostFaultsShown = 3

const mostAttemptsAtOnce = 5

/**
 * Starts an attempt each interval while fewer than `atOnce` are open, and gives them in order.
 * It ends with the signal. An attempt that this cut short is dropped, because it says nothing.
 */
async function* repeat(
  attempts: Attempts,
  intervalMs: number,
  atOnce: number,
  parent: AbortSignal
): AsyncGenerator<Attempt> {
  const { signal, abort } = scopeOf(parent)
  const open: Promise<Attempt>[] = []
  let due = Promise.resolve<undefined>(undefined)
  try {
    for (;;) {
      const attempt = await Promise.race([...open.slice(0, 1), ...(open.length < atOnce ? [due] : [])])
      if (signal.aborted) return
      if (attempt) {
        void open.shift()
        yield attempt
      } else {
        open.push(attempts.make(signal))
        const ignore = (): undefined => undefined
        due = pause(intervalMs, signal).then(ignore, ignore)
      }
    }
  } finally {
    abort()
  }
}

function failed(check: Check, summary: string, faults: CheckFault[]): CheckResult {
  const { name, place, request } = check
  const rest = faults.length - mostFaultsShown
  const explanations = [
    ...faults.slice(0, mostFaultsShown).map(({ explanation }) => explanation),
    ...(rest > 0 ? [{ text: `It also failed at ${count(rest, 'other pod')}.` }] : []),
    ...(faults.length === 0
      ? [{ text: 'It was still waiting for an answer, or for its time to pass. Raise the timeout input.' }]
      : [])
  ]
  const look =
    'url' in request
      ? `curl -i ${shownUrl(request.url)}`
      : `kubectl -n ${request.service.namespace} describe service ${request.service.name}`
  const nextCommand = faults[0]?.nextCommand ?? look
  const failure = { headline: `Check ${name} ${summary}`, place, explanations, events: [], nextCommand }
  return { name, passed: false, summary, failure }
}

const isFinal = ({ faults }: Attempt): boolean => faults.some((fault) => fault.isFinal)

const failedTimes = (inARow: number): string => (inARow > 1 ? `failed ${inARow} times in a row` : 'failed')

/** Asks until the check has held for its `for`, has failed, or the session's signal ends. */
export async function runCheck(session: Session, check: Check, targets: CheckTargets): Promise<CheckResult> {
  const attempts = new Attempts(session, check, () => targets, check.timeoutMs ?? defaultTimeoutMs.usual)
  const started = performance.now()
  let firstPass: number | undefined
  let faults: CheckFault[] = []
  let inARow = 0
  for await (const attempt of repeat(attempts, check.intervalMs, 1, session.cluster.signal)) {
    const now = performance.now()
    faults = attempt.faults
    inARow = faults.length > 0 ? inARow + 1 : 0
    if (inARow === 0) {
      firstPass ??= now
      const held = check.forMs > 0 ? `, and it held for ${formatDuration(check.forMs)}` : ''
      if (now - firstPass >= check.forMs) return { name: check.name, passed: true, summary: attempt.summary + held }
    }
    if (isFinal(attempt)) return failed(check, 'failed', faults)
    if (inARow === 1) session.tell({ type: 'waiting', subject: `Check ${check.name}`, text: faults[0]?.message ?? '' })
    if (inARow < check.failures) continue
    if (firstPass !== undefined) return failed(check, failedTimes(inARow), faults)
    if (now - started >= graceMs)
      return failed(check, `failed for all of its ${formatDuration(graceMs)} of grace`, faults)
  }
  const goal = firstPass === undefined ? 'passed' : `held for ${formatDuration(check.forMs)}`
  return failed(check, `had not ${goal} when the run ended`, faults)
}

/** For a canary's step: asks without grace until the check fails, or passes it when the session's signal ends. */
export async function watchCheck(session: Session, check: Check, targets: () => CheckTargets): Promise<CheckResult> {
  const timeoutMs = check.timeoutMs ?? defaultTimeoutMs[check.test.type === 'http' ? 'watchedHttp' : 'usual']
  const attempts = new Attempts(session, check, targets, timeoutMs)
  // Attempts overlap, so that a pod which hangs costs one timeout and not one for each failure.
  const atOnce = Math.min(check.failures, mostAttemptsAtOnce)
  const seen = { passes: 0, failures: 0, inARow: 0 }
  for await (const attempt of repeat(attempts, check.intervalMs, atOnce, session.cluster.signal)) {
    const hasPassed = attempt.faults.length === 0
    seen[hasPassed ? 'passes' : 'failures']++
    seen.inARow = hasPassed ? 0 : seen.inARow + 1
    if (isFinal(attempt) || seen.inARow >= check.failures)
      return failed(check, failedTimes(seen.inARow), attempt.faults)
  }
  const failures = seen.failures > 0 ? ` and failed ${count(seen.failures, 'time')}` : ''
  return { name: check.name, passed: true, summary: `passed ${count(seen.passes, 'time')}${failures}` }
}
