import { foldStringData, withoutServerFields } from '../manifest/normalize.ts'
import { parsePath, valueAt } from '../model/field-path.ts'
import { isFields, type KubeObject } from '../model/object.ts'
import type { Resource } from '../model/resource.ts'
import { noChange, type ResourceChange } from './change.ts'
import { asWritten } from './managers.ts'

// A rollback restores all that it can. What cannot go back is kept as it is, and named.

export function withLiveValues(object: KubeObject, live: KubeObject, fields: string[]): KubeObject {
  const copy = structuredClone(foldStringData(object))
  for (const path of fields.map((field) => parsePath(field) ?? [])) {
    const [parent, name] = [valueAt(copy, ...path.slice(0, -1)), path.at(-1)]
    if (!isFields(parent) || typeof name !== 'string') continue
    parent[name] = valueAt(live, ...path)
    if (parent[name] === undefined) delete parent[name]
  }
  return copy
}

/** The object as it stands, so that the new revision still holds it. */
export function keptAsItIs(resource: Resource, live: KubeObject): ResourceChange {
  const body = withoutServerFields(asWritten(live))
  return { ...noChange(resource, live), body, details: ['not restored'], isSkipped: true }
}
