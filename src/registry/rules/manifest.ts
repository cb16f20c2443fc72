import { createHash } from 'node:crypto'
import { listAt, textAt, valueAt } from '../../model/field-path.ts'
import { jsonIn } from '../../model/json.ts'

const indexTypes = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json'
]
const imageTypes = [
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json'
]

/** A registry that is not offered an index answers with one platform's manifest, whose digest suits no other. */
export const acceptedTypes = [...indexTypes, ...imageTypes].join(', ')

export interface Manifest {
  digest: string
  /** What an index lists. Undefined where only its content could tell. */
  members?: string[]
}

const isDigest = (value: unknown): value is string =>
  typeof value === 'string' && /^(sha256:[\da-f]{64}|sha512:[\da-f]{128})$/.test(value)

/** From the headers of an answer to HEAD. */
export function announcedManifest(digest: unknown, contentType = ''): Manifest | undefined {
  if (!isDigest(digest)) return undefined
  return { digest, members: imageTypes.includes(contentType.replace(/\s*;.*/, '')) ? [] : undefined }
}

/** Undefined for what is no manifest, such as a login page, or is not the one with the digest that is claimed. */
export function manifestIn(body: Buffer, claimed: unknown): Required<Manifest> | undefined {
  const algorithm = isDigest(claimed) ? claimed.slice(0, claimed.indexOf(':')) : 'sha256'
  const digest = `${algorithm}:${createHash(algorithm).update(body).digest('hex')}`
  const content = jsonIn(body.toString())
  if (valueAt(content, 'schemaVersion') !== 2 || (isDigest(claimed) && claimed !== digest)) return undefined
  const members = listAt(content, 'manifests').map((member) => textAt(member, 'digest'))
  return { digest, members: members.filter(isDigest) }
}
