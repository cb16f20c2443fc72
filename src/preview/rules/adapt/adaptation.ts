import { valueAt, type FieldPath } from '../../../model/field-path.ts'
import type { KindId, ReleaseId } from '../../../model/identity.ts'
import { isFields, type Fields, type KubeObject } from '../../../model/object.ts'

/** What a rule knows besides the one object. */
export interface PreviewFacts {
  release: ReleaseId
  pullRequest: number
  /** All that the manifests hold, before any is adapted. */
  objects: KubeObject[]
  /** The namespace that they were written for. */
  source?: string
  /** The `preview-domain` input. */
  domain?: string
  isClusterWide: (id: KindId) => boolean
  /** Whether a name would be another for another pull request. */
  isOwn: (text: string) => boolean
}

/** Changes the copy that it is given. The object is as it was typed, so no field can be trusted to have its type. */
export type Edit = (object: KubeObject) => void | 'leave out'

/** One way in which an environment's manifests are fitted to a preview. */
export interface Adaptation {
  /** For the report, before the objects' names. */
  summary: string
  prepare: (facts: PreviewFacts) => Edit
  /** What an object that needs it does, where that reaches outside the preview. Such an object is never deployed. */
  harm?: string
}

export function fieldsAt(value: unknown, ...path: FieldPath): Fields | undefined {
  const found = valueAt(value, ...path)
  return isFields(found) ? found : undefined
}

export function removeWhere(fields: Fields | undefined, isRemoved: (key: string, value: unknown) => boolean): void {
  for (const [key, value] of Object.entries(fields ?? {})) if (isRemoved(key, value)) delete fields?.[key]
}

export const remove = (fields: Fields | undefined, ...keys: string[]): void =>
  removeWhere(fields, (key) => keys.includes(key))

/** Every mapping at any depth. */
export function mappingsIn(value: unknown): Fields[] {
  if (Array.isArray(value)) return value.flatMap(mappingsIn)
  return isFields(value) ? [value, ...Object.values(value).flatMap(mappingsIn)] : []
}
