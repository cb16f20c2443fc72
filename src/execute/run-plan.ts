import { changeResult, onePerObject } from '../changes/results.ts'
import { previewSecretGraceMs, pullSecretGraceMs } from '../health/missing-secret.ts'
import { Discovery } from '../kube/discovery.ts'
import { keyOf } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { messageOf, problemsOf, type Problem } from '../model/problem.ts'
import { resultOf, type ResourceResult, type Result, type Status } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import { isDeletion, type Operation, type Plan } from '../plan/operation.ts'
import { commitId } from '../plan/planners.ts'
import { RolloutRun } from '../rollout/rollout-run.ts'
import { awaitStableId } from '../rollout/rules/plan-return.ts'
import { hasOwnNamespace, forClosing, notice, warn, type ReleaseAccess, type Session } from '../session/session.ts'
import type { Interruption } from '../system/signals.ts'
import { urlOf } from '../wiring/rules/url.ts'
import { isHeld, stableVersionOf } from '../workloads/held-deployment.ts'
import type { ExecutionContext, Replanner, RevisionStore } from './context.ts'
import { describeDeletions } from './delete.ts'
import { isDone, type JournalEntry } from './executor.ts'
import { explainFailure } from './explain-failure.ts'
import { jobOutput } from './jobs.ts'
import { ResourceRun } from './resource-run.ts'
import { runOperations } from './run-operations.ts'
import { servingVersions } from './serving-versions.ts'
import { Watches } from './watches.ts'

export interface PlanResult {
  /** Its status is `failed`, or the one that the command gave for a success. */
  result: Result
  /** Deletions that did not happen. Whether that is a failure is the command's to say. */
  leftovers: Problem[]
  /** After a failure: which version each workload serves. */
  versions: string[]
  /** What became of the write that stores the revision's end. */
  commitState?: JournalEntry['state']
  /** False where it ended before any write, because an earlier rollout's stable version cannot serve. */
  hasBegun: boolean
  /** `abort` stopped it, and will roll it back. */
  isAborted: boolean
}

/** One notice a text, because a release may hold dozens of resources that no controller judges. */
function showNotices({ session, runs }: ExecutionContext): void {
  const ready = [...runs.values()].filter(({ state }) => state === 'ready')
  for (const [text, some] of Map.groupBy(ready, ({ tracker }) => tracker?.verdict.notice)) {
    if (text) notice(session, `${listSome(some.map(({ subject }) => subject))}: ${text}`)
  }
}

/** What a plan does at once after a failure, a timeout or a cancel. */
async function runFailureOperations(context: ExecutionContext, operations: Operation[] = []): Promise<void> {
  const { session } = context
  const journal = await runOperations({ ...context, session: forClosing(session) }, operations, false)
  const error = [...journal.values()].find(({ state }) => state !== 'done')?.error
  if (error) warn(session, `The traffic could not be returned to the stable version: ${messageOf(error)}`)
}

/** A Deployment that has gone back to its stable pods has changed nothing in the end. */
function describeRestored({ runs, rollout, result }: ExecutionContext): string[] {
  return [...rollout.restored].flatMap((key) => {
    const run = runs.get(key)
    if (!run?.interim) return []
    const checks = rollout.gateChecks.get(key)
    const hasFailedCheck = checks?.some(({ name }) => result.checks?.some((one) => one.name === name && !one.passed))
    run.state = run.state === 'failed' || hasFailedCheck ? 'failed' : 'skipped'
    if (run.state === 'failed')
      run.reported = run.change = {
        ...run.change,
        outcome: 'unchanged',
        action: 'none',
        restartedBy: [],
        overwrites: []
      }
    const isUnmet = checks && stableVersionOf(run.interim)?.isExposed === false
    return `${run.subject} is back at the pods that it had.${isUnmet ? ' No request reached its new version.' : ''}`
  })
}

function resultOfRun({ change, reported, state, interim }: ResourceRun, isPaused: boolean): ResourceResult {
  const result = changeResult(reported ?? change, state)
  if (!isHeld(interim)) return result
  if (!isPaused) return { ...result, restarts: false }
  return {
    ...result,
    restarts: false,
    isHeldBack: true,
    details: [...result.details, 'new pods beside the stable ones']
  }
}

function summarise({ runs, store }: ExecutionContext): Pick<Result, 'resources' | 'jobs' | 'url'> {
  const all = [...runs.values()].filter(({ change }) => !change.resource.copyOf)
  const jobs = all.flatMap(({ latest, change, wasStopped }) =>
    latest && isKind(latest, Kind.job) ? [[change.resource.declaredName, jobOutput(latest, wasStopped)] as const] : []
  )
  return {
    resources: onePerObject(all.map((run) => resultOfRun(run, store?.draft.data.isPaused === true))),
    jobs: Object.fromEntries(jobs),
    url: urlOf(
      all.flatMap(({ change, latest }) => (change.resource.directives.mode === 'external' ? [] : (latest ?? []))),
      all.flatMap(({ change }) => change.missingCertificates ?? [])
    )
  }
}

/** Runs a plan, and says what came of it. */
export async function runPlan(
  session: Session,
  plan: Plan,
  replanner: Replanner,
  success: Status,
  { store, discovery = new Discovery(session.cluster) }: { store?: RevisionStore; discovery?: Discovery } = {}
): Promise<PlanResult> {
  const { changes, operations } = plan
  const { stableFor, createNamespace } = session.settings
  const isNewNamespace = session.preview !== undefined || (createNamespace && store?.draft.status === 'pending-install')
  const bodies = changes.map(({ body }) => body)
  using watches = new Watches(session, stableFor, (name, use) => {
    if (use === 'pull') return pullSecretGraceMs(name, bodies, isNewNamespace)
    return hasOwnNamespace(session) ? previewSecretGraceMs(name, bodies) : undefined
  })
  const awaited = new Set(operations.flatMap((one) => (one.type === 'awaitReady' ? one.key : [])))
  const runs = new Map<string, ResourceRun>()
  for (const change of changes)
    runs.set(change.resource.key, new ResourceRun(session.release, change, awaited.has(change.resource.key)))
  const context: ExecutionContext = {
    session,
    watches,
    discovery,
    store,
    replanner,
    runs,
    deletions: new Map(),
    stopped: session.cluster.signal,
    rollout: new RolloutRun(plan.rollout?.steps ?? []),
    result: {}
  }
  for (const run of runs.values()) run.prepare(watches)

  const journal = await runOperations(context, operations, plan.stopsOnFailure)
  showNotices(context)
  const commitState = journal.get(commitId)?.state
  const hasFailed =
    commitState !== 'done' &&
    operations.some((one) => !isDone(journal, one.id) && !isDeletion(one) && one.type !== 'barrier')
  // A run that was cut off may not have heard yet. Whoever holds the lock now tidies up after it.
  const lockLoss = hasFailed ? await store?.whyLost() : undefined
  const hasBegun = journal.get(awaitStableId)?.state !== 'failed'
  const mayUndo = hasFailed && !lockLoss && hasBegun
  if (hasFailed) context.rollout.end('failed', context.result.checks)
  if (mayUndo) await runFailureOperations(context, plan.onFailure)
  // Once promotion has begun, a Deployment may run nothing but the new version.
  if (context.rollout.isAllReturned && context.rollout.steps.at(-1)?.state === 'not reached')
    (context.result.remarks ??= []).push('The stable version has all the traffic.')
  const { resources: deleted, leftovers } = describeDeletions(context)
  for (const { id, type } of operations) {
    const { state, error } = journal.get(id) ?? {}
    if (type === 'confirmDeletions' && state === 'failed') leftovers.unshift(...problemsOf(error))
  }
  const explanation = hasFailed ? await explainFailure(context, plan, journal, lockLoss) : undefined
  if (mayUndo) await runFailureOperations(context, plan.afterDiagnosis)
  if (mayUndo && plan.afterDiagnosis?.length) explanation?.remarks.unshift(...describeRestored(context))
  const interruption = (session.cluster.signal.reason as Interruption | undefined)?.kind
  if (interruption === 'cancel' && plan.rollout)
    explanation?.remarks.push("The job's post step removes the new pods. Where there is none, run abort.")
  const summary = summarise(context)
  // A hook that went by its policy is reported as having run, and a rollout's copies not at all.
  const written = new Set(changes.map(({ resource }) => keyOf(resource.id)))
  const resources = [...summary.resources, ...deleted.filter((one) => !written.has(keyOf(one)))]
  if (plan.rollout) context.result.rollout = { ...plan.rollout, steps: context.rollout.steps }
  return {
    result: resultOf(hasFailed ? 'failed' : success, { ...summary, ...context.result, ...explanation, resources }),
    leftovers,
    versions: mayUndo ? servingVersions([...runs.values()]) : [],
    commitState,
    hasBegun,
    isAborted: interruption === 'abort'
  }
}

/** What could not be deleted is then no failure. */
export function withLeftoversWarned(access: ReleaseAccess, { result, leftovers }: PlanResult): Result {
  for (const one of leftovers) warn(access, { ...one, message: `${one.message}. The next run tries again.` })
  return result
}
