import { ignoring } from '../kube/api-error.ts'
import type { Address, Collection, JsonPatch, Selector } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { ReleaseId } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import type { Revision } from '../model/revision.ts'
import { revisionsToTrim } from '../plan/history.ts'
import { decodeRecord, encodeWithStatus, RecordAnnotation, recordName, type ReleaseRecord } from './record.ts'
import type { Session } from '../session/session.ts'

export const recordsIn = ({ namespace }: ReleaseId): Collection => ({ type: knownTypes.secret, namespace })

export const recordSelector = ({ name }: ReleaseId): Selector => ({ labelSelector: `owner=helm,name=${name}` })

export const recordAddress = (release: ReleaseId, revision: number): Address => ({
  ...recordsIn(release),
  name: recordName(release, revision)
})

export const annotationPointer = (name: string): string => `/metadata/annotations/${name.replaceAll('/', '~1')}`

/** Helm keeps the status twice: in the record, and in a label that it searches by. */
export function contentPatch(encoded: string, status: string): JsonPatch {
  return [
    { op: 'add', path: '/data/release', value: encoded },
    { op: 'add', path: '/metadata/labels/status', value: status }
  ]
}

export async function readHistory({ cluster, release }: Session): Promise<ReleaseRecord[]> {
  const { items } = await cluster.list(recordsIn(release), recordSelector(release))
  return items.map(decodeRecord).sort((a, b) => a.number - b.number)
}

export async function deleteRecords({ cluster, release }: Session, records: ReleaseRecord[]): Promise<void> {
  await Promise.all(records.map(({ number, uid }) => cluster.delete(recordAddress(release, number), uid, 'Background')))
}

/** Gives the earlier records their final status once `latest` has its own, and trims them to `history-max`. */
export async function tidyHistory(session: Session, earlier: ReleaseRecord[], latest: Revision): Promise<void> {
  const { cluster, release, settings } = session
  const statusOf = ({ status }: ReleaseRecord): string => {
    if (status === 'deployed' && latest.status === 'deployed') return 'superseded'
    return status.startsWith('pending') ? 'failed' : status
  }
  const surplus = revisionsToTrim([...earlier, latest], settings.historyMax)
  const trimmed = earlier.filter((record) => surplus.includes(record))
  const outdated = earlier.filter((record) => !trimmed.includes(record) && statusOf(record) !== record.status)
  await Promise.all([
    deleteRecords(session, trimmed),
    ...outdated.map((record) => {
      const patch = contentPatch(encodeWithStatus(record, statusOf(record)), statusOf(record))
      const isSame: JsonPatch = [{ op: 'test', path: '/metadata/uid', value: record.uid }]
      return cluster.patch(recordAddress(release, record.number), [...isSame, ...patch]).catch(ignoring(404, 422))
    })
  ])
}

/** Remembers that a later run wanted this very revision, so that an earlier run cannot replace it. */
export async function confirmRecord({ cluster, release, run }: Session, record: ReleaseRecord): Promise<void> {
  const confirmation = toJson({ run, at: new Date(cluster.connection.now()).toISOString() })
  const metadata = { uid: record.uid, annotations: { [RecordAnnotation.confirmed]: confirmation } }
  await cluster.patch(recordAddress(release, record.number), { metadata }).catch(ignoring(404, 409, 422))
}
