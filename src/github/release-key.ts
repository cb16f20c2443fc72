import type { ReleaseId } from '../model/identity.ts'
import type { ClusterKey } from '../model/progress.ts'

/** The release that a comment or a Deployment belongs to. Without a readable kubeconfig, the cluster is unknown. */
export interface ReleaseKey {
  release: ReleaseId
  cluster?: ClusterKey
  /** Only for people: it takes no part in matching. */
  destination?: string
}

/** A key as a comment or a Deployment holds it. Earlier versions left out the route, or all but the release. */
export interface Stamp {
  release?: string
  namespace?: string
  cluster?: string
}

export function stampOf({ release, cluster }: ReleaseKey): Stamp {
  return {
    release: release.name,
    namespace: release.namespace || undefined,
    cluster: cluster && `${cluster.authority}.${cluster.route}`
  }
}

/** `possible` means that nothing differs, but that one side lacks a part. */
export function matchOf(key: ReleaseKey, theirs: Stamp): 'exact' | 'possible' | undefined {
  const ours = stampOf(key)
  const agrees = (part: 'namespace' | 'cluster'): boolean => !ours[part] || !theirs[part] || ours[part] === theirs[part]
  if (theirs.release !== ours.release || !agrees('namespace')) return undefined
  if (theirs.namespace === ours.namespace && theirs.cluster === ours.cluster) return 'exact'
  return agrees('cluster') || theirs.cluster === key.cluster?.authority ? 'possible' : undefined
}
