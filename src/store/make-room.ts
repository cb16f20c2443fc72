// A ResourceQuota counts the history's Secrets. Without this, a full one would block even the deploy that raises it.
import pRetry from 'p-retry'
import { secretsOverQuota } from '../kube/api-error.ts'
import { nextStepFor } from '../kube/rejection.ts'
import { messageOf, UserError } from '../model/problem.ts'
import { asSentence, listSome } from '../model/wording.ts'
import { forClosing, warn, type Session } from '../session/session.ts'
import { spareRecords, type RoomRequest } from './rules/spare-records.ts'
import { revisionOf, type StoredRelease } from './rules/stored-release.ts'
import { deleteSecrets } from './tidy-history.ts'

/** The quota's controller counts again a moment after a deletion. */
const untilRecounted = { retries: 40, factor: 1, minTimeout: 250 }

/** Creates a Secret of the release, if need be in place of its oldest revisions. */
export async function makingRoom<T>(
  session: Session,
  stored: StoredRelease,
  request: RoomRequest,
  create: () => Promise<T>
): Promise<T> {
  const explained = (error: unknown): unknown =>
    secretsOverQuota(error) > 0 ? new UserError(asSentence(messageOf(error)) + nextStepFor(error)) : error
  try {
    return await create()
  } catch (error) {
    const excess = secretsOverQuota(error)
    const spare = excess > 0 && spareRecords(stored, excess, request)
    if (!spare) throw explained(error)
    // The rollback after a timeout needs room too. A record's parts go with it, as it owns them.
    await deleteSecrets(forClosing(session), spare)
    const numbers = listSome(spare.map((record) => String(revisionOf(record))))
    warn(
      session,
      `The quota of Secrets is full, so the history has lost revision ${numbers}. Lower history-max, or raise the quota.`
    )
  }
  const shouldRetry = ({ error }: { error: Error }): boolean => secretsOverQuota(error) > 0 && !session.cancel.aborted
  return pRetry(create, { ...untilRecounted, shouldRetry }).catch((error: unknown) => {
    throw explained(error)
  })
}
