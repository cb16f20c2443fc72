import { storedManifests } from '../manifest/stored.ts'
import { hashOf } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { omit, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { podTemplateOf } from '../model/pod-spec.ts'
import type { HeldSecrets, StoredRevision } from '../model/revision.ts'
import { Rotation } from './rotation.ts'

/** The `secrets` that a release has today, and the Secrets that hold them. */
export interface CurrentSecrets {
  named: HeldSecrets['named']
  objects: KubeObject[]
  values?: Fields
}

export const currentSecretsOf = (revision: StoredRevision): CurrentSecrets => ({
  named: revision.data?.secrets?.named ?? {},
  objects: revision.damage
    ? []
    : storedManifests(revision).flatMap(({ object }) => (isKind(object, Kind.secret) ? object : [])),
  values: revision.values
})

export function withCurrentSecrets(object: KubeObject, rotation: Rotation, { objects }: CurrentSecrets): KubeObject {
  const { name, namespace } = object.metadata
  const isSame = ({ metadata }: KubeObject): boolean =>
    metadata.name === name && (namespace ?? metadata.namespace) === metadata.namespace
  return rotation.updateSecret(object, isKind(object, Kind.secret) ? objects.find(isSame) : undefined)
}

/** Without the hashes by which we, or a chart, restart pods when a Secret changes. */
function withoutChecksums(object: KubeObject): unknown {
  const isChecksum = (name: string): boolean => name === Annotation.configSources || /checksum|hash|sha\d/i.test(name)
  const bare = structuredClone(object)
  for (const { metadata } of [bare, podTemplateOf(bare) ?? {}])
    if (metadata) metadata.annotations = omit(metadata.annotations, isChecksum)
  return bare
}

/** Whether going back from one revision to the other would change nothing but values from `secrets`. */
export function differsOnlyInSecrets(earlier: StoredRevision, current: StoredRevision): boolean {
  const today = currentSecretsOf(current)
  const rotation = new Rotation(earlier.data?.secrets?.named, today.named)
  if (rotation.isEmpty || earlier.damage || current.damage) return false
  const objectsOf = (revision: StoredRevision): KubeObject[] => storedManifests(revision).map(({ object }) => object)
  const shapeOf = (objects: KubeObject[]): string =>
    objects
      .map((one) => hashOf(withoutChecksums(one)))
      .sort()
      .join()
  const [before, now] = [objectsOf(earlier), objectsOf(current)]
  return shapeOf(before.map((object) => withCurrentSecrets(object, rotation, today))) === shapeOf(now)
}
