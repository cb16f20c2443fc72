import type { CoreV1Event } from '@kubernetes/client-node'
import type { KubeObject, Typed } from '../model/object.ts'
import type { Pod } from '../model/pod-spec.ts'

export type KubeEvent = Typed<CoreV1Event>

/** What stands around an object. Undefined means that it may not be read. */
export interface HealthContext {
  podsOf: (owner: KubeObject) => Pod[] | undefined
  replicaSetsOf: (owner: KubeObject) => KubeObject[] | undefined
  /** Warnings since the deploy began, oldest first. */
  warningsOf: (object: KubeObject) => KubeEvent[]
  pvcEventsOf: (claim: KubeObject) => KubeEvent[] | undefined
  /** Undefined unless the Secret is known to be missing, and that matters. Else how long to wait for someone to make it. */
  graceForMissingSecret?: (namespace: string, name: string, use: SecretUse) => number | undefined
  /** When the deploy began, by the server's clock. */
  startedAt: number
  /** Whether this run changed the object. */
  isFresh: boolean
  stableForMs?: number
  /** The object as the manifests have it, to tell their wishes from what admission or a person has added. */
  declared?: KubeObject
  /** An object of its kind that has a status, which shows that this one should get one too. */
  withStatus?: string
}

/** One reason why an object is not ready. */
export interface Cause {
  /** The same for all pods with this trouble, and from one look to the next. */
  key: string
  text: string
  /** How long it may persist before the rollout counts as hopeless. */
  graceMs: number
  /** It is being mended, and its controller may take minutes to try again. It is never hopeless while its key lasts. */
  isBeingMended?: boolean
  /** The pod runs, and only is not ready or finished yet. */
  isRunning?: boolean
  /** The pod's containers work, and it waits for a readiness gate. */
  isGate?: boolean
  /** The text quotes a probe that fails. */
  hasFailedProbe?: boolean
  pod?: string
  log?: { container: string; previous: boolean }
}

/** Counts only after `ms` in which `key` has not changed. */
export interface Hold {
  key: string
  ms: number
}

export interface Verdict {
  state: 'ready' | 'pending' | 'failed'
  summary: string
  causes: Cause[]
  /** Why it passes although it has not finished. */
  note?: string
  /** Why its passing says less than the user may think. */
  notice?: string
  /** What is wrong with it although it passes. */
  warning?: string
  /** It passes only because no controller has answered. */
  lacksStatus?: boolean
  hold?: Hold
  /** A pod that blocks the rollout until someone deletes it. */
  blocker?: Hold & { pod: Pod }
}

export const GracePeriod = { none: 0, brief: 10_000, persistent: 20_000, endless: Infinity } as const

export const ready = (summary = 'ready', extra: Partial<Verdict> = {}): Verdict => ({
  state: 'ready',
  summary,
  causes: [],
  ...extra
})

export const passed = (note: string): Verdict => ready('not waited for', { note })

export const pending = (summary: string, causes: Cause[] = []): Verdict => ({ state: 'pending', summary, causes })

export const failed = (summary: string, causes: Cause[] = []): Verdict => ({ state: 'failed', summary, causes })

export const notObserved = (): Verdict => pending('waiting for its controller')

export function timeOfEvent(event: KubeEvent): number {
  return Date.parse(
    event.series?.lastObservedTime ?? event.lastTimestamp ?? event.eventTime ?? event.metadata.creationTimestamp ?? ''
  )
}

export type SecretUse = 'pull' | 'configuration'
