import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { remembered } from '../model/collections.ts'

/** Why a signal was aborted. */
export class Interruption extends Error {
  readonly kind: 'timeout' | 'cancel' | 'abort' | 'lock-lost' | 'stop'

  constructor(kind: Interruption['kind'], message: string) {
    super(message)
    this.kind = kind
  }
}

export interface Scope {
  signal: AbortSignal
  abort: (reason?: Error) => void
}

/** A signal that follows its parents and can also be aborted alone. Hundreds of requests may listen to it. */
export function scopeOf(...parents: AbortSignal[]): Scope {
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  const abort = (reason: Error = new Interruption('stop', 'Stopped.')): void => controller.abort(reason)
  for (const parent of parents) {
    if (parent.aborted) abort(parent.reason as Error)
    else parent.addEventListener('abort', () => abort(parent.reason as Error), { signal: controller.signal })
  }
  return { signal: controller.signal, abort }
}

export function timeLimited(ms: number, message: string, ...parents: AbortSignal[]): AbortSignal {
  const scope = scopeOf(...parents)
  setTimeout(() => scope.abort(new Interruption('timeout', message)), ms).unref()
  return scope.signal
}

/** A signal searches all its listeners to add or remove one, so the thousands of requests of a run share one. */
const listeners = new WeakMap<AbortSignal, Set<() => void>>()

/** Returns the function that stops listening. */
export function whenAborted(signal: AbortSignal, act: () => void): () => void {
  const acts = remembered(listeners, signal, () => {
    signal.addEventListener('abort', () => acts.forEach((one) => one()))
    return new Set()
  })
  if (signal.aborted) act()
  else acts.add(act)
  return () => void acts.delete(act)
}

/** Aborts `ms` after its parent does. */
export function delayed(parent: AbortSignal, ms: number): AbortSignal {
  const scope = scopeOf()
  whenAborted(parent, () => setTimeout(() => scope.abort(parent.reason as Error), ms).unref())
  return scope.signal
}

/** Rejects with the signal's own reason, which node:timers would wrap. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted())
}

/** Stops waiting for work that is shared, and so cannot itself be aborted. */
export function until<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopListening = whenAborted(signal, () => reject(signal.reason as Error))
    work.then(resolve, reject).finally(stopListening)
  })
}
