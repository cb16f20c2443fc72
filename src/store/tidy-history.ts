import { RevisionDraft } from '../history/revision-draft.ts'
import { ignoring } from '../kube/api-error.ts'
import type { JsonPatch } from '../kube/cluster.ts'
import type { ReleaseId } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import type { Metadata } from '../model/object.ts'
import type { Run, StoredRevision } from '../model/revision.ts'
import type { ReleaseAccess } from '../session/session.ts'
import { annotationPointer, contentPatch, encodeSummary, recordAddress, secretAddress } from './record-index.ts'
import { encodeWithStatus } from './record.ts'
import { RecordAnnotation, type ReleaseRecord } from './rules/stored-release.ts'
import type { ClosedPause, Tidying } from './rules/tidying.ts'
import { encodeRecord } from './split-record.ts'

export async function deleteSecrets({ cluster, release }: ReleaseAccess, secrets: Metadata[]): Promise<void> {
  await Promise.all(secrets.map(({ name, uid }) => cluster.delete(secretAddress(release, name), uid, 'Background')))
}

function closingPatch(release: ReleaseId, record: ReleaseRecord, { description, manifest }: ClosedPause): JsonPatch {
  const draft = new RevisionDraft({ ...record, manifest })
  draft.fail(description)
  const content = record.isStub
    ? encodeWithStatus(record.secret, 'failed', description)
    : encodeRecord(release, draft.revision).content
  const summary = {
    op: 'add',
    path: annotationPointer(RecordAnnotation.summary),
    value: encodeSummary(draft.revision)
  } as const
  // A record that Helm has rewritten has no annotations.
  return [...contentPatch(content, 'failed'), ...(record.secret.metadata.annotations ? [summary] : [])]
}

export async function tidyHistory(access: ReleaseAccess, { toDelete, newStatuses }: Tidying): Promise<void> {
  const updates = newStatuses.map(({ record, status, pause }) => {
    const isSame: JsonPatch = [{ op: 'test', path: '/metadata/uid', value: record.uid }]
    const change = pause
      ? closingPatch(access.release, record, pause)
      : contentPatch(encodeWithStatus(record.secret, status), status)
    const patch = [...isSame, ...change]
    return access.cluster.patch(recordAddress(access.release, record.number), patch).catch(ignoring(404, 422))
  })
  await Promise.all([deleteSecrets(access, toDelete), ...updates])
}

/** Remembers that a later run wanted this very revision, so that an earlier run cannot replace it. Gives the record as it is now. */
export async function confirmRecord(
  { cluster, release }: ReleaseAccess,
  record: StoredRevision,
  run: Run,
  isRollback: boolean
): Promise<Metadata | undefined> {
  const at = new Date(cluster.connection.now()).toISOString()
  const confirmation = toJson({ run, at, isRollback: isRollback || undefined })
  const metadata = { uid: record.uid, annotations: { [RecordAnnotation.confirmed]: confirmation } }
  return (await cluster.patch(recordAddress(release, record.number), { metadata }).catch(ignoring(404, 409, 422)))
    ?.metadata
}
