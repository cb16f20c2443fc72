import { isCustomResource, isKind, Kind } from '../../../model/kinds.ts'
import { isLeaving } from '../../../model/object.ts'
import { allowsLossOf, withAdviceToAllow, type Candidate, type Guard } from '../deletion.ts'

function whatWouldBeLost({ entry, live }: Candidate, isUninstall: boolean): string | undefined {
  if (isKind(entry, Kind.namespace)) return 'deleting it deletes everything in it'
  if (isKind(entry, Kind.crd)) return 'deleting it deletes all its resources'
  if (isKind(entry, Kind.pvc, Kind.volume)) return 'it holds data'
  if (entry.mode === 'create-only') return 'it is create-only and cannot be recreated'
  const isFinalized = isCustomResource(entry) && live.metadata.finalizers?.length
  return isFinalized && !isUninstall ? 'its finalizer may delete what it manages' : undefined
}

/** What cannot be recreated goes only where `allow-data-loss` says so. */
export const holdsData: Guard = (candidate, policy) => {
  const { entry, live } = candidate
  const why = !isLeaving(live) && !allowsLossOf(entry, policy) && whatWouldBeLost(candidate, policy.isUninstall)
  return why ? { action: 'protect', reason: withAdviceToAllow(entry, why) } : undefined
}
