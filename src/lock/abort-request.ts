import { describeRun } from '../history/outdated-run.ts'
import { ignoring } from '../kube/api-error.ts'
import { fromJson, toJson } from '../model/json.ts'
import type { Run } from '../model/revision.ts'
import type { ReleaseAccess, Session } from '../session/session.ts'
import { recordAddress, recordsIn } from '../store/record-index.ts'
import { recordName } from '../store/record.ts'
import { RecordAnnotation, type ReleaseRecord } from '../store/rules/stored-release.ts'
import { Interruption, pause } from '../system/signals.ts'
import { markOf } from './lock-state.ts'
import { holderOf } from './lock.ts'

// How `abort` reaches the run that holds the lock: by an annotation on its record.

interface AbortRequest {
  /** It means nothing to a later holder of the same record. */
  holder?: string
  by: Run
}

const lookEveryMs = 2000

export async function requestAbort({ cluster, release, run }: Session, locked: ReleaseRecord): Promise<void> {
  const request: AbortRequest = { holder: holderOf(markOf(locked.secret.metadata)), by: run }
  const metadata = { uid: locked.uid, annotations: { [RecordAnnotation.abort]: toJson(request) } }
  await cluster.patch(recordAddress(release, locked.number), { metadata }).catch(ignoring(404, 409, 422))
}

async function readRequest({ cluster, release }: ReleaseAccess, revision: number): Promise<AbortRequest | undefined> {
  const fieldSelector = `metadata.name=${recordName(release, revision)}`
  const [record] = (await cluster.metadata(recordsIn(release), { fieldSelector })) ?? []
  const text = record?.annotations?.[RecordAnnotation.abort]
  return text ? (fromJson(text) as AbortRequest) : undefined
}

/** Looks until a request has come, or else rejects once `signal` is aborted. A short deploy has ended before the first look. */
export async function awaitAbort(
  access: ReleaseAccess,
  revision: number,
  holder: string,
  signal: AbortSignal
): Promise<Interruption> {
  const cluster = access.cluster.with({ signal, isUrgent: true, attempts: 1 })
  for (;;) {
    await pause(lookEveryMs, signal)
    const request = await readRequest({ ...access, cluster }, revision).catch(() => undefined)
    signal.throwIfAborted()
    if (request?.holder !== holder) continue
    const { by } = request
    const actor = by.workflow && by.actor ? `, started by ${by.actor}` : ''
    return new Interruption('abort', `Aborted by ${describeRun(by)}${actor}.`)
  }
}
