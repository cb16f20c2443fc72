import { ignoring } from '../kube/api-error.ts'
import type { JsonPatch } from '../kube/cluster.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Run } from '../model/revision.ts'
import { formatDuration } from '../model/wording.ts'
import { pause } from '../system/signals.ts'
import { lockState, lockTiming, released } from './lock.ts'
import { encodeWithStatus, RecordAnnotation, type ReleaseRecord } from './record.ts'
import { note, warn, withTimeout, type Session } from '../session/session.ts'
import { contentPatch, readHistory, recordAddress } from './store.ts'

/** Helm renews nothing, so only age tells that it has died. */
const helmExpiryMs = 15 * 60_000

const isUnfinished = (status: string | undefined): boolean => /^(pending|uninstalling)/.test(status ?? '')

export function isLocked(secret: KubeObject): boolean {
  return (lockState(secret)?.isHeld ?? false) || isUnfinished(secret.metadata.labels?.status)
}

export function describeRun(run: Run | undefined): string {
  if (!run) return 'Helm'
  const name = run.workflow ? `run ${run.number} of ${run.workflow}` : `${run.actor ?? 'someone'} at a command line`
  return run.url ? `${name} (${run.url})` : name
}

function signOfLife(secret: KubeObject): { at: number; expiryMs: number } {
  const { labels, creationTimestamp } = secret.metadata
  const heartbeat = annotationOf(secret, RecordAnnotation.heartbeat)
  if (heartbeat) return { at: Date.parse(heartbeat), expiryMs: lockTiming.takeoverMs }
  const times = [creationTimestamp, ...(secret.metadata.managedFields ?? []).map(({ time }) => time)]
  // An uninstall reuses the deployed record, so its age is that of the last change.
  const at = Math.max(
    ...(labels?.status === 'uninstalling' ? times : times.slice(0, 1)).map((time) => Date.parse(time ?? '') || 0)
  )
  return { at, expiryMs: helmExpiryMs }
}

async function takeOver(session: Session, record: ReleaseRecord, secret: KubeObject, silentMs: number): Promise<void> {
  const who = describeRun(record.data?.run)
  const annotations = { ...secret.metadata.annotations, [RecordAnnotation.lock]: `taken-over/${released}` }
  const patch: JsonPatch = [
    { op: 'test', path: '/metadata/resourceVersion', value: secret.metadata.resourceVersion },
    { op: 'add', path: '/metadata/annotations', value: annotations }
  ]
  const wasPending = isUnfinished(secret.metadata.labels?.status)
  if (wasPending)
    patch.push(
      ...contentPatch(encodeWithStatus({ ...record, secret }, 'failed', 'Interrupted; a later run took over'), 'failed')
    )
  const address = recordAddress(session.release, record.number)
  const taken =
    (await session.cluster.patch(address, patch).catch(ignoring(404, 409, 422))) ?? (await session.cluster.get(address))
  if (!taken || lockState(taken)?.holder !== 'taken-over') return
  const fate = wasPending ? ', which is now marked failed' : ''
  warn(session, `Took over from ${who}, silent for ${formatDuration(silentMs)} on revision ${record.number}${fate}.`)
}

/** Returns once this record no longer locks the release. */
async function outlast(session: Session, record: ReleaseRecord): Promise<void> {
  const { cluster, release } = session
  let secret: KubeObject | undefined = record.secret
  let unchangedSince = performance.now()
  let toldAt = -Infinity
  while (secret && isLocked(secret)) {
    const { at, expiryMs } = signOfLife(secret)
    const silentMs = Math.max(cluster.connection.now() - at || 0, performance.now() - unchangedSince)
    if (silentMs >= expiryMs) return takeOver(session, record, secret, silentMs)
    if (performance.now() - toldAt >= 14_000) {
      toldAt = performance.now()
      const expiry =
        expiryMs === helmExpiryMs ? ` It counts as abandoned in ${formatDuration(expiryMs - silentMs)}.` : ''
      note(session, `Waiting for ${describeRun(record.data?.run)}, which holds revision ${record.number}.${expiry}`)
    }
    await pause(500, cluster.signal)
    const next: KubeObject | undefined = await cluster.get(recordAddress(release, record.number))
    if (next?.metadata.resourceVersion !== secret.metadata.resourceVersion) unchangedSince = performance.now()
    secret = next
  }
}

/** The history, once nobody holds the release. After a wait, the session that is returned has its full time again. */
export async function waitForLock(session: Session): Promise<{ history: ReleaseRecord[]; session: Session }> {
  let history = await readHistory(session)
  let latest = history.at(-1)
  if (!latest || !isLocked(latest.secret)) return { history, session }

  const waiting = withTimeout(session)
  try {
    while (latest && isLocked(latest.secret)) {
      await outlast(waiting, latest)
      history = await readHistory(waiting)
      latest = history.at(-1)
    }
  } catch (error) {
    if (!waiting.cluster.signal.aborted || session.cancel.aborted) throw error
    const waited = formatDuration(session.settings.timeout)
    throw new UserError(
      `After ${waited}, ${describeRun(latest?.data?.run)} still holds revision ${latest?.number}. Nothing was changed. Run again once it has ended.`
    )
  }
  return { history, session: withTimeout(session) }
}
