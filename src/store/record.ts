import { gunzipSync, gzipSync } from 'node:zlib'
import { stubManifest } from '../manifest/stored.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import type { ReleaseId } from '../model/identity.ts'
import { fromBase64, fromJson, toBase64, toJson } from '../model/json.ts'
import { MiB } from '../model/limits.ts'
import { isFields, type Fields, type KubeObject, type Metadata } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Confirmation, ReleaseData, Revision, RevisionStatus, StoredHook } from '../model/revision.ts'
import { RecordAnnotation, type PartList, type ReleaseRecord } from './rules/stored-release.ts'

// Helm's record format, with our own data inside. docs/storage.md describes both.

const formatVersion = 3

const dataAnnotation = `${prefix}data`

/** `helm get metadata` prints a chart's annotations, but no command prints its files. */
const privateFile = 'kube-release.json.gz'

export const recordName = (release: ReleaseId, revision: number): string =>
  `sh.helm.release.v1.${release.name}.v${revision}`

export const compress = (content: unknown): Buffer => gzipSync(toJson(content))

export const decompress = (zipped: Buffer): unknown =>
  fromJson(gunzipSync(zipped, { maxOutputLength: 256 * MiB }).toString())

const pack = (content: unknown): string => toBase64(compress(content).toString('base64'))

function unpack(secret: KubeObject): Fields {
  try {
    return decompress(Buffer.from(fromBase64(textAt(secret, 'data', 'release') ?? ''), 'base64')) as Fields
  } catch {
    const { name, namespace } = secret.metadata
    throw new UserError(
      `The release record ${name} cannot be read. Restore it, or remove it with: kubectl -n ${namespace} delete secret ${name}`
    )
  }
}

/** The value of the Secret's `release` key. */
export function encodeRevision(release: ReleaseId, revision: Revision, parts?: PartList): string {
  const { hashKey, checks, secrets, paused, ...open } = revision.data ?? {}
  const data = { format: formatVersion, revision: revision.number, ...open, parts }
  return pack({
    name: release.name,
    namespace: release.namespace,
    version: revision.number,
    apply_method: 'ssa',
    info: {
      status: revision.status,
      description: revision.description,
      first_deployed: revision.firstDeployed,
      last_deployed: revision.lastDeployed,
      notes: revision.notes
    },
    chart: {
      metadata: { apiVersion: 'v2', ...revision.chart, annotations: { [dataAnnotation]: toJson(data) } },
      files: [{ name: privateFile, data: compress({ hashKey, checks, secrets, paused }).toString('base64') }]
    },
    config: revision.values,
    manifest: revision.manifest,
    hooks: revision.hooks.map(({ deletePolicies, ...hook }) => ({ ...hook, delete_policies: deletePolicies }))
  })
}

/** The same for a stored record with a new status. All else stays, whichever tool wrote it. */
export function encodeWithStatus(secret: KubeObject, status: RevisionStatus, description?: string): string {
  const content = unpack(secret)
  return pack({ ...content, info: { ...(content.info as Fields), status, ...(description && { description }) } })
}

/** The server's limit on a Secret counts the bytes under its own base64. */
export const storedSize = (encoded: string): number => Buffer.byteLength(encoded, 'base64')

function readData(content: Fields, name: string): Pick<ReleaseRecord, 'data' | 'parts'> {
  const text = textAt(content, 'chart', 'metadata', 'annotations', dataAnnotation)
  if (text === undefined) return {}
  const { format, revision, parts, ...data } = fromJson(text) as ReleaseData & {
    format: number
    revision: number
    parts?: PartList
  }
  if (format > formatVersion) {
    throw new UserError(
      `${name} was written by a newer kube-release (format ${format}; this one reads up to ${formatVersion}). Upgrade kube-release.`
    )
  }
  // `helm rollback` copies our data into a revision that it does not describe.
  if (revision !== content.version) return {}
  const file = listAt(content, 'chart', 'files').find((one) => textAt(one, 'name') === privateFile)
  const closed = file ? decompress(Buffer.from(textAt(file, 'data') ?? '', 'base64')) : {}
  return { data: { ...data, ...(closed as Partial<ReleaseData>) }, parts }
}

function readHook(hook: unknown): StoredHook {
  const text = (field: string): string => textAt(hook, field) ?? ''
  return {
    name: text('name'),
    kind: text('kind'),
    path: text('path'),
    manifest: text('manifest'),
    events: listAt(hook, 'events').map(String),
    weight: Number(valueAt(hook, 'weight') ?? 0),
    deletePolicies: listAt(hook, 'delete_policies').map(String)
  }
}

export function confirmationOf({ annotations }: Metadata): Confirmation | undefined {
  const text = annotations?.[RecordAnnotation.confirmed]
  return text ? (fromJson(text) as Confirmation) : undefined
}

export function decodeRecord(secret: KubeObject): ReleaseRecord {
  const content = unpack(secret)
  const info = (field: string): string => textAt(content, 'info', field) ?? ''
  const chart = (field: string): string | undefined => textAt(content, 'chart', 'metadata', field)
  return {
    number: Number(content.version),
    status: info('status') as RevisionStatus,
    description: info('description'),
    firstDeployed: info('first_deployed'),
    lastDeployed: info('last_deployed'),
    notes: info('notes'),
    manifest: textAt(content, 'manifest') ?? '',
    hooks: listAt(content, 'hooks').map(readHook),
    chart: { name: chart('name') ?? '', version: chart('version') ?? '', appVersion: chart('appVersion') },
    values: isFields(content.config) ? content.config : undefined,
    ...readData(content, secret.metadata.name),
    isStub: content.manifest === stubManifest,
    uid: secret.metadata.uid ?? '',
    confirmation: confirmationOf(secret.metadata),
    secret
  }
}
