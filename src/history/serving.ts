import { isDeferred } from '../manifest/deferred.ts'
import { storedHooks, storedManifests } from '../manifest/stored.ts'
import { remembered } from '../model/collections.ts'
import { displayName, keyOf, type ReleaseId } from '../model/identity.ts'
import { imageUnder, parseImageRule } from '../model/image.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { containersIn } from '../model/pod-spec.ts'
import type { History, Run, StoredRevision } from '../model/revision.ts'
import type { RevisionFacts } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import { lastGood, statusOf } from './revisions.ts'

/** A later deploy that found nothing to change in a revision has given users its commit too. */
export function newestCommitOf({
  data,
  confirmation
}: Pick<StoredRevision, 'data' | 'confirmation'>): string | undefined {
  return (confirmation?.isRollback ? undefined : confirmation?.run.commit) ?? data?.confirmedCommit ?? data?.run.commit
}

/** The run whose commit users have. */
export function lastDeployedRun(history: History): Run | undefined {
  const good = lastGood(history)
  return good?.data && { ...good.data.run, commit: newestCommitOf(good) }
}

const parsed = new WeakMap<StoredRevision, KubeObject[]>()

export const objectsOf = (revision: StoredRevision): KubeObject[] =>
  remembered(parsed, revision, () =>
    [...storedManifests(revision), ...storedHooks(revision)].map(({ object }) => object)
  )

/** With those of the `workloads` input, which are in no manifest. */
export function workloadsOf(revision: StoredRevision): KubeObject[] {
  const others = (revision.data?.workloads ?? []).map(({ id: { apiVersion, kind, ...metadata }, containers }) => ({
    apiVersion,
    kind,
    metadata,
    spec: { template: { spec: { containers } } }
  }))
  return [...(revision.damage ? [] : objectsOf(revision)), ...others]
}

/** Its images are those that `images` has set and then the rest, less those that are `known`. */
export function factsOf(revision: StoredRevision, known: string[] = []): RevisionFacts {
  const { number, description, lastDeployed, data } = revision
  const objects = [...workloadsOf(revision), ...(data?.paused?.resources.map(({ object }) => object) ?? [])]
  const images = new Set([
    ...(data?.setImages ?? []).map(({ declared, rule }) => imageUnder(parseImageRule(rule), declared)),
    ...objects
      .flatMap(containersIn)
      .flatMap(({ image }) => (typeof image === 'string' && !isDeferred(image) ? image : []))
  ])
  return {
    revision: number,
    status: statusOf(revision),
    description,
    deployedAt: lastDeployed,
    run: data?.run,
    images: [...images.difference(new Set(known))]
  }
}

/** What a failed revision wrote differently from the good one, where nothing has undone that. */
export function describeLeftChanges(good: StoredRevision, failed: StoredRevision, release: ReleaseId): string[] {
  if (failed.status !== 'failed' || !good.data) return []
  const hashes = new Map(good.data.inventory.map((entry) => [keyOf(entry), entry.hash]))
  const left = (failed.data?.inventory ?? []).filter(
    (entry) =>
      entry.declared &&
      entry.hash &&
      hashes.has(keyOf(entry)) &&
      entry.hash !== hashes.get(keyOf(entry)) &&
      !entry.isHook &&
      !isKind(entry, Kind.job)
  )
  const names = listSome(
    left.map((entry) => displayName(entry, release)),
    10
  )
  return names ? [`The attempt's changes to ${names} are still in the cluster.`] : []
}
