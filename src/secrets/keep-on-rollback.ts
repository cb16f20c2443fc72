import { isCopied } from '../manifest/copy.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { storedHooks, storedManifests, writeManifest } from '../manifest/stored.ts'
import { valueAt } from '../model/field-path.ts'
import { fromBase64, hashOf, isSameJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { omit, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { podTemplateOf } from '../model/pod-spec.ts'
import type { Manifest } from '../model/resource.ts'
import type { HeldSecrets, StoredRevision } from '../model/revision.ts'
import { secretsOf } from './held-secrets.ts'
import { Rotation } from './rotation.ts'
import { SecretSearch } from './secret-search.ts'

/** The `secrets` that a release has today, and the Secrets that hold them. */
export interface CurrentSecrets {
  named: HeldSecrets['named']
  objects: KubeObject[]
  values?: Fields
}

interface UpdatedRevision {
  revision: StoredRevision
  keptSecrets: string[]
}

export const currentSecretsOf = (revision: StoredRevision): CurrentSecrets => ({
  named: revision.data?.secrets?.named ?? {},
  objects: revision.damage
    ? []
    : storedManifests(revision).flatMap(({ object }) => (isKind(object, Kind.secret) ? object : [])),
  values: revision.values
})

/** The revision as it would be had it been deployed with today's values, and the Secrets in which that differs. */
export function withCurrentSecrets(revision: StoredRevision, today: CurrentSecrets): UpdatedRevision {
  const { named, unnamed = [] } = secretsOf(revision) ?? {}
  const rotation = new Rotation(named, today.named)
  if (rotation.isEmpty && !today.objects.some(isCopied)) return { revision, keptSecrets: [] }

  const kept = new Set<string>()
  const update = ({ object }: Manifest): KubeObject => {
    if (!isKind(object, Kind.secret)) return object
    const now = today.objects.find((one) => isSameSecret(object, one))
    // Its source has moved on, and the old value may have been revoked.
    const isCopy = now && isCopied(object) && isCopied(now)
    const updated = isCopy ? { ...object, data: now.data } : rotation.updateSecret(object, now)
    if (!isSameJson(updated, foldStringData(object))) kept.add(`Secret/${object.metadata.name}`)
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

const isSameSecret = ({ metadata: stored }: KubeObject, { metadata }: KubeObject): boolean =>
  stored.name === metadata.name && (stored.namespace ?? metadata.namespace) === metadata.namespace

/** The keys of a live Secret that were deployed with a value from `secrets`, and have since been given another. */
function rotatedByHand(live: KubeObject, deployed: KubeObject | undefined, known: SecretSearch): Fields {
  const holdsKnown = (value: unknown): boolean => typeof value === 'string' && known.find(fromBase64(value)).length > 0
  const before = deployed && foldStringData(deployed).data
  return omit(live.data as Fields, (key) => !holdsKnown(valueAt(before, key)) || holdsKnown(valueAt(live.data, key)))
}

/** Whoever replaces a leaked key in the cluster must not get it back by a rollback either. */
export function withKeysRotatedByHand(
  { revision, keptSecrets }: UpdatedRevision,
  today: CurrentSecrets,
  latest: StoredRevision
): UpdatedRevision {
  const deployed = currentSecretsOf(latest)
  const known = new SecretSearch([today.named, deployed.named].flatMap(Object.values<string>))
  const kept = new Set<string>()
  const update = ({ object }: Manifest): KubeObject => {
    const live = isKind(object, Kind.secret) && today.objects.find((one) => isSameSecret(object, one))
    if (!live) return object
    const secret = foldStringData(object)
    // An earlier rollback has stored what it kept as if it had been deployed.
    const before = latest.data?.restores ? object : deployed.objects.find((one) => isSameSecret(one, live))
    const rotated = omit(rotatedByHand(live, before, known), (key) => valueAt(secret.data, key) === undefined)
    if (Object.keys(rotated).length === 0) return object
    kept.add(`Secret/${object.metadata.name}`)
    return { ...secret, data: { ...(secret.data as Fields), ...rotated } }
  }
  const objects = today.objects.length > 0 ? storedManifests(revision).map(update) : []
  return kept.size > 0
    ? {
        revision: { ...revision, manifest: writeManifest(objects) },
        keptSecrets: [...kept.union(new Set(keptSecrets))]
      }
    : { revision, keptSecrets }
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
