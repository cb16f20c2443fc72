import { linesToRead } from '../health/log-excerpt.ts'
import { statusesOf } from '../health/pods.ts'
import { hasStatus } from '../kube/api-error.ts'
import { followLog, isMissingLog } from '../kube/logs.ts'
import { MiB } from '../model/limits.ts'
import type { Pod } from '../model/pod-spec.ts'
import { messageOf } from '../model/problem.ts'
import { note, warn, type ReleaseAccess } from '../session/session.ts'
import { pause, scopeOf, type Scope } from '../system/signals.ts'
import { hideSecretsOf, keepHidingSecretsOf, warnOfUnreadSecrets } from './pod-secrets.ts'
import type { Watches } from './watches.ts'

const inDeploy = { lines: 1000, characters: 256 * 1024, bytesPerStream: 8 * MiB, streams: 5, lastLinesMs: 700 }

/** The Job of `run` is removed afterwards, so what is not shown is lost. */
const inRun = { lines: Infinity, characters: 64 * MiB, bytesPerStream: 128 * MiB, streams: 20, lastLinesMs: 10_000 }

/** Streams one Job's logs as it runs, and keeps their ends: a Job that fails may delete its pods at once. */
export class JobLogs {
  readonly #access: ReleaseAccess
  readonly #watches: Watches
  readonly #subject: string
  readonly #scope: Scope
  readonly #followed = new Set<string>()
  readonly #open = new Set<Promise<void>>()
  readonly #tails = new Map<string, string[]>()
  readonly #bounds: typeof inDeploy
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
    for (const pod of pods) {
      const statuses = statusesOf(pod)
      for (const { name, state, restartCount } of statuses) {
        const run = `${pod.metadata.name}/${name}/${restartCount}`
        if (
          !(state?.running ?? state?.terminated) ||
          this.#followed.has(run) ||
          this.#open.size >= this.#bounds.streams
        )
          continue
        this.#followed.add(run)
        const stream = this.#stream(pod, name, statuses.length > 1 ? `${this.#subject} ${name}` : this.#subject)
        this.#open.add(stream)
        void stream.then(() => this.#open.delete(stream))
      }
    }
  }

  tailOf(pod: string, container: string): string[] | undefined {
    return this.#tails.get(`${pod}/${container}`)
  }

  /** The last lines may still be on their way when the verdict comes. */
  async close(): Promise<void> {
    await Promise.race([
      Promise.all(this.#open),
      pause(this.#bounds.lastLinesMs, this.#scope.signal).catch(() => undefined)
    ])
    this.#scope.abort()
  }

  async #stream(pod: Pod, container: string, subject: string): Promise<void> {
    const cluster = this.#access.cluster.with({ signal: this.#scope.signal })
    const source = { namespace: pod.metadata.namespace ?? '', pod: pod.metadata.name, container }
    const tail: string[] = []
    try {
      keepHidingSecretsOf(this.#watches, pod)
      if (!(await hideSecretsOf(this.#access.cluster, [pod]))) return warnOfUnreadSecrets(this.#access, this.#subject)
      for await (const text of followLog(cluster, source, this.#bounds.bytesPerStream)) {
        if (isMissingLog(text)) continue
        if (tail.push(text) > linesToRead) tail.shift()
        this.#tails.set(`${source.pod}/${container}`, tail)
        this.#show(subject, text)
      }
    } catch (error) {
      if (hasStatus(error, 403))
        warn(this.#access, `Without access to pod logs, they are not shown: ${messageOf(error)}`)
      // A stream that broke off does not have the last lines.
      if (!cluster.signal.aborted) this.#tails.delete(`${source.pod}/${container}`)
    }
  }

  #show(subject: string, text: string): void {
    const isFull = (): boolean => this.#lines > this.#bounds.lines || this.#characters > this.#bounds.characters
    if (isFull()) return
    this.#lines++
    this.#characters += text.length
    if (isFull()) note(this.#access, `${this.#subject} logs more than is shown here. Read the rest with kubectl logs.`)
    else this.#access.tell({ type: 'log', subject, text })
  }
}
