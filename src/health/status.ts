import { listAt, textAt, valueAt } from '../model/field-path.ts'
import type { KubeObject } from '../model/object.ts'

// What any object says about itself.

export interface Condition {
  type: string
  status: string
  reason?: string
  message?: string
  severity?: string
  observedGeneration?: number
  lastUpdateTime?: string
  lastTransitionTime?: string
}

/** A condition that speaks of an older generation is left out. */
export function conditionOf(object: KubeObject, type: string): Condition | undefined {
  const found = listAt(object, 'status', 'conditions').find(
    (item) => textAt(item, 'type')?.toLowerCase() === type.toLowerCase()
  )
  return isBehind(object, valueAt(found, 'observedGeneration')) ? undefined : (found as Condition | undefined)
}

export function isTrue(object: KubeObject, type: string): boolean {
  return conditionOf(object, type)?.status === 'True'
}

export function describeCondition({ type, status, reason, message }: Condition): string {
  return [`${type} is ${status}${reason ? ` (${reason})` : ''}`, message].filter(Boolean).join(': ')
}

function isBehind(object: KubeObject, observed: unknown): boolean {
  return observed !== undefined && observed !== null && Number(observed) < (object.metadata.generation ?? 0)
}

export function isStatusStale(object: KubeObject): boolean {
  return isBehind(object, valueAt(object, 'status', 'observedGeneration'))
}

/** For the built-in controllers, which always say what they have seen. */
export function isObserved(object: KubeObject): boolean {
  return !isBehind(object, valueAt(object, 'status', 'observedGeneration') ?? 0)
}
