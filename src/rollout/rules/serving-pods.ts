import type { ContainerStatus } from '../../health/containers.ts'
import { isPodReady, statusesOf } from '../../health/pods.ts'
import { GracePeriod, type Cause } from '../../health/verdict.ts'
import { isLeaving } from '../../model/object.ts'
import type { Pod } from '../../model/pod-spec.ts'

/** A probe may miss a beat under its first load. */
const unreadyMs = 3000

/** Judges pods that users may be meeting, for which one crash is one too many. It is told the time. */
export class ServingPods {
  readonly #lastReady = new Map<string | undefined, { at: number; statuses: ContainerStatus[] }>()

  findTrouble(pods: Pod[], now: number): Cause | undefined {
    for (const pod of pods.filter((one) => !isLeaving(one))) {
      const { uid, name } = pod.metadata
      const before = this.#lastReady.get(uid)
      const statuses = statusesOf(pod)
      const ended = statuses.find((status) => {
        const was = before?.statuses.find((one) => one.name === status.name)
        return was?.state?.running && (status.restartCount > was.restartCount || status.state?.terminated)
      })
      const cause = { key: 'serving', graceMs: GracePeriod.none, pod: name }
      // An eviction says nothing about the version.
      if (pod.status?.phase === 'Failed' && pod.status.reason) continue
      if (ended) {
        const exit = ended.state?.terminated ?? ended.lastState?.terminated
        const text = `Container ${ended.name} exited with code ${exit?.exitCode} after it had been ready`
        return { ...cause, text, log: { container: ended.name, previous: !ended.state?.terminated } }
      }
      if (isPodReady(pod)) this.#lastReady.set(uid, { at: now, statuses })
      else if (before && now - before.at >= unreadyMs) return { ...cause, text: `Pod/${name} stopped being ready` }
    }
    return undefined
  }
}
