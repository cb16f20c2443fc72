import { foldStringData } from '../manifest/normalize.ts'
import { storedManifests } from '../manifest/stored.ts'
import { groupKind } from '../model/identity.ts'
import { fromJson } from '../model/json.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { remembered } from '../model/remembered.ts'
import type { History, Revision } from '../model/revision.ts'
import { Annotation } from '../model/ownership.ts'
import { lastGood } from './history.ts'

const parsed = new WeakMap<Revision, KubeObject[]>()

function objectsOf(revision: Revision): KubeObject[] {
  return remembered(parsed, revision, () => storedManifests(revision).map(({ object }) => foldStringData(object)))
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
  const isSame = (object: KubeObject): boolean =>
    object.metadata.name === live.metadata.name && groupKind(object) === groupKind(live)
  return lastApplied(live) ?? (revision && objectsOf(revision).find(isSame))
}
