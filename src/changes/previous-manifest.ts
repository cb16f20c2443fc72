import { lastGood } from '../history/revisions.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { storedManifests } from '../manifest/stored.ts'
import { remembered } from '../model/collections.ts'
import { groupKind } from '../model/identity.ts'
import { fromJson } from '../model/json.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import type { History, Revision } from '../model/revision.ts'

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

/** What kubectl or Helm applied to an object before we took it over. */
export function previousManifest(live: KubeObject, history: History): KubeObject | undefined {
  const revision = lastGood(history)
  const isSame = (object: KubeObject): boolean => groupKind(object) === groupKind(live)
  return lastApplied(live) ?? (revision && objectsByName(revision).get(live.metadata.name)?.find(isSame))
}
