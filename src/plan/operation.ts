import type { Check } from '../model/check.ts'
import type { ObjectId } from '../model/identity.ts'
import type { Problem } from '../model/problem.ts'
import type { DesiredRelease } from './desired-release.ts'
import type { Deletion, ResourceChange } from './snapshot.ts'

/** What an operation does. `key` names one of the plan's changes, or of the deletions that were confirmed before. */
export type Task =
  /** Does nothing: it stands for all that it comes after. */
  | { type: 'barrier' }
  | { type: 'createNamespace' }
  | { type: 'freeNodePort'; service: ObjectId; port: number }
  /** Carries out a change: a create, apply, patch or replace, or the run of a Job. */
  | { type: 'apply'; key: string; mayBeOutdated: boolean }
  | { type: 'awaitReady'; key: string }
  /** Gives a Job its TTL, once its result is stored. */
  | { type: 'restoreTtl'; key: string }
  | { type: 'stopJob'; key: string }
  /** Waits until all that was waited for is ready at the same moment. */
  | { type: 'verify' }
  /** For links that hold a value which was not known before the writes. */
  | { type: 'checkWiring' }
  | { type: 'check'; check: Check }
  | { type: 'fail'; problems: Problem[] }
  /** Fills in the notes and the address. */
  | { type: 'conclude'; desired: DesiredRelease }
  /** Stores the revision as `deployed`. With `isLast`, the lock goes in the same write. */
  | { type: 'commit'; desired: DesiredRelease; isLast: boolean }
  /** Ends an uninstall. */
  | { type: 'dropHistory'; withNamespace: boolean }
  /** With `rereads` each decision is made again, and can only become more careful. */
  | { type: 'confirmDeletions'; deletions: Deletion[]; rereads: boolean }
  | { type: 'delete'; key: string; isAwaited: boolean }
  | { type: 'awaitGone'; key: string }

export type Operation = Task & {
  id: string
  /** It starts once all of these have succeeded. */
  after: string[]
}

/** All that a run does to the cluster, as plain data. */
export interface Plan {
  changes: ResourceChange[]
  operations: Operation[]
  /** Whether one failure stops the operations that do not depend on it, too. */
  stopsOnFailure: boolean
}

export const barrier = (id: string, after: string[]): Operation => ({ type: 'barrier', id, after })

export const idsOf = (operations: Operation[]): string[] => operations.map(({ id }) => id)

/** A failure of one of these leaves something over, and breaks nothing. */
export const isDeletion = ({ type }: Operation): boolean =>
  type === 'confirmDeletions' || type === 'delete' || type === 'awaitGone'

/** Each part after all of the one before it. */
export function inSequence(...parts: Operation[][]): Operation[] {
  return parts
    .filter((part) => part.length > 0)
    .flatMap((part, index, all) => {
      const before = all[index - 1]
      if (!before) return part
      const id = `between ${before.at(-1)?.id} and ${part.at(-1)?.id}`
      return [barrier(id, idsOf(before)), ...part.map((one) => ({ ...one, after: [...one.after, id] }))]
    })
}
