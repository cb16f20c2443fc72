import { resultOf, type Result } from '../model/run-report.ts'
import { Lock, lockState } from '../store/lock.ts'
import type { Session } from '../session/session.ts'
import { readHistory } from '../store/store.ts'
import { RevisionDraft } from '../store/revision-draft.ts'
import { closeRevision } from './lifecycle/open-revision.ts'
import { undoAndClose } from './lifecycle/undo.ts'

/** For the post step: closes the revision that a cancelled or killed step held, and does the undo that it was asked for. */
export async function recover(session: Session, holder: string | undefined): Promise<Result> {
  const cancelled = resultOf('failed', { problems: [{ message: 'The run was cancelled.' }] })
  const history = holder ? await readHistory(session) : []
  const record = history.at(-1)
  const lock = record && lockState(record.secret)?.holder === holder ? await Lock.resume(session, record) : undefined
  if (!record || !lock)
    return holder ? { ...cancelled, remarks: ['The release has moved on since, so nothing was undone.'] } : cancelled

  const open = { lock, draft: new RevisionDraft(session, record), earlier: history.slice(0, -1) }
  if (record.status === 'deployed' || record.status === 'uninstalled') {
    await closeRevision(session, open)
    return resultOf(record.status, {
      revision: record.number,
      remarks: ['The run was cancelled after this had succeeded.']
    })
  }
  open.draft.fail('Failed: The run was cancelled.')
  return undoAndClose(session, open, { ...cancelled, revision: record.number })
}
