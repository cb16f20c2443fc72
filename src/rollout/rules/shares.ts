import { replicasOf } from '../../workloads/held-deployment.ts'
import type { Participant } from './rollout.ts'

/** Behind a weight, a single pod that is evicted would leave its share with nobody to answer. */
const leastWeightedPods = 2

/** The stable pods stay, and a ReplicaSet never has more than the Deployment's replicas. */
export function newPodsFor(replicas: number, percent: number, isWeighted: boolean): number {
  const wanted = isWeighted
    ? Math.max(percent > 0 ? leastWeightedPods : 1, Math.ceil((replicas * percent) / 100))
    : Math.max(1, Math.round((replicas * percent) / (100 - percent)))
  return replicas && Math.min(replicas, wanted)
}

/** As a percentage, so that the share stays when the Deployment is scaled. The controller rounds it up. */
export function maxSurgeFor(replicas: number, percent: number, isWeighted: boolean): string {
  const pods = newPodsFor(replicas, percent, isWeighted)
  return `${replicas === 0 ? 100 : Math.max(1, Math.floor((100 * pods) / replicas))}%`
}

export const weightedShare = (percent: number): string => `${percent}% (by route weights)`

export function shareOfPods(newPods: number, all: number): string {
  if (newPods === 0 || newPods === all) return newPods === 0 ? '0%' : '100%'
  return `${Math.round((100 * newPods) / all)}% (${newPods} of ${all} pods)`
}

/** From each Deployment's name and share. */
export function describeShares(shares: [name: string, share: string][]): string {
  if (new Set(shares.map(([, share]) => share)).size <= 1) return shares[0]?.[1] ?? '0%'
  return shares.map((pair) => pair.join(' ')).join(', ')
}

/** What a step will give, if nothing is scaled. */
export function plannedShare(participants: Participant[], percent: number): string {
  const shareOf = (participant: Participant): string => {
    if (percent === 0 || (percent === 100 && participant.services.length > 0)) return `${percent}%`
    if (participant.routes.length > 0) return weightedShare(percent)
    const replicas = replicasOf(participant.change.live)
    const pods = newPodsFor(replicas, percent, false)
    return shareOfPods(pods, pods + replicas)
  }
  return describeShares(participants.map((one) => [one.change.resource.id.name, shareOf(one)]))
}
