import { foldStringData } from '../manifest/normalize.ts'
import { storedHooks, storedManifests, writeManifest } from '../manifest/stored.ts'
import { hashOf, isSameJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { omit, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { podTemplateOf } from '../model/pod-spec.ts'
import type { Manifest } from '../model/resource.ts'
import type { HeldSecrets, StoredRevision } from '../model/revision.ts'
import { secretsOf } from './held-secrets.ts'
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

/** The revision as it would be had it been deployed with today's values, and the Secrets in which that differs. */
export function withCurrentSecrets(
  revision: StoredRevision,
  today: CurrentSecrets
): { revision: StoredRevision; keptSecrets: string[] } {
  const { named, unnamed = [] } = secretsOf(revision) ?? {}
  const rotation = new Rotation(named, today.named)
  if (rotation.isEmpty) return { revision, keptSecrets: [] }

  const kept = new Set<string>()
  const update = ({ object }: Manifest): KubeObject => {
    if (!isKind(object, Kind.secret)) return object
    const { name, namespace } = object.metadata
    const now = today.objects.find(
      ({ metadata }) => metadata.name === name && (namespace ?? metadata.namespace) === metadata.namespace
    )
    const updated = rotation.updateSecret(object, now)
    if (!isSameJson(updated, foldStringData(object))) kept.add(`Secret/${name}`)
    return updated
  }
  const manifest = writeManifest(storedManifests(revision).map(update))
  const hooks = revision.hooks.map((hook) =>
    hook.kind === 'Secret'
      ? { ...hook, manifest: writeManifest(storedHooks({ ...revision, hooks: [hook] }).map(update)) }
      : hook
  )
  const checks = revision.data?.checks?.map((check) => ({
    ...check,
    request: { ...check.request, headers: rotation.updateAll(check.request.headers, undefined) }
  }))
  const data = revision.data && { ...revision.data, checks, secrets: { named: { ...named, ...today.named }, unnamed } }
  const values = rotation.updateAll(revision.values, today.values)
  return { revision: { ...revision, manifest, hooks, values, data }, keptSecrets: [...kept] }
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
  if (earlier.damage ?? current.damage) return false
  const { revision } = withCurrentSecrets(earlier, currentSecretsOf(current))
  const shapeOf = (one: StoredRevision): string =>
    storedManifests(one)
      .map(({ object }) => hashOf(withoutChecksums(object)))
      .sort()
      .join()
  return revision !== earlier && shapeOf(revision) === shapeOf(current)
}
