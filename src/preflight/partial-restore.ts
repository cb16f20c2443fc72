import { asWritten } from '../changes/managers.ts'
import { ApiError } from '../kube/api-error.ts'
import { foldStringData, withoutServerFields } from '../manifest/normalize.ts'
import { parsePath, valueAt } from '../model/field-path.ts'
import { displayName } from '../model/identity.ts'
import { isFields, type KubeObject } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { ResourceChange } from '../plan/snapshot.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'
import { ImmutableFields } from './replace.ts'

// A rollback restores all that it can. What cannot go back is kept as it is, and named.

function withLiveValues(object: KubeObject, live: KubeObject, fields: string[]): KubeObject {
  const copy = structuredClone(foldStringData(object))
  for (const path of fields.map((field) => parsePath(field) ?? [])) {
    const [parent, name] = [valueAt(copy, ...path.slice(0, -1)), path.at(-1)]
    if (!isFields(parent) || typeof name !== 'string') continue
    parent[name] = valueAt(live, ...path)
    if (parent[name] === undefined) delete parent[name]
  }
  return copy
}

/** The change without the fields that cannot be changed; undefined where that does not help. */
export async function restoreOtherFields(
  access: ReleaseAccess,
  resource: Resource,
  live: KubeObject | undefined,
  error: unknown,
  plan: (resource: Resource) => Promise<ResourceChange>
): Promise<ResourceChange | undefined> {
  if (!(error instanceof ImmutableFields) || !live) return undefined
  const change = await plan({ ...resource, object: withLiveValues(resource.object, live, error.fields) }).catch(
    (again: unknown) => {
      if (again instanceof UserError || again instanceof ApiError) return undefined
      throw again
    }
  )
  const detail = `${error.fields.join(', ')} cannot go back, and was kept`
  if (change) warn(access, `${displayName(resource.id, access.release)}: ${detail}.`)
  return change && { ...change, details: [detail] }
}

/** The object as it stands, so that the new revision still holds it. */
export function keptAsItIs(resource: Resource, live: KubeObject): ResourceChange {
  const body = withoutServerFields(asWritten(live))
  const untouched = {
    action: 'none',
    outcome: 'unchanged',
    isProvisional: false,
    isAutoscaled: false,
    isAdopted: false
  } as const
  return {
    ...untouched,
    resource,
    live,
    result: live,
    body,
    hash: '',
    restartedBy: [],
    overwrites: [],
    details: ['not restored'],
    isSkipped: true
  }
}
