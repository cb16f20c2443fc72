import type { ResourceChange } from '../changes/change.ts'
import { hasStatusContent } from '../health/custom-resource.ts'
import { ignoring } from '../kube/api-error.ts'
import { displayName, idOf } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { ReleaseAccess } from '../session/session.ts'

/** Enough to tell whether a controller answers for a kind. */
const mostRead = 100

/** An object of the same kind that has a status: this one before the change, or another, nearby ones first. */
export async function objectWithStatus(
  { cluster, release }: ReleaseAccess,
  { resource, live }: ResourceChange,
  now: KubeObject
): Promise<string | undefined> {
  const { type, id } = resource
  if ([live ?? [], now].flat().some(hasStatusContent)) return 'it otherwise'
  for (const namespace of new Set([id.namespace, ''])) {
    const found = (await cluster.firstPage({ type, namespace }, mostRead).catch(ignoring(403, 404)))?.find(
      hasStatusContent
    )
    if (found) return displayName(idOf(found), release)
  }
  return undefined
}
