import { isGood, isUnfinished } from '../../history/revisions.ts'
import type { KubeObject, Metadata } from '../../model/object.ts'
import { prefix } from '../../model/ownership.ts'
import type { Revision, RevisionStatus, StoredRevision } from '../../model/revision.ts'

export interface RecordIndex {
  /** Oldest first. */
  records: Metadata[]
  /** The parts of split records, and heartbeats. Helm does not see them. */
  attachments: Metadata[]
  /** They belong to no revision, so no rollback and no trimming touches them. */
  holds: Metadata[]
}

export const revisionOf = ({ labels }: Metadata): number => Number(labels?.version)

export const statusIn = ({ labels }: Metadata): RevisionStatus => (labels?.status as RevisionStatus) ?? 'unknown'

export const RecordAnnotation = {
  lock: `${prefix}lock`,
  heartbeat: `${prefix}heartbeat`,
  confirmed: `${prefix}confirmed`,
  abort: `${prefix}abort`,
  summary: `${prefix}summary`
} as const

/** Where the bulk of a split record is. */
export interface PartList {
  count: number
  sha256: string
}

export interface ReleaseRecord extends StoredRevision {
  secret: KubeObject
  parts?: PartList
}

export const partSuffixes = ({ count, sha256 }: PartList): string[] =>
  Array.from({ length: count }, (_part, index) => `part-${sha256.slice(0, 8)}-${index + 1}`)

export interface StoredRelease {
  index: RecordIndex
  history: ReleaseRecord[]
}

/**
 * Whether a run needs a record's content, given the later ones that it has read, oldest first. It needs our latest, the
 * last good one, any that Helm added since, any that is not closed, and the one that an unfinished revision started from.
 */
export function mustRead(status: RevisionStatus, later: Revision[]): boolean {
  const isOpen = status !== 'superseded' && status !== 'failed'
  const isBase = later.length === 1 && isUnfinished(later[0]?.status)
  const hasGood = later.some((one) => isGood(one) || one.status === 'uninstalled')
  return isOpen || isBase || !later.some(({ data }) => data) || (!hasGood && status !== 'failed')
}
