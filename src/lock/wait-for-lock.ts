import { describeRun } from '../history/outdated-run.ts'
import { RevisionDraft } from '../history/revision-draft.ts'
import { isPaused, isUnfinished, statusOf } from '../history/revisions.ts'
import { hasStatus } from '../kube/api-error.ts'
import type { JsonPatch } from '../kube/cluster.ts'
import type { Metadata } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Revision } from '../model/revision.ts'
import { formatDuration } from '../model/wording.ts'
import { note, warn, withTimeout, type Session } from '../session/session.ts'
import { readStoredRelease } from '../store/read-history.ts'
import { contentPatch, encodeSummary, readIndex, recordAddress } from '../store/record-index.ts'
import { decodeRecord, encodeWithStatus } from '../store/record.ts'
import {
  RecordAnnotation,
  revisionOf,
  type RecordIndex,
  type ReleaseRecord,
  type StoredRelease
} from '../store/rules/stored-release.ts'
import { encodeRecord } from '../store/split-record.ts'
import { isLocked, lastHeartbeat, lockedRevision, markOf } from './lock-state.ts'
import { holderOf, releasedBy, systemClock, type Clock } from './lock.ts'

/** An unfinished record as it is left for good. */
function close({ cluster, release }: Session, record: ReleaseRecord): { revision: Revision; content: string } {
  const description = 'Interrupted; a later run took over'
  // `helm uninstall` marks a revision before it finds that it cannot read the stub.
  if (record.isStub && record.data?.succeeded)
    return { revision: { ...record, status: 'deployed' }, content: encodeWithStatus(record.secret, 'deployed') }
  if (!record.data || record.data.succeeded)
    return {
      revision: { ...record, status: 'failed', description },
      content: encodeWithStatus(record.secret, 'failed', description)
    }
  const draft = new RevisionDraft(record)
  // What was approved once can be promoted again.
  if (record.data.paused) draft.pause(record.data.paused, 'the step where a promotion was interrupted', [])
  else draft.interrupt(description, cluster.connection.now())
  return { revision: draft.revision, content: encodeRecord(release, draft.revision).content }
}

/** Only if the record is still as it was when its holder was found dead. */
async function takeOver(session: Session, { resourceVersion }: Metadata, number: number, why: string): Promise<void> {
  const { cluster, release } = session
  const address = recordAddress(release, number)
  const secret = await cluster.get(address)
  if (!secret || secret.metadata.resourceVersion !== resourceVersion) return
  const record = decodeRecord(secret)
  const closed = isUnfinished(record.status) && !isPaused(record) ? close(session, record) : undefined
  const mark = releasedBy('taken-over')
  const summary = encodeSummary(closed?.revision ?? record)
  const patch: JsonPatch = [
    { op: 'test', path: '/metadata/resourceVersion', value: resourceVersion },
    {
      op: 'add',
      path: '/metadata/annotations',
      value: { ...secret.metadata.annotations, [RecordAnnotation.lock]: mark, [RecordAnnotation.summary]: summary }
    },
    ...(closed ? contentPatch(closed.content, closed.revision.status) : [])
  ]
  const taken = await cluster.patch(address, patch).catch(async (error: unknown) => {
    const current = hasStatus(error, 404, 409, 422) ? await cluster.get(address) : secret
    // With the record unchanged, it is the write itself that the server refuses.
    if (current?.metadata.resourceVersion === resourceVersion) throw error
    return current
  })
  if (!taken || markOf(taken.metadata) !== mark) return
  const fate = closed ? `, which is now marked ${statusOf(closed.revision)}` : ''
  warn(session, `Took over from ${describeRun(record.data?.run)}, ${why} revision ${number}${fate}.`)
}

/** Returns once this record no longer locks the release, or has changed hands. */
async function waitUntilFree(session: Session, locked: ReleaseRecord, first: RecordIndex, clock: Clock): Promise<void> {
  const { cluster, release } = session
  const { number } = locked
  let seen = { at: NaN, since: 0 }
  let toldAt = -Infinity
  for (let index = first; ; index = await readIndex(cluster, release)) {
    const record = index.records.at(-1)
    if (!record || revisionOf(record) !== number || !isLocked(record)) return
    if (holderOf(markOf(record)) !== holderOf(markOf(locked.secret.metadata))) return
    // Helm gives up on a stub at once, and leaves its mark behind.
    if (locked.isStub && !markOf(record)) return takeOver(session, record, number, 'as Helm cannot work on the large')
    const { at, expiryMs } = lastHeartbeat(record, index)
    if (at !== seen.at) seen = { at, since: clock.now() }
    const silentMs = Math.max(cluster.connection.now() - at, clock.now() - seen.since)
    if (silentMs >= expiryMs) return takeOver(session, record, number, `silent for ${formatDuration(silentMs)} on`)
    if (clock.now() - toldAt >= 14_000) {
      toldAt = clock.now()
      const expiry = markOf(record) ? '' : ` It counts as abandoned in ${formatDuration(expiryMs - silentMs)}.`
      note(session, `Waiting for ${describeRun(locked.data?.run)}, which holds revision ${number}.${expiry}`)
    }
    await clock.sleep(500, cluster.signal)
  }
}

/**
 * The release, once nobody holds it, or once `waitsFor`, which hears of each holder, says no. After a wait, the session
 * that is returned has its full time again.
 */
export async function waitForLock(
  session: Session,
  waitsFor: (locked: ReleaseRecord) => Promise<boolean> | boolean = () => true,
  clock = systemClock
): Promise<{ stored: StoredRelease; session: Session }> {
  let stored = await readStoredRelease(session, true)
  let locked = lockedRevision(stored)
  if (!locked) return { stored, session }

  const waiting = withTimeout(session)
  try {
    while (locked && (await waitsFor(locked))) {
      await waitUntilFree(waiting, locked, stored.index, clock)
      stored = await readStoredRelease(waiting)
      locked = lockedRevision(stored)
    }
  } catch (error) {
    if (!waiting.cluster.signal.aborted || session.cancel.aborted) throw error
    const waited = formatDuration(session.settings.timeout)
    throw new UserError(
      `After ${waited}, ${describeRun(locked?.data?.run)} still holds revision ${locked?.number}. Nothing was changed. Run again once it has ended.`
    )
  }
  return { stored, session: withTimeout(session) }
}
