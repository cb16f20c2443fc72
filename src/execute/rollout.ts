import { jobEnd } from '../health/job.ts'
import { ApiError } from '../kube/api-error.ts'
import { problemsFor } from '../kube/rejection.ts'
import { resolveDeferred } from '../manifest/deferred.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { messageOf, placeOf, UserError, type Problem } from '../model/problem.ts'
import { remembered } from '../model/remembered.ts'
import type { Failure, Result } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import { reachableFrom } from '../plan/explicit-edges.ts'
import { isBarrier } from '../plan/graph.ts'
import { Names } from '../plan/names.ts'
import { changeResult, isHeldBack } from '../plan/results.ts'
import type { Edge, ResourceChange, Snapshot } from '../plan/snapshot.ts'
import { urlOf } from '../plan/url.ts'
import type { LiveState } from '../preflight/live-state.ts'
import { forClosing, note, type Session } from '../session/session.ts'
import type { Lock } from '../store/lock.ts'
import type { RevisionDraft } from '../store/revision-draft.ts'
import { Interruption, scopeOf, type Scope } from '../system/signals.ts'
import { diagnose } from './diagnosis.ts'
import { jobOutput, stopJob } from './job-keeper.ts'
import { ResourceRun, type ExecutionContext } from './resource-run.ts'
import type { Watches } from './watches.ts'

const reminderMs = 10_000

export interface Launch {
  session: Session
  plan: Snapshot
  state: LiveState
  watches: Watches
  draft: RevisionDraft
  lock?: Lock
}

/** Executes a plan's changes as a graph: everything that is free runs at once. */
export class Rollout {
  readonly runs = new Map<string, ResourceRun>()
  readonly #session: Session
  readonly #plan: Snapshot
  readonly #lock?: Lock
  readonly #names: Names
  readonly #stop: Scope
  readonly #written = new Map<string, Promise<boolean>>()
  readonly #ready = new Map<string, Promise<boolean>>()
  readonly #problems: Problem[] = []
  readonly #stoppedJobs = new Set<ResourceRun>()

  constructor({ session, plan, state, watches, draft, lock }: Launch) {
    const { settings } = session
    const { graph, desired, history, inventory, hashKey } = plan
    this.#session = session
    this.#plan = plan
    this.#lock = lock
    this.#names = new Names(desired.resources)
    // A write that is under way is left to finish, so that a cleanup knows whether it happened.
    this.#stop = scopeOf(session.cluster.signal)
    const latest = (key: string): Promise<ResourceRun['latest']> => Promise.resolve(this.runs.get(key)?.latest)
    const context: ExecutionContext = {
      session,
      watches,
      draft,
      lock,
      stopped: this.#stop.signal,
      planContext: { session, state, desired, history, inventory, hashKey },
      lookup: { session, state, graph, names: this.#names, readyObject: latest, writtenObject: latest }
    }
    const needed = new Set([...graph.values()].flat().flatMap(({ on, until }) => (until === 'ready' ? on : [])))
    for (const change of plan.changes) {
      const { key, directives } = change.resource
      const isAwaited =
        needed.has(key) ||
        directives.hook !== undefined ||
        (directives.wait && (settings.wait || desired.action === 'delete'))
      this.runs.set(key, new ResourceRun(context, change, isAwaited))
    }
  }

  /** True if every one of these changes was written and, where it is waited for, is ready. */
  async run(changes: ResourceChange[]): Promise<boolean> {
    const runs = changes.flatMap(({ resource }) => this.runs.get(resource.key) ?? [])
    for (const run of runs) run.prepare()
    const reminder = setInterval(() => this.#remind(), reminderMs)
    try {
      const ends = runs.map(({ change: { resource }, isAwaited }) =>
        this.#reach(resource.key, isAwaited ? 'ready' : 'written')
      )
      return (await Promise.all(ends)).every(Boolean) && (await this.#staysReady(runs))
    } finally {
      clearInterval(reminder)
    }
  }

  /** Text with its references filled in from the objects as they now are. */
  resolve(text: string): string {
    const { namespace } = this.#session.release
    return resolveDeferred(text, (name) => this.runs.get(this.#names.find(name, namespace).key)?.latest).value
  }

  summary(): Pick<Result, 'resources' | 'jobs' | 'url'> {
    const runs = [...this.runs.values()]
    const jobs = runs.flatMap((run) => {
      const { latest, change } = run
      return latest && isKind(latest, Kind.job)
        ? [[change.resource.declaredName, jobOutput(latest, this.#stoppedJobs.has(run))] as const]
        : []
    })
    return {
      resources: runs.map(({ change, state }) => changeResult(change, state)),
      jobs: Object.fromEntries(jobs),
      url: urlOf(
        runs.flatMap(({ change, latest }) => (change.resource.directives.mode === 'external' ? [] : (latest ?? [])))
      )
    }
  }

  /** After a failure: says why, and then stops the Jobs that were given up on. */
  async explain(): Promise<Pick<Result, 'problems' | 'failures' | 'remarks'>> {
    const closing = forClosing(this.#session)
    const reason: unknown = this.#session.cluster.signal.reason
    const interruption = reason instanceof Interruption ? reason : undefined
    const isTimeout = interruption?.kind === 'timeout'
    const runs = [...this.runs.values()]
    const isTroubled = ({ state, tracker }: ResourceRun): boolean =>
      state === 'failed' ||
      (state === 'pending' &&
        (isTimeout || (!interruption && (tracker?.verdict.causes.some(({ graceMs }) => graceMs < Infinity) ?? false))))
    const failures: Failure[] = await Promise.all(
      runs
        .filter(isTroubled)
        .toSorted((a, b) => Number(b.state === 'failed') - Number(a.state === 'failed'))
        .flatMap(({ change, tracker }) => (tracker ? diagnose(closing, change.resource, tracker, isTimeout) : []))
    )
    const problems = [...this.#problems]
    if (interruption && (!isTimeout || failures.length === 0)) problems.unshift({ message: interruption.message })
    for (const { subject, activity, change, state } of isTimeout ? runs : []) {
      if (activity && state !== 'failed')
        problems.push({ message: `${subject} was still ${activity}.`, place: placeOf(change.resource.origin) })
    }
    const remarks = this.#lock && !this.#lock.lost.aborted ? await this.#settleJobs(closing, interruption) : []
    return { problems, failures, remarks: [...remarks, ...this.#untouched()] }
  }

  async #settleJobs(closing: Session, interruption: Interruption | undefined): Promise<string[]> {
    const settle = async (run: ResourceRun): Promise<string[]> => {
      const { latest, change, tracker, subject } = run
      if (!latest || change.jobHash === undefined || !run.isAwaited || run.state === 'ready') return []
      if (jobEnd(latest))
        return run.releaseTtl(closing).then(
          () => [],
          () => []
        )
      // A cancel, or another object's failure, is no reason to cut a migration off halfway.
      const runsOn =
        interruption?.kind === 'cancel' || (!interruption && run.state !== 'failed' && tracker?.hasRunningPod)
      if (runsOn) return [`${subject} is still running. The next deploy waits for it.`]
      if (!(await stopJob(closing, change.resource, latest))) return []
      this.#stoppedJobs.add(run)
      run.recordJob()
      return [`${subject} was stopped, so that it cannot run later.`]
    }
    return (await Promise.all([...this.runs.values()].map(settle))).flat()
  }

  #untouched(): string[] {
    const all = [...this.runs.values()]
    const skipped = all.filter(({ state, change }) => isHeldBack(change, state))
    const failed = all.filter(({ state }) => state === 'failed')
    const blockerOf = ({ change }: ResourceRun): ResourceRun | undefined => {
      const reached = reachableFrom(this.#plan.graph, [change.resource.key])
      return failed.find((run) => reached.has(run.change.resource.key))
    }
    return [...Map.groupBy(skipped, (run) => (skipped.length > 500 ? undefined : blockerOf(run)))].map(
      ([blocker, runs]) => {
        const why = blocker ? `because ${blocker.subject} failed` : 'because the deploy stopped first'
        return `Not touched, ${why}: ${listSome(
          runs.map(({ subject }) => subject),
          8
        )}.`
      }
    )
  }

  #reach(key: string, until: Edge['until']): Promise<boolean> {
    const run = this.runs.get(key)
    const written = remembered(this.#written, key, async () => {
      const edges = this.#plan.graph.get(key) ?? []
      if (!(await Promise.all(edges.map((edge) => this.#reach(edge.on, edge.until)))).every(Boolean)) return false
      const hasWaited = edges.some(
        ({ on, isExplicit }) => isExplicit && (isBarrier(on) || this.runs.get(on)?.change.action !== 'none')
      )
      return !run || this.#attempt(run, () => run.write(hasWaited).then(() => true))
    })
    if (until === 'written' || !run) return written
    return remembered(this.#ready, key, async () => (await written) && this.#attempt(run, () => run.waitUntilReady()))
  }

  async #attempt(run: ResourceRun, work: () => Promise<boolean>): Promise<boolean> {
    if (this.#stop.signal.aborted) return false
    try {
      if (await work()) return true
    } catch (error) {
      if (error instanceof Interruption && error === this.#stop.signal.reason) return false
      if (error === this.#session.cluster.signal.reason) return false
      const isAboutObject = error instanceof UserError || error instanceof ApiError
      this.#problems.push(
        ...(isAboutObject ? problemsFor(run.change.resource, error) : [{ message: messageOf(error) }])
      )
      // Nothing was changed by a write that the server refused.
      if (!run.object) run.change = { ...run.change, outcome: 'unchanged', restartedBy: [], overwrites: [] }
      run.state = 'failed'
    }
    if (this.#session.settings.failFast) this.#stop.abort()
    return false
  }

  /** Green means that all are ready together, not that each once was. */
  async #staysReady(runs: ResourceRun[]): Promise<boolean> {
    for (;;) {
      const relapsed = runs.filter(({ tracker }) => tracker && !tracker.logs && tracker.look() !== 'ready')
      if (relapsed.length === 0) return true
      const ends = await Promise.all(relapsed.map((run) => this.#attempt(run, () => run.waitUntilReady())))
      if (!ends.every(Boolean)) return false
    }
  }

  #remind(): void {
    const busy = [...this.runs.values()].filter(({ state, activity }) => state === 'pending' || activity)
    const lines = busy.map(({ subject, tracker, activity }) => `${subject} (${activity ?? tracker?.verdict.summary})`)
    if (lines.length > 0) note(this.#session, `Still waiting for ${listSome(lines, 10)}.`)
  }
}
