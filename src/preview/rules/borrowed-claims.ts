import type { ResourceChange } from '../../changes/change.ts'
import { listAt, textAt } from '../../model/field-path.ts'
import { displayName, type ReleaseId } from '../../model/identity.ts'
import { isFields, type KubeObject } from '../../model/object.ts'
import { podSpecsOf } from '../../model/pod-spec.ts'
import { problemAt, type Problem } from '../../model/problem.ts'
import { isWritable } from './adapt/volumes.ts'
import { isOfSamePullRequest } from './mixed-pods.ts'

/** `claims` are those in a shared namespace that are not the release's. */
export function borrowedClaims(changes: ResourceChange[], claims: KubeObject[], release: ReleaseId): Problem[] {
  const others = claims.filter(
    (claim) => !isOfSamePullRequest(claim, release) && !claim.metadata.name.includes(release.name)
  )
  return changes.flatMap(({ resource, body }) =>
    podSpecsOf(body).flatMap((spec) =>
      listAt(spec, 'volumes')
        .filter(isFields)
        .flatMap((volume) => {
          const name = textAt(volume, 'persistentVolumeClaim', 'claimName')
          const isBorrowed = others.some(({ metadata }) => metadata.name === name)
          if (!isBorrowed || !isWritable(volume, 'persistentVolumeClaim', spec)) return []
          const message = `${displayName(resource.id, release)} would write to the claim ${name}, which is not the preview's. Declare a claim with \${release.name} in its name, or mount this one with readOnly: true.`
          return problemAt(resource.origin, message)
        })
    )
  )
}
