import { noChange, type ResourceChange } from '../changes/change.ts'
import { asPredicted } from '../changes/predicted-change.ts'
import { plannedResult } from '../changes/results.ts'
import { oneOffJobDeletion } from '../deletion/rules/finished-runs.ts'
import { resourcesFromLive } from '../engine/desired/look-up-kinds.ts'
import { asPlanned } from '../execute/context.ts'
import { endTurn } from '../execute/one-off/cron-turn.ts'
import { mayCreatePolicies } from '../execute/one-off/stand-in-policies.ts'
import { isShutOut, prepareTask } from '../execute/one-off/start-task.ts'
import { readSurroundings } from '../execute/one-off/surroundings.ts'
import { hideSecretsOf } from '../execute/pod-secrets.ts'
import { runPlan, withLeftoversWarned } from '../execute/run-plan.ts'
import { currentRevision, findNamed } from '../history/current-revision.ts'
import { knownInventory } from '../history/inventory.ts'
import { checkAwake } from '../history/revisions.ts'
import { addressOf } from '../kube/address.ts'
import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { LiveState } from '../kube/live-state.ts'
import { problemsFor } from '../kube/rejection.ts'
import { storedManifests } from '../manifest/stored.ts'
import { displayName, idOf, type ObjectId, type ObjectName } from '../model/identity.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { namespaceOf, overlay, type KubeObject } from '../model/object.ts'
import type { Pod } from '../model/pod-spec.ts'
import { messageOf, problemsOf, UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { StoredRevision } from '../model/revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { oneOffJob, planOneOffJob, type OneOffJob } from '../plan/one-off-job.ts'
import type { JobRequest } from '../plan/one-off/request.ts'
import { exclusivePolicyOf, turnLabel } from '../plan/one-off/turns.ts'
import { planDeletionsOnly } from '../plan/planners.ts'
import { dryRunCreate } from '../preflight/dry-run.ts'
import { isDeniedToReader } from '../preflight/read-only.ts'
import { withoutRollout } from '../rollout/held-objects.ts'
import { forClosing, learnManifests, note, warn, type Session } from '../session/session.ts'
import { readStoredRelease } from '../store/read-history.ts'

/** As it is in the cluster, so that the task gets the image and configuration that the workload has now. */
async function readSource(session: Session, state: LiveState, history: StoredRevision[]): Promise<KubeObject> {
  const { release, settings } = session
  const entries = [...knownInventory(history, release).values()].filter(
    (entry) => entry.declared && (isRolledOut(entry) || isKind(entry, Kind.job, Kind.cronJob))
  )
  const entry = findNamed('from', settings.from as ObjectName, entries, 'a workload, CronJob or Job', release)
  const live = await state.find(entry)
  if (!live) throw new UserError(`Input from: ${displayName(entry, release)} is not in the cluster. Deploy it first.`)
  // A version that is still being judged must not be what a task runs.
  return withoutRollout(state, live)
}

/** Undefined where the container never ended, or its pod cannot be read. */
async function exitCodeOf({ cluster }: Session, job: ObjectId, container: string): Promise<number | undefined> {
  const pods = await cluster
    .list({ type: knownTypes.pod, namespace: job.namespace }, { labelSelector: `job-name=${job.name}` })
    .catch(ignoring(403))
  const codes = (pods?.items ?? []).flatMap(
    ({ status }: Pod) =>
      status?.containerStatuses?.find(({ name }) => name === container)?.state?.terminated?.exitCode ?? []
  )
  return codes.find((code) => code !== 0) ?? codes[0]
}

/** Returns whether it is gone, or on its way. After a cancel there is no time to wait for its pod. */
async function removeJob(session: Session, job: ObjectId): Promise<boolean> {
  const live = await session.cluster.get({ ...job, type: knownTypes.job })
  if (!live) return true
  const plan = planDeletionsOnly([oneOffJobDeletion(knownTypes.job, live)], !session.cancel.aborted)
  const { leftovers } = await runPlan(session, plan, asPlanned, 'completed')
  for (const { message } of leftovers) warn(session, `${message}.`)
  if (leftovers.length === 0 && !session.cancel.aborted) await endTurn(session.cluster, live)
  return leftovers.length === 0
}

/** With a name of its own each time. */
type NameJob = (job: KubeObject) => Promise<Resource>

async function designTask({ cluster }: Session, request: JobRequest, named: NameJob): Promise<OneOffJob> {
  const task = oneOffJob({ ...request, mayCreatePolicies: true })
  const { object } = await named(task.job)
  const policies = task.policiesFor(object.metadata.name)
  if (policies.length === 0) return task
  if (!(await mayCreatePolicies(cluster, object, policies))) return oneOffJob(request)
  const remark =
    'The task lacks a label that NetworkPolicies select the app by, and has copies of them for as long as it runs.'
  return { ...task, remarks: [...task.remarks, remark] }
}

function creationOf(resource: Resource, body: KubeObject): ResourceChange {
  return { ...noChange(resource), body, action: 'create', outcome: 'created', result: body }
}

interface Attempt {
  resource: Resource
  result: Result
}

/** Runs the task to its end. Whatever happens, the Job that is returned may exist. */
async function attempt(
  session: Session,
  source: KubeObject,
  task: OneOffJob,
  resource: Resource,
  named: NameJob
): Promise<Attempt> {
  const { lastResortNode: nodeName } = task
  const [subject, sourceName] = [resource.id, idOf(source)].map((id) => displayName(id, session.release))
  session.tell({ type: 'starting-job', job: resource.id })
  session.tell({ type: 'phase', text: `Running ${subject} from ${sourceName}` })
  try {
    const body = await prepareTask(session, resource, source, task.policiesFor(resource.id.name))
    if (nodeName && (await isShutOut(session, resource, body))) {
      note(session, `An anti-affinity keeps the task off every node, so it is put beside the app, on ${nodeName}.`)
      if (!(await removeJob(session, resource.id))) throw new UserError('The task did not start.')
      // The kubelet, unlike the scheduler, does not look at other pods' rules.
      const placed = await named(overlay(task.job, { spec: { template: { spec: { nodeName } } } }))
      return await attempt(session, source, { ...task, lastResortNode: undefined }, placed, named)
    }
    const outcome = await runPlan(session, planOneOffJob(creationOf(resource, body)), asPlanned, 'completed')
    return { resource, result: withLeftoversWarned(session, outcome) }
  } catch (error) {
    return { resource, result: resultOf('failed', { problems: problemsOf(error) }) }
  }
}

/** Takes no lock: a task may run for hours, and deploys go on meanwhile. */
export async function runJob(session: Session): Promise<Result> {
  const { release, settings, cluster } = session
  const stored = await readStoredRelease(session)
  const current = currentRevision(stored.history, session.release, session.preview)
  checkAwake(current, session.release)
  const objects = storedManifests(current).map(({ object }) => object)
  learnManifests(session, objects)
  const state = new LiveState(session)
  const source = await readSource(session, state, stored.history)
  const namespace = namespaceOf(source)
  const surroundings = await readSurroundings(state, namespace, objects)
  await hideSecretsOf(cluster, [source])
  const named: NameJob = async (job) =>
    (await resourcesFromLive(session, state.discovery, [job], current.number))[0] as Resource
  const request = { ...surroundings, release, source, args: settings.args, timeoutMs: settings.timeout }
  const task = await designTask(session, request, named)
  const { container, remarks } = task

  const planned = await named(task.job)
  const isChecked = await dryRunCreate(cluster, planned, planned.object, false).then(
    () => true,
    async (error: unknown) => {
      if (await isDeniedToReader(session, error)) return false
      throw new UserError(problemsFor(planned, error))
    }
  )
  for (const warning of task.warnings) warn(session, warning)
  const common = { revision: current.number, commit: current.data?.run.commit }
  if (settings.dryRun) {
    const creation = creationOf(planned, planned.object)
    const resources = [plannedResult(isChecked ? creation : asPredicted(creation))]
    return resultOf('planned', { ...common, remarks, resources })
  }

  const { resource, result } = await attempt(session, source, task, planned, named)
  const [subject, sourceName] = [resource.id, idOf(source)].map((id) => displayName(id, release))
  const closing = forClosing(session)
  const warnOf =
    (what: string) =>
    (error: unknown): undefined =>
      void warn(session, `${what}: ${messageOf(error)}`)
  const exitCode = result.succeeded
    ? 0
    : await exitCodeOf(closing, resource.id, container).catch(warnOf('The exit code could not be read'))
  const mayBeReplaced = !result.succeeded && exclusivePolicyOf(source) === 'Replace'
  const wasDeleted = mayBeReplaced && !(await closing.cluster.get(addressOf(resource)).catch(() => true))
  if (wasDeleted)
    remarks.push(
      `${sourceName} has concurrencyPolicy Replace, so it deletes a task that still runs when its next Job is due.`
    )
  const isRemoved = await removeJob(closing, resource.id).catch(warnOf(`${subject} could not be removed`))
  const ending = exitCode === undefined ? 'did not finish' : `ended with exit code ${exitCode}`
  const nextCommand = `kubectl -n ${namespace} describe ${source.kind.toLowerCase()} ${source.metadata.name}`
  return {
    ...result,
    ...common,
    exitCode,
    // Its pod is no longer there to look at.
    failures: result.failures.map((failure) => ({ ...failure, place: undefined, nextCommand })),
    remarks: [...remarks, `The task from ${sourceName} ${ending}.${isRemoved ? ' Its Job has been removed.' : ''}`]
  }
}

/** For the post step: removes the Job that a cancelled or killed step started. */
export async function recoverJob(session: Session, job: ObjectId): Promise<Result> {
  const remarks = (await removeJob(session, job)) ? [`${displayName(job, session.release)} has been removed.`] : []
  // The cancelled step may have removed the Job already, with no time left to end its turn.
  const { from } = session.settings
  if (remarks.length > 0 && from?.kind.toLowerCase() === 'cronjob')
    await endTurn(session.cluster, { ...job, metadata: { ...job, labels: { [turnLabel]: from.name } } })
  return resultOf('failed', { problems: [{ message: 'The run was cancelled.' }], remarks })
}
