import { deployment, idle } from './objects.ts'
import { unscheduled } from './podless.ts'

/** A Deployment that has replicas, which no node takes and no run waits for. */
export const unplaced = (name, options = {}) =>
  deployment(name, { ...unscheduled, notes: { wait: 'false' }, ...options })

/** A Deployment without pods that fails as soon as it is written. */
export const doomed = (name, options = {}) =>
  idle(name, {
    ...options,
    notes: { 'ready-when': 'spec.replicas=1', 'failed-when': 'spec.replicas=0', ...options.notes }
  })
