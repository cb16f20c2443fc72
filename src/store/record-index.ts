import { holdAnnotation, isHoldSecret } from '../history/holds.ts'
import { jsonPointer } from '../kube/address.ts'
import type { Address, Cluster, Collection, JsonPatch } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { ReleaseId } from '../model/identity.ts'
import { fromJson, hashOf, toJson } from '../model/json.ts'
import type { KubeObject, Metadata } from '../model/object.ts'
import { Annotation, Label, previewLabel } from '../model/ownership.ts'
import type { Hold, Preview, RevisionStatus, RevisionSummary } from '../model/revision.ts'
import { shorten } from '../model/wording.ts'
import { confirmationOf, recordName } from './record.ts'
import { RecordAnnotation, revisionOf, statusIn, type RecordIndex } from './rules/stored-release.ts'

// The Secrets of a release as a list of metadata shows them, without their content.

export const recordType = 'helm.sh/release.v1'

export const recordsIn = ({ namespace }: ReleaseId): Collection => ({ type: knownTypes.secret, namespace })

export const secretAddress = (release: ReleaseId, name: string): Address => ({ ...recordsIn(release), name })

export const recordAddress = (release: ReleaseId, revision: number): Address =>
  secretAddress(release, recordName(release, revision))

export async function readIndex(cluster: Cluster, release: ReleaseId): Promise<RecordIndex> {
  const labelSelector = `owner in (helm,kube-release),name=${release.name}`
  const all = (await cluster.metadata(recordsIn(release), { labelSelector })) ?? []
  const {
    records = [],
    attachments = [],
    holds = []
  } = Object.groupBy(all, (one) =>
    one.labels?.owner === 'helm' ? 'records' : isHoldSecret(one) ? 'holds' : 'attachments'
  )
  return { records: records.sort((a, b) => revisionOf(a) - revisionOf(b)), attachments, holds }
}

/** A Secret beside a record. It is owned by the record, so that it also goes when Helm deletes that. */
export function attachmentOf(record: Metadata, suffix: string): KubeObject {
  const { name, uid = '', labels } = record
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    type: recordType,
    metadata: {
      name: `${name}.${suffix}`,
      labels: { owner: 'kube-release', name: labels?.name ?? '', version: labels?.version ?? '' },
      ownerReferences: [{ apiVersion: 'v1', kind: 'Secret', name, uid }]
    }
  }
}

/** Its labels put it in the index, so that reading it costs no request. It is never changed, only deleted. */
export function holdSecret(release: ReleaseId, hold: Hold, preview: Preview | undefined): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    type: recordType,
    metadata: {
      name: `sh.helm.release.v1.${release.name}.hold-${hashOf(hold).slice(0, 10)}`,
      labels: {
        owner: 'kube-release',
        name: release.name,
        ...(preview && { [Label.previewOf]: previewLabel(preview.repository) })
      },
      annotations: {
        [holdAnnotation]: toJson(hold),
        [Annotation.releaseName]: release.name,
        [Annotation.releaseNamespace]: release.namespace
      }
    }
  }
}

export function encodeSummary({ description, lastDeployed, data }: RevisionSummary): string {
  const {
    run,
    succeeded,
    restores,
    rolledBackFrom,
    passedOver,
    isPaused,
    isAsleep,
    isUnverified,
    lastWorking,
    intent
  } = data ?? {}
  const summary = data && {
    ...{ run, succeeded, restores, rolledBackFrom, passedOver, isPaused, isAsleep, isUnverified, lastWorking },
    intent: intent && { command: intent.command }
  }
  return toJson({ description: shorten(description, 1000), lastDeployed, data: summary })
}

/** Undefined for a record that Helm or format 1 wrote: that has to be read whole. */
export function summaryIn(record: Metadata): RevisionSummary | undefined {
  const text = record.annotations?.[RecordAnnotation.summary]
  if (!text) return undefined
  return {
    ...(fromJson(text) as RevisionSummary),
    number: revisionOf(record),
    status: statusIn(record),
    confirmation: confirmationOf(record)
  }
}

export const annotationPointer = (name: string): string => jsonPointer('metadata', 'annotations', name)

/** Helm keeps the status twice: in the record, and in a label that it searches by. */
export function contentPatch(encoded: string, status: RevisionStatus): JsonPatch {
  return [
    { op: 'add', path: '/data/release', value: encoded },
    { op: 'add', path: '/metadata/labels/status', value: status }
  ]
}
