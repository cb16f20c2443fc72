import type { Participant } from './rollout.ts'

/** By pod counts, a canary never gets more than this many pods for each stable one. */
const mostPodsPerStable = 4

export function podsFor({ routes, stablePods, fullSize }: Participant, percent: number): number {
  if (percent === 100) return fullSize
  const wanted =
    routes.length > 0
      ? Math.ceil((fullSize * percent) / 100)
      : Math.min(Math.round((stablePods * percent) / (100 - percent)), stablePods * mostPodsPerStable)
  return Math.max(1, wanted)
}

/** The share that a step really gives. */
export function describeShare(participants: Participant[], percent: number): string {
  if (percent % 100 === 0) return `${percent}%`
  const shareOf = (participant: Participant): string => {
    if (participant.routes.length > 0) return `${percent}% (by route weights)`
    const pods = podsFor(participant, percent)
    const all = pods + participant.stablePods
    return `${Math.round((100 * pods) / all)}% (${pods} of ${all} pods)`
  }
  return new Set(participants.map(shareOf)).size === 1
    ? shareOf(participants[0] as Participant)
    : participants.map((one) => `${one.change.resource.id.name} ${shareOf(one)}`).join(', ')
}
