import { ApiError } from '../kube/api-error.ts'
import { resolveDeferred } from '../manifest/deferred.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { jobEnd } from '../health/job.ts'
import type { Failure, Result } from '../model/run-report.ts'
import { messageOf, placeOf, Refusal, type Problem } from '../model/problem.ts'
import { remembered } from '../model/remembered.ts'
import { listSome } from '../model/wording.ts'
import { urlOf } from '../plan/url.ts'
import { reachableFrom } from '../plan/explicit-edges.ts'
import { isBarrier } from '../plan/graph.ts'
import { Names } from '../plan/names.ts'
import type { Edge, Plan, Step } from '../plan/plan.ts'
import { isHeldBack, stepResult } from '../plan/results.ts'
import type { LiveState } from '../preflight/live-state.ts'
import { problemsFor } from '../preflight/rejection.ts'
import type { Lock } from '../store/lock.ts'
import { forClosing, note, type Session } from '../session/session.ts'
import { Interruption, scopeOf, type Scope } from '../system/signals.ts'
import { Course, type Ground } from './resource-run.ts'
import { diagnose } from './diagnosis.ts'
import { jobOutput, stopJob } from './job-keeper.ts'
import type { Ledger } from '../store/revision-draft.ts'
import type { Observer } from './watches.ts'

const reminderMs = 10_000

export interface Launch {
  session: Session
  plan: Plan
  state: LiveState
  observer: Observer
  ledger: Ledger
  lock?: Lock
}

/** Executes a plan's steps as a graph: everything that is free runs at once. */
export class Rollout {
  readonly courses = new Map<string, Course>()
  readonly #session: Session
  readonly #plan: Plan
  readonly #lock?: Lock
  readonly #names: Names
  readonly #stop: Scope
  readonly #written = new Map<string, Promise<boolean>>()
  readonly #ready = new Map<string, Promise<boolean>>()
  readonly #problems: Problem[] = []
  readonly #stoppedJobs = new Set<Course>()

  constructor({ session, plan, state, observer, ledger, lock }: Launch) {
    const { settings } = session
    const { graph, target, history, inventory, hashKey } = plan
    this.#session = session
    this.#plan = plan
    this.#lock = lock
    this.#names = new Names(target.resources)
    // A write that is under way is left to finish, so that a cleanup knows whether it happened.
    this.#stop = scopeOf(session.cluster.signal)
    const latest = (key: string): Promise<Course['latest']> => Promise.resolve(this.courses.get(key)?.latest)
    const ground: Ground = {
      session,
      observer,
      ledger,
      lock,
      stopped: this.#stop.signal,
      examination: { session, state, target, history, inventory, hashKey },
      knowledge: { session, state, graph, names: this.#names, readyObject: latest, writtenObject: latest }
    }
    const needed = new Set([...graph.values()].flat().flatMap(({ on, until }) => (until === 'ready' ? on : [])))
    for (const step of plan.steps) {
      const { key, directives } = step.resource
      const isAwaited =
        needed.has(key) ||
        directives.hook !== undefined ||
        (directives.wait && (settings.wait || target.occasion === 'delete'))
      this.courses.set(key, new Course(ground, step, isAwaited))
    }
  }

  /** True if every one of these steps was written and, where it is waited for, is ready. */
  async run(steps: Step[]): Promise<boolean> {
    const courses = steps.flatMap(({ resource }) => this.courses.get(resource.key) ?? [])
    for (const course of courses) course.prepare()
    const reminder = setInterval(() => this.#remind(), reminderMs)
    try {
      const ends = courses.map(({ step: { resource }, isAwaited }) =>
        this.#reach(resource.key, isAwaited ? 'ready' : 'written')
      )
      return (await Promise.all(ends)).every(Boolean) && (await this.#staysReady(courses))
    } finally {
      clearInterval(reminder)
    }
  }

  /** Text with its references filled in from the objects as they now are. */
  resolve(text: string): string {
    const { namespace } = this.#session.release
    return resolveDeferred(text, (name) => this.courses.get(this.#names.find(name, namespace).key)?.latest).value
  }

  summary(): Pick<Result, 'resources' | 'jobs' | 'url'> {
    const courses = [...this.courses.values()]
    const jobs = courses.flatMap((course) => {
      const { latest, step } = course
      return latest && isKind(latest, Kind.job)
        ? [[step.resource.declaredName, jobOutput(latest, this.#stoppedJobs.has(course))] as const]
        : []
    })
    return {
      resources: courses.map(({ step, state }) => stepResult(step, state)),
      jobs: Object.fromEntries(jobs),
      url: urlOf(
        courses.flatMap(({ step, latest }) => (step.resource.directives.mode === 'external' ? [] : (latest ?? [])))
      )
    }
  }

  /** After a failure: says why, and then stops the Jobs that were given up on. */
  async explain(): Promise<Pick<Result, 'problems' | 'failures' | 'remarks'>> {
    const closing = forClosing(this.#session)
    const reason: unknown = this.#session.cluster.signal.reason
    const interruption = reason instanceof Interruption ? reason : undefined
    const isTimeout = interruption?.kind === 'timeout'
    const courses = [...this.courses.values()]
    const isTroubled = ({ state, sentry }: Course): boolean =>
      state === 'failed' ||
      (state === 'pending' &&
        (isTimeout ||
          (!interruption && (sentry?.verdict.causes.some(({ patienceMs }) => patienceMs < Infinity) ?? false))))
    const failures: Failure[] = await Promise.all(
      courses
        .filter(isTroubled)
        .toSorted((a, b) => Number(b.state === 'failed') - Number(a.state === 'failed'))
        .flatMap(({ step, sentry }) => (sentry ? diagnose(closing, step.resource, sentry, isTimeout) : []))
    )
    const problems = [...this.#problems]
    if (interruption && (!isTimeout || failures.length === 0)) problems.unshift({ message: interruption.message })
    for (const { subject, activity, step, state } of isTimeout ? courses : []) {
      if (activity && state !== 'failed')
        problems.push({ message: `${subject} was still ${activity}.`, place: placeOf(step.resource.origin) })
    }
    const remarks = this.#lock && !this.#lock.lost.aborted ? await this.#settleJobs(closing, interruption) : []
    return { problems, failures, remarks: [...remarks, ...this.#untouched()] }
  }

  async #settleJobs(closing: Session, interruption: Interruption | undefined): Promise<string[]> {
    const settle = async (course: Course): Promise<string[]> => {
      const { latest, step, sentry, subject } = course
      if (!latest || step.jobHash === undefined || !course.isAwaited || course.state === 'ready') return []
      if (jobEnd(latest))
        return course.releaseTtl(closing).then(
          () => [],
          () => []
        )
      // A cancel, or another object's failure, is no reason to cut a migration off halfway.
      const runsOn =
        interruption?.kind === 'cancel' || (!interruption && course.state !== 'failed' && sentry?.hasRunningPod)
      if (runsOn) return [`${subject} is still running. The next deploy waits for it.`]
      if (!(await stopJob(closing, step.resource, latest))) return []
      this.#stoppedJobs.add(course)
      course.recordJob()
      return [`${subject} was stopped, so that it cannot run later.`]
    }
    return (await Promise.all([...this.courses.values()].map(settle))).flat()
  }

  #untouched(): string[] {
    const all = [...this.courses.values()]
    const skipped = all.filter(({ state, step }) => isHeldBack(step, state))
    const failed = all.filter(({ state }) => state === 'failed')
    const blockerOf = ({ step }: Course): Course | undefined => {
      const reached = reachableFrom(this.#plan.graph, [step.resource.key])
      return failed.find((course) => reached.has(course.step.resource.key))
    }
    return [...Map.groupBy(skipped, (course) => (skipped.length > 500 ? undefined : blockerOf(course)))].map(
      ([blocker, courses]) => {
        const why = blocker ? `because ${blocker.subject} failed` : 'because the deploy stopped first'
        return `Not touched, ${why}: ${listSome(
          courses.map(({ subject }) => subject),
          8
        )}.`
      }
    )
  }

  #reach(key: string, until: Edge['until']): Promise<boolean> {
    const course = this.courses.get(key)
    const written = remembered(this.#written, key, async () => {
      const edges = this.#plan.graph.get(key) ?? []
      if (!(await Promise.all(edges.map((edge) => this.#reach(edge.on, edge.until)))).every(Boolean)) return false
      const hasWaited = edges.some(
        ({ on, isExplicit }) => isExplicit && (isBarrier(on) || this.courses.get(on)?.step.action !== 'none')
      )
      return !course || this.#attempt(course, () => course.write(hasWaited).then(() => true))
    })
    if (until === 'written' || !course) return written
    return remembered(
      this.#ready,
      key,
      async () => (await written) && this.#attempt(course, () => course.waitUntilReady())
    )
  }

  async #attempt(course: Course, work: () => Promise<boolean>): Promise<boolean> {
    if (this.#stop.signal.aborted) return false
    try {
      if (await work()) return true
    } catch (error) {
      if (error instanceof Interruption && error === this.#stop.signal.reason) return false
      if (error === this.#session.cluster.signal.reason) return false
      const isAboutObject = error instanceof Refusal || error instanceof ApiError
      this.#problems.push(
        ...(isAboutObject ? problemsFor(course.step.resource, error) : [{ message: messageOf(error) }])
      )
      // Nothing was changed by a write that the server refused.
      if (!course.object) course.step = { ...course.step, change: 'unchanged', restartedBy: [], overwrites: [] }
      course.state = 'failed'
    }
    if (this.#session.settings.failFast) this.#stop.abort()
    return false
  }

  /** Green means that all are ready together, not that each once was. */
  async #staysReady(courses: Course[]): Promise<boolean> {
    for (;;) {
      const relapsed = courses.filter(({ sentry }) => sentry && !sentry.logs && sentry.look() !== 'ready')
      if (relapsed.length === 0) return true
      const ends = await Promise.all(relapsed.map((course) => this.#attempt(course, () => course.waitUntilReady())))
      if (!ends.every(Boolean)) return false
    }
  }

  #remind(): void {
    const busy = [...this.courses.values()].filter(({ state, activity }) => state === 'pending' || activity)
    const lines = busy.map(({ subject, sentry, activity }) => `${subject} (${activity ?? sentry?.verdict.summary})`)
    if (lines.length > 0) note(this.#session, `Still waiting for ${listSome(lines, 10)}.`)
  }
}
