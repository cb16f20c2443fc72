import { deletionResult } from '../changes/results.ts'
import { isDue } from '../deletion/rules/deletion.ts'
import type { Tell } from '../model/progress.ts'
import type { ResourceResult } from '../model/run-report.ts'
import { count, listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { notice } from '../session/session.ts'

/** The deletions of a run that deletes nothing, or has not deleted yet. */
export function pendingDeletions(tell: Tell, prunes: boolean, { deletions, removes }: Snapshot): ResourceResult[] {
  const why = prunes ? 'left for the next run that waits' : 'prune is off'
  const due = deletions.filter(isDue)
  if (!removes && due.length > 0) {
    const names = listSome(due.map(({ entry }) => `${entry.kind}/${entry.name}`))
    notice({ tell }, `Not deleted (${why}): ${count(due.length, 'object')} no longer in the manifests: ${names}.`)
  }
  return deletions.flatMap((deletion) =>
    deletionResult(deletion, removes ? 'planned' : 'left', removes ? undefined : why)
  )
}
