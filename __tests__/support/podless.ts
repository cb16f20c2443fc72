import { job } from './objects.ts'

// A pod is the costliest thing that a test can ask for, and many tests are only about what owns it.

/** The real controller completes it at once. `run` only tells one version from another. */
export const instantJob = (name, run = 'true', options = {}) =>
  job(name, run, { ...options, spec: { completions: 0, ...options.spec } })

/** Options for a workload whose pods no node takes. */
export const unscheduled = { pod: { nodeSelector: { pool: 'none' } } }
