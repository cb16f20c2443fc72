import { shownUrl, type Check, type CheckResult } from '../model/check.ts'
import { count, formatDuration } from '../model/wording.ts'
import { pause, scopeOf } from '../system/signals.ts'
import { Attempts, type Attempt } from './attempts.ts'
import type { CheckTargets } from './endpoints.ts'
import { NoVerdict, type CheckFault } from './fault.ts'
import type { CheckAccess } from './requests.ts'
import { Tally } from './rules/tally.ts'

/** Before its first pass: a route or a scrape may take a while to reach the new pods. */
const graceMs = 30_000

/** Users meet a canary while it is watched, so one that hangs has less time. */
const defaultTimeoutMs = { usual: 10_000, watchedHttp: 3000 }

const mostFaultsShown = 3

const mostAttemptsAtOnce = 5

/** When attempts are made. */
interface Pace {
  intervalMs: number
  atOnce: number
  /** Asked after each attempt: whether the next is due at once. */
  isDueAtOnce: () => boolean
  /** Makes the next one due as well. */
  wake?: AbortSignal
}

/**
 * Starts an attempt each interval while fewer than `atOnce` are open, and gives them in order.
 * It ends with the signal. An attempt that this cut short is dropped, because it says nothing.
 */
async function* repeat(attempts: Attempts, pace: Pace, parent: AbortSignal): AsyncGenerator<Attempt> {
  const { signal, abort } = scopeOf(parent)
  const open: Promise<Attempt>[] = []
  const ignore = (): undefined => undefined
  let due = Promise.resolve<undefined>(undefined)
  try {
    for (;;) {
      const attempt = await Promise.race([...open.slice(0, 1), ...(open.length < pace.atOnce ? [due] : [])])
      if (signal.aborted) return
      if (attempt) {
        void open.shift()
        yield attempt
        if (pace.isDueAtOnce() && open.length === 0) due = Promise.resolve(undefined)
      } else {
        open.push(attempts.make(signal))
        const waiting = scopeOf(signal, ...(pace.wake && !pace.wake.aborted ? [pace.wake] : []))
        due = pause(pace.intervalMs, waiting.signal).then(ignore, ignore).finally(waiting.abort)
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
      ? [{ text: 'It was still waiting for a response, or for its duration to pass. Raise the timeout input.' }]
      : [])
  ]
  const look =
    'url' in request
      ? `curl -i ${shownUrl(request.url)}`
      : `kubectl -n ${request.service.namespace} describe service ${request.service.name}`
  const nextCommand = faults[0]?.nextCommand ?? look
  const failure = { headline: `Check ${name} ${summary}`, place, explanations, events: [], nextCommand }
  return { name, passed: false, summary, failure, pod: faults[0]?.pod }
}

const isFinal = ({ faults }: Attempt): boolean => faults.some((fault) => fault.isFinal)

const hasPassed = ({ faults }: Attempt): boolean => faults.length === 0

/** One pod that answered wrongly is a verdict, even if another could not be asked. */
const isVerdict = (attempt: Attempt): boolean =>
  hasPassed(attempt) || attempt.faults.some((fault) => !(fault instanceof NoVerdict))

function tellWaiting(access: CheckAccess, { name }: Check, { faults }: Attempt, before: CheckFault[]): void {
  if (faults[0] && !before[0]) access.tell({ type: 'waiting', subject: `Check ${name}`, text: faults[0].message })
}

/** Asks until the check has passed and held for its `for`, has failed, or the cluster's signal ends. */
export async function runCheck(
  access: CheckAccess,
  check: Check,
  targets: CheckTargets,
  isGraceRunning = (): boolean => true
): Promise<CheckResult> {
  const attempts = new Attempts(access, check, () => targets, check.timeoutMs ?? defaultTimeoutMs.usual)
  const tally = new Tally(check.failures)
  let faults: CheckFault[] = []
  // Time in which the API server kept the check from asking counts neither for nor against it.
  let [elapsedMs, lastAt] = [0, performance.now()]
  let firstPassMs: number | undefined
  const pace = {
    intervalMs: check.intervalMs,
    atOnce: 1,
    isDueAtOnce: () =>
      faults.length === 0 && !tally.isPassing && (firstPassMs === undefined || elapsedMs - firstPassMs >= check.forMs)
  }
  for await (const attempt of repeat(attempts, pace, access.cluster.signal)) {
    if (isFinal(attempt)) return failed(check, 'failed', attempt.faults)
    tellWaiting(access, check, attempt, faults)
    faults = attempt.faults
    const sinceLast = performance.now() - lastAt
    lastAt += sinceLast
    if (!isVerdict(attempt)) continue
    if (isGraceRunning()) elapsedMs += sinceLast
    tally.add(hasPassed(attempt))
    if (tally.isPassing && firstPassMs === undefined) {
      firstPassMs = elapsedMs
      tally.forgetEarlyFailures()
    }
    if (firstPassMs === undefined) {
      const isOver = elapsedMs >= graceMs && !hasPassed(attempt) && tally.failures >= check.failures
      const how = tally.passes > 0 ? `: it failed ${tally.failures} of ${tally.passes + tally.failures} attempts` : ''
      if (isOver) return failed(check, `did not pass within ${formatDuration(graceMs)}${how}`, faults)
    } else if (tally.whyFailed) return failed(check, tally.whyFailed, faults)
    else if (tally.isPassing && elapsedMs - firstPassMs >= check.forMs) {
      const held = check.forMs > 0 ? `, and it held for ${formatDuration(check.forMs)}` : ''
      return { name: check.name, passed: true, summary: attempt.summary + held }
    }
  }
  const goal = firstPassMs === undefined ? 'passed' : `held for ${formatDuration(check.forMs)}`
  return failed(check, `had not ${goal} when the run ended`, faults)
}

/** Whether it passes as things are. A second attempt keeps one bad answer from deciding that. */
export async function tryCheck(access: CheckAccess, check: Check, targets: CheckTargets): Promise<boolean> {
  const attempts = new Attempts(access, check, () => targets, check.timeoutMs ?? defaultTimeoutMs.watchedHttp)
  const pace = { intervalMs: 200, atOnce: 1, isDueAtOnce: () => false }
  let failures = 0
  for await (const attempt of repeat(attempts, pace, access.cluster.signal)) {
    if (hasPassed(attempt)) return true
    if (isVerdict(attempt) && ++failures === 2) break
  }
  access.cluster.signal.throwIfAborted()
  return false
}

/** For a canary's step: asks, with no grace period, until the check fails, or is found passing once the step is `over`. */
export async function watchCheck(
  access: CheckAccess,
  check: Check,
  targets: () => CheckTargets,
  over: AbortSignal
): Promise<CheckResult> {
  const timeoutMs = check.timeoutMs ?? defaultTimeoutMs[check.test.type === 'http' ? 'watchedHttp' : 'usual']
  const attempts = new Attempts(access, check, targets, timeoutMs)
  const tally = new Tally(check.failures)
  let faults: CheckFault[] = []
  // Attempts overlap, so that a pod which hangs costs one timeout and not one for each failure.
  const atOnce = Math.min(check.failures, mostAttemptsAtOnce)
  const isDueAtOnce = (): boolean => over.aborted && faults.length === 0
  const pace = { intervalMs: check.intervalMs, atOnce, isDueAtOnce, wake: over }
  for await (const attempt of repeat(attempts, pace, access.cluster.signal)) {
    if (isFinal(attempt)) return failed(check, 'failed', attempt.faults)
    tellWaiting(access, check, attempt, faults)
    faults = attempt.faults
    if (!isVerdict(attempt)) continue
    tally.add(hasPassed(attempt))
    if (tally.whyFailed) return failed(check, tally.whyFailed, faults)
    if (!over.aborted || !tally.isPassing) continue
    const failures = tally.failures > 0 ? ` and failed ${count(tally.failures, 'time')}` : ''
    return { name: check.name, passed: true, summary: `passed ${count(tally.passes, 'time')}${failures}` }
  }
  return failed(check, 'had not passed when the run ended', faults)
}
