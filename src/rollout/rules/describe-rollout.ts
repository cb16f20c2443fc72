import type { ResourceChange } from '../../changes/change.ts'
import { displayName, type ReleaseId } from '../../model/identity.ts'
import { isWorkload } from '../../model/kinds.ts'
import { listSome } from '../../model/wording.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { servicesBehind } from './traffic.ts'

/** What a canary or blue-green rollout does besides its steps. */
export function describeRollout(release: ReleaseId, { changes, rollout }: Snapshot): string[] {
  if (!rollout) return []
  const nameOf = ({ resource }: ResourceChange): string => displayName(resource.id, release)
  const names = (some: ResourceChange[]): string => listSome(some.map(nameOf), 10)
  const tried = rollout.participants.map(({ change }) => change)
  const later = changes.filter(
    (change) =>
      isWorkload(change.resource.id) &&
      change.action !== 'none' &&
      !tried.includes(change) &&
      !rollout.early.has(change.resource.key)
  )
  const unweighted = rollout.participants.flatMap(({ services, routes }) =>
    routes.length === 0
      ? []
      : services.filter(
          ({ resource }) => !routes.some(({ live }) => live && servicesBehind(live).includes(resource.id.name))
        )
  )
  return [
    `Rolled out as a copy first: ${names(tried)}.`,
    ...(later.length > 0 ? [`Updated or run only at promotion: ${names(later)}.`] : []),
    ...(unweighted.length > 0
      ? [`No HTTPRoute leads to these, so they keep the stable version until 100%: ${names(unweighted)}.`]
      : [])
  ]
}
