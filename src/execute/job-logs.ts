import { linesToRead } from '../health/log-excerpt.ts'
import { statusesOf } from '../health/pods.ts'
import { hasStatus } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { LogFollower } from '../kube/log-follower.ts'
import { remembered } from '../model/collections.ts'
import { MiB } from '../model/limits.ts'
import { namespaceOf } from '../model/object.ts'
import { isOver, type Pod } from '../model/pod-spec.ts'
import { messageOf } from '../model/problem.ts'
import { asSentence } from '../model/wording.ts'
import { note, warn, type ReleaseAccess } from '../session/session.ts'
import { scopeOf, type Scope } from '../system/signals.ts'
import { hideSecretsOf, keepHidingSecretsOf, warnOfUnreadSecrets } from './pod-secrets.ts'
import type { Watches } from './watches.ts'

interface Bounds {
  lines: number
  characters: number
  readPerContainer: number
  streams: number
  /** After the verdict: the wait for any stream, and for one that is known to be behind. */
  lastLinesMs: number
  catchUpMs: number
}

const inDeploy: Bounds = {
  lines: 1000,
  characters: 256 * 1024,
  readPerContainer: 8 * MiB,
  streams: 5,
  lastLinesMs: 700,
  catchUpMs: 8000
}

/** The Job of `run` is removed afterwards, so what is not shown is lost. */
const inRun: Bounds = {
  lines: Infinity,
  characters: 64 * MiB,
  readPerContainer: 128 * MiB,
  streams: 20,
  lastLinesMs: 10_000,
  catchUpMs: 30_000
}

/** Streams one Job's logs as it runs, and keeps their ends: a Job that fails may delete its pods at once. */
export class JobLogs {
  readonly #access: ReleaseAccess
  readonly #watches: Watches
  readonly #subject: string
  readonly #scope: Scope
  /** By pod and container. One lasts through restarts, so that no run's lines are shown twice. */
  readonly #followers = new Map<string, LogFollower>()
  readonly #followedRuns = new Set<string>()
  readonly #open = new Map<LogFollower, Promise<void>>()
  readonly #tails = new Map<string, string[]>()
  readonly #bounds: Bounds
  #pods: Pod[] = []
  #lines = 0
  #characters = 0

  constructor(access: ReleaseAccess, watches: Watches, subject: string, showsAll: boolean) {
    this.#watches = watches
    this.#access = access
    this.#subject = subject
    this.#bounds = showsAll ? inRun : inDeploy
    this.#scope = scopeOf(access.cluster.signal)
  }

  follow(pods: Pod[]): void {
    this.#pods = pods
    if (this.#scope.signal.aborted) return
    for (const pod of pods) {
      for (const { name, state, restartCount } of statusesOf(pod)) {
        const key = `${pod.metadata.name}/${name}`
        const hasLog = (state?.running ?? state?.terminated) !== undefined
        if (!hasLog && !this.#followers.has(key)) continue
        const follower = remembered(this.#followers, key, () => this.#followerOf(pod, name))
        follower.hasEnded = !state?.running || isOver(pod)
        const run = `${key}/${restartCount}`
        const isBusy = this.#open.has(follower) || this.#open.size >= this.#bounds.streams
        if (!hasLog || isBusy || this.#followedRuns.has(run)) continue
        this.#followedRuns.add(run)
        const stream = this.#stream(follower, pod, name).finally(() => this.#open.delete(follower))
        this.#open.set(follower, stream)
      }
    }
  }

  tailOf(pod: string, container: string): string[] | undefined {
    return this.#tails.get(`${pod}/${container}`)
  }

  /** The last lines may still be on their way when the verdict comes. */
  async close(): Promise<void> {
    const started = performance.now()
    const isDone = (): true | undefined => {
      this.follow(this.#pods.map((pod) => this.#latest(pod)))
      const isBehind = !this.#isFull && [...this.#open.keys()].some(({ hasEnded, whyBehind }) => hasEnded || whyBehind)
      const { lastLinesMs, catchUpMs } = this.#bounds
      return this.#open.size === 0 || performance.now() - started > (isBehind ? catchUpMs : lastLinesMs) || undefined
    }
    await this.#watches.until(isDone, this.#scope.signal).catch(() => undefined)
    this.#scope.abort()
    await Promise.all(this.#open.values())
  }

  get #isFull(): boolean {
    return this.#lines > this.#bounds.lines || this.#characters > this.#bounds.characters
  }

  /** The watch of a Job's pods may be behind that of the Job. */
  #latest(pod: Pod): Pod {
    const all = isOver(pod) ? [] : this.#watches.objectsIn({ type: knownTypes.pod, namespace: namespaceOf(pod) })
    return all?.find(({ metadata }) => metadata.uid === pod.metadata.uid) ?? pod
  }

  #subjectOf(pod: Pod, container: string): string {
    return statusesOf(pod).length > 1 ? `${this.#subject} ${container}` : this.#subject
  }

  #followerOf(pod: Pod, container: string): LogFollower {
    const cluster = this.#access.cluster.with({ signal: this.#scope.signal })
    const source = { namespace: namespaceOf(pod), pod: pod.metadata.name, container }
    const subject = this.#subjectOf(pod, container)
    return new LogFollower(cluster, source, this.#bounds.readPerContainer, {
      onLine: (text) => {
        const tail = remembered(this.#tails, `${source.pod}/${container}`, () => [])
        if (tail.push(text) > linesToRead) tail.shift()
        this.#show(subject, text)
      },
      onGap: (reason) => this.#admitGap(pod, container, reason)
    })
  }

  async #stream(follower: LogFollower, pod: Pod, container: string): Promise<void> {
    try {
      keepHidingSecretsOf(this.#watches, pod)
      if (!(await hideSecretsOf(this.#access.cluster, [pod]))) return warnOfUnreadSecrets(this.#access, this.#subject)
      await follower.follow()
    } catch (error) {
      if (hasStatus(error, 403))
        return warn(this.#access, `Without access to pod logs, they are not shown: ${messageOf(error)}`)
      const reason = this.#scope.signal.aborted ? follower.whyBehind : messageOf(error)
      if (reason) this.#admitGap(pod, container, reason)
    }
  }

  #admitGap(pod: Pod, container: string, reason: string): void {
    // What came before a gap is not the end of the log.
    this.#tails.delete(`${pod.metadata.name}/${container}`)
    if (!this.#isFull)
      warn(
        this.#access,
        asSentence(`Lines may be missing from the log of ${this.#subjectOf(pod, container)}: ${reason}`)
      )
  }

  #show(subject: string, text: string): void {
    if (this.#isFull) return
    this.#lines++
    this.#characters += text.length
    if (this.#isFull)
      note(this.#access, `${this.#subject} logs more than is shown here. Read the rest with kubectl logs.`)
    else this.#access.tell({ type: 'log', subject, text })
  }
}
