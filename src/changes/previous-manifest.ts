import { lastGood, sinceInstall } from '../history/revisions.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { storedManifests } from '../manifest/stored.ts'
import { remembered } from '../model/collections.ts'
import { groupKind } from '../model/identity.ts'
import { fromJson } from '../model/json.ts'
import { annotationOf, namespaceOf, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import type { History, Revision } from '../model/revision.ts'
import { isAppliedByUs } from './managers.ts'

const parsed = new WeakMap<Revision, Map<string, KubeObject[]>>()

function objectsByName(revision: Revision): Map<string, KubeObject[]> {
  const read = (): KubeObject[] => storedManifests(revision).map(({ object }) => foldStringData(object))
  return remembered(parsed, revision, () => Map.groupBy(read(), ({ metadata }) => metadata.name))
}

function lastApplied(live: KubeObject): KubeObject | undefined {
  try {
    return foldStringData(fromJson(annotationOf(live, Annotation.lastApplied) ?? '') as KubeObject)
  } catch {
    // Absent, or edited by hand. The parser's message would quote it, and it may hold a Secret's values.
    return undefined
  }
}

function manifestIn(revision: Revision, live: KubeObject): KubeObject | undefined {
  const isSame = (object: KubeObject): boolean => groupKind(object) === groupKind(live)
  const namesakes = objectsByName(revision).get(live.metadata.name)?.filter(isSame) ?? []
  // Helm's manifests may leave the namespace out.
  return namesakes.find((object) => namespaceOf(object) === namespaceOf(live)) ?? namesakes[0]
}

/** The object in the last good revision, and in those that have failed since, any of which may have written it. */
export function deployedManifests(live: KubeObject, history: History): KubeObject[] {
  const since = lastGood(history)?.number ?? 0
  const revisions = sinceInstall(history).filter(({ number, damage }) => number >= since && !damage)
  return revisions.flatMap((revision) => manifestIn(revision, live) ?? [])
}

/** What kubectl or Helm applied to an object before we took it over. */
export function previousManifest(live: KubeObject, history: History): KubeObject | undefined {
  const revision = lastGood(history)
  return (isAppliedByUs(live) ? undefined : lastApplied(live)) ?? (revision && manifestIn(revision, live))
}
