import { isHeldBack } from '../changes/results.ts'
import { workloadsOf } from '../checks/check-operations.ts'
import { jobEnd } from '../health/job.ts'
import { isRefusal } from '../kube/api-error.ts'
import { problemsFor } from '../kube/rejection.ts'
import { valueAt } from '../model/field-path.ts'
import { placeOf, problemOf, problemsOf, type Failure, type Problem } from '../model/problem.ts'
import type { Result } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import { isDeletion, type Operation, type Plan } from '../plan/operation.ts'
import { planAfterFailure } from '../plan/planners.ts'
import { topologicalOrder } from '../plan/topological-order.ts'
import { forClosing, warn, type Session } from '../session/session.ts'
import { Interruption } from '../system/signals.ts'
import { isHeld } from '../workloads/held-deployment.ts'
import { NotReady, type ExecutionContext } from './context.ts'
import { describeDeletions } from './delete.ts'
import type { DeletionRun } from './deletion-run.ts'
import { diagnose, withPodLog } from './diagnosis.ts'
import type { Journal } from './executor.ts'
import { hideSecretsOf } from './pod-secrets.ts'
import type { ResourceRun } from './resource-run.ts'
import { runOperations } from './run-operations.ts'

/** Collects why objects are not ready, while their pods are still there. */
function diagnoseAll(
  closing: Session,
  runs: ResourceRun[],
  interruption: Interruption | undefined
): Promise<Failure[]> {
  const isTimeout = interruption?.kind === 'timeout'
  return Promise.all(
    runs
      .filter(
        (run) =>
          run.state === 'failed' ||
          (run.state === 'pending' && (isTimeout || (!interruption && run.tracker?.isInTrouble)))
      )
      .toSorted((a, b) => Number(b.state === 'failed') - Number(a.state === 'failed'))
      .flatMap(({ change, tracker }) =>
        tracker ? diagnose(closing, change.resource, tracker, isTimeout ? closing.settings.timeout : undefined) : []
      )
  )
}

function failedChecks({ result, runs, rollout }: ExecutionContext, closing: Session): Promise<Failure[]> {
  const held = [...runs.values()].filter(({ interim }) => isHeld(interim))
  const explain = async (failure: Failure): Promise<Failure> => {
    for (const { change, tracker } of held) {
      const pod = tracker?.pods.find(({ metadata }) => metadata.name === rollout.failedPods.get(failure))
      if (tracker && pod) return withPodLog(closing, failure, change.resource, tracker, pod)
    }
    return failure
  }
  return Promise.all((result.failures ?? []).map(explain))
}

function problemsIn({ runs }: ExecutionContext, operations: Operation[], journal: Journal): Problem[] {
  return operations.flatMap((operation) => {
    const { state, error } = journal.get(operation.id) ?? {}
    if (state !== 'failed' || error instanceof NotReady || isDeletion(operation)) return []
    const resource = 'key' in operation ? runs.get(operation.key)?.change.resource : undefined
    return resource && isRefusal(error) ? problemsFor(resource, error) : problemsOf(error)
  })
}

/** Stops the Jobs that were given up on, and deletes the hooks that ask for it. */
async function cleanUpJobsAndHooks(
  context: ExecutionContext,
  plan: Plan,
  closing: Session,
  interruption: Interruption | undefined
): Promise<string[]> {
  const runs = [...context.runs.values()]
  const jobStateOf = ({ latest, state, tracker }: ResourceRun): 'ended' | 'running' | 'abandoned' => {
    if (latest && jobEnd(latest)) return 'ended'
    // Nothing is a reason to cut a migration off halfway. Its status speaks where its pods cannot be seen.
    const hasBegun = state !== 'failed' && ['ready', 'succeeded'].some((field) => valueAt(latest, 'status', field))
    const runsOn = ['cancel', 'abort'].includes(interruption?.kind ?? '') || tracker?.hasRunningPod || hasBegun
    return runsOn ? 'running' : 'abandoned'
  }
  const jobs = runs.filter((run) => run.latest && run.change.jobHash !== undefined && run.isAwaited)
  const unsettled = jobs.filter((run) => run.state !== 'ready' || jobStateOf(run) === 'ended')
  const { ended = [], running = [], abandoned = [] } = Object.groupBy(unsettled, jobStateOf)
  const keysOf = (some: ResourceRun[]): string[] => some.map(({ change }) => change.resource.key)
  const operations = planAfterFailure(plan, {
    endedJobs: keysOf(ended),
    abandonedJobs: keysOf(abandoned),
    failed: new Set(keysOf(runs.filter(({ state }) => state === 'failed'))),
    succeeded: new Set(interruption || running.length > 0 ? [] : keysOf(runs.filter(({ state }) => state === 'ready')))
  })
  const tidying = { ...context, session: closing, deletions: new Map<string, DeletionRun>() }
  await runOperations(tidying, operations, false)
  for (const { message } of describeDeletions(tidying).leftovers) warn(closing, `${message}.`)
  return [
    ...running.map(({ subject, change: { resource } }) => {
      const { namespace, name } = resource.id
      return `${subject} is still running. The next deploy waits for it. To end it instead: kubectl -n ${namespace} delete job ${name}`
    }),
    ...abandoned
      .filter(({ wasStopped }) => wasStopped)
      .map(({ subject }) => `${subject} was stopped, so that it cannot run later.`)
  ]
}

function describeUntouched({ runs }: ExecutionContext, operations: Operation[], journal: Journal): string[] {
  const byId = new Map(operations.map((operation) => [operation.id, operation]))
  const blockers = new Map<string, string | undefined>()
  for (const id of topologicalOrder(byId.keys(), (one) => byId.get(one)?.after ?? []).order) {
    const operation = byId.get(id) as Operation
    const own = journal.get(id)?.state === 'failed' && 'key' in operation ? runs.get(operation.key)?.subject : undefined
    blockers.set(id, own ?? operation.after.map((before) => blockers.get(before)).find(Boolean))
  }
  const applies = new Map(operations.flatMap((one) => ('mayBecome' in one ? [[one.key, one.id]] : [])))
  const heldBack = [...runs.values()].filter(
    ({ state, change }) => isHeldBack(change, state) && !change.resource.copyOf
  )
  const byBlocker = Map.groupBy(heldBack, ({ change }) => blockers.get(applies.get(change.resource.key) ?? ''))
  return [...byBlocker].map(([blocker, some]) => {
    const subjects = some.map(({ subject }) => subject)
    return `Not touched, because ${blocker ? `${blocker} failed` : 'the deploy stopped first'}: ${listSome(subjects, 8)}.`
  })
}

/** Says why a plan failed, and then leaves nothing of it running that should not. */
export async function explainFailure(
  context: ExecutionContext,
  plan: Plan,
  journal: Journal,
  lockLoss: Error | undefined
): Promise<Pick<Result, 'problems' | 'failures' | 'remarks'>> {
  const { session, store, result } = context
  const { operations } = plan
  const closing = forClosing(session)
  const reason: unknown = session.cluster.signal.reason
  const interruption = reason instanceof Interruption ? reason : undefined
  const isTimeout = interruption?.kind === 'timeout'
  const runs = [...context.runs.values()]
  if (result.failures) await hideSecretsOf(closing.cluster, workloadsOf(runs))
  const failures = [...(await failedChecks(context, closing)), ...(await diagnoseAll(closing, runs, interruption))]
  const problems = problemsIn(context, operations, journal)
  if (interruption && (!isTimeout || failures.length === 0)) problems.unshift(...problemsOf(interruption))
  for (const { subject, activity, change, state } of isTimeout ? runs : []) {
    if (activity && state !== 'failed')
      problems.push(problemOf(subject, ` was still ${activity}.`, placeOf(change.resource.origin)))
  }
  if (lockLoss && lockLoss !== interruption) problems.unshift(...problemsOf(lockLoss))
  const remarks = store && !lockLoss ? await cleanUpJobsAndHooks(context, plan, closing, interruption) : []
  return {
    problems,
    failures,
    remarks: [...(result.remarks ?? []), ...remarks, ...describeUntouched(context, operations, journal)]
  }
}
