import type { Pod } from '../model/pod-spec.ts'
import type { Verdict } from './verdict.ts'

export interface Judgement {
  /** `hopeless` is a pending object whose trouble has lasted longer than its grace period. */
  state: 'ready' | 'pending' | 'hopeless' | 'failed'
  /** Ready, but not yet for long enough. */
  isSettling: boolean
  podToDelete?: Pod
}

/** Turns one object's verdicts, moment by moment, into a decision. It is told the time and reads no clock. */
export class VerdictTimer {
  #since = new Map<string, number>()
  #beingMended = new Set<string>()

  consider(verdict: Verdict, now: number): Judgement {
    const since = new Map<string, number>()
    const hasLasted = (key: string, ms: number): boolean => {
      since.set(key, this.#since.get(key) ?? now)
      return now - (since.get(key) ?? now) >= ms
    }
    const { state, causes, hold, blocker } = verdict
    const beingMended = causes.filter(({ key, isBeingMended }) => isBeingMended || this.#beingMended.has(key))
    this.#beingMended = new Set(beingMended.map(({ key }) => key))
    const exhausted = causes.filter(
      ({ key, graceMs }) => hasLasted(`cause/${key}`, graceMs) && !this.#beingMended.has(key)
    )
    const isSettling = state === 'ready' && hold !== undefined && !hasLasted(`hold/${hold.key}`, hold.ms)
    const podToDelete = blocker && hasLasted(`blocker/${blocker.key}`, blocker.ms) ? blocker.pod : undefined
    this.#since = since
    if (state === 'pending' && exhausted.length > 0) return { state: 'hopeless', isSettling }
    return { state: isSettling ? 'pending' : state, isSettling, podToDelete }
  }
}
