import { ignoring } from '../kube/api-error.ts'
import type { JsonPatch } from '../kube/cluster.ts'
import { toJson } from '../model/json.ts'
import type { Metadata } from '../model/object.ts'
import type { Run, StoredRevision } from '../model/revision.ts'
import type { ReleaseAccess } from '../session/session.ts'
import { contentPatch, recordAddress, secretAddress } from './record-index.ts'
import { encodeWithStatus } from './record.ts'
import { RecordAnnotation } from './rules/stored-release.ts'
import type { Tidying } from './rules/tidying.ts'

export async function deleteSecrets({ cluster, release }: ReleaseAccess, secrets: Metadata[]): Promise<void> {
  await Promise.all(secrets.map(({ name, uid }) => cluster.delete(secretAddress(release, name), uid, 'Background')))
}

export async function tidyHistory(access: ReleaseAccess, { toDelete, newStatuses }: Tidying): Promise<void> {
  const updates = newStatuses.map(({ record, status }) => {
    const isSame: JsonPatch = [{ op: 'test', path: '/metadata/uid', value: record.uid }]
    const patch = [...isSame, ...contentPatch(encodeWithStatus(record.secret, status), status)]
    return access.cluster.patch(recordAddress(access.release, record.number), patch).catch(ignoring(404, 422))
  })
  await Promise.all([deleteSecrets(access, toDelete), ...updates])
}

/** Remembers that a later run wanted this very revision, so that an earlier run cannot replace it. */
export async function confirmRecord(
  { cluster, release }: ReleaseAccess,
  record: StoredRevision,
  run: Run,
  isRollback: boolean
): Promise<void> {
  const at = new Date(cluster.connection.now()).toISOString()
  const confirmation = toJson({ run, at, isRollback: isRollback || undefined })
  const metadata = { uid: record.uid, annotations: { [RecordAnnotation.confirmed]: confirmation } }
  await cluster.patch(recordAddress(release, record.number), { metadata }).catch(ignoring(404, 409, 422))
}
