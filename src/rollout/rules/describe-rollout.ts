import type { ResourceChange } from '../../changes/change.ts'
import { displayName, type ReleaseId } from '../../model/identity.ts'
import { isWorkload } from '../../model/kinds.ts'
import { listSome } from '../../model/wording.ts'
import type { Snapshot } from '../../plan/snapshot.ts'
import { isExposed, type Gate, type Participant, type Rollout } from './rollout.ts'
import { servicesBehind } from './weights.ts'

type Namer = (change: ResourceChange) => string

const sentence = (start: string, names: string[]): string[] =>
  names.length > 0 ? [`${start}: ${listSome(names, 10)}.`] : []

const describeUnpinnable = (all: (Gate | Participant)[], nameOf: Namer): string[] =>
  all.flatMap(({ change, unpinnable }) =>
    unpinnable.map(
      ({ name, reason }) =>
        `Service/${name} cannot be kept to one version, because ${reason}. It sends requests to the new pods of ${nameOf(change)} as soon as they are ready.`
    )
  )

function describeSteps({ changes }: Snapshot, rollout: Rollout, nameOf: Namer): string[] {
  const { participants, early, whyWaiting } = rollout
  const tried = participants.map(({ change }) => change)
  const later = changes.filter(
    (change) =>
      isWorkload(change.resource.id) &&
      change.action !== 'none' &&
      !tried.includes(change) &&
      !early.has(change.resource.key)
  )
  const withReason = (change: ResourceChange): string => {
    const why = whyWaiting.get(change.resource.key)
    return why ? `${nameOf(change)} (${why})` : nameOf(change)
  }
  const unweighted = participants.flatMap(({ services, routes }) => {
    const weighted = routes.flatMap(({ live }) => (live ? servicesBehind(live) : []))
    return routes.length === 0 ? [] : services.filter(({ id }) => !weighted.includes(id.name))
  })
  return [
    ...sentence('Both versions run side by side in', tried.map(nameOf)),
    ...sentence(
      'These start at the first share above 0, and have at most half the pods until promotion',
      participants.filter(isExposed).map(({ change }) => nameOf(change))
    ),
    ...describeUnpinnable(participants, nameOf),
    ...sentence('Updated or run only at promotion', later.map(withReason)),
    ...sentence(
      'No HTTPRoute leads to these, so they keep the stable version until 100%',
      unweighted.map(({ id }) => `Service/${id.name}`)
    )
  ]
}

/** What a rollout does besides its steps, or which Deployments a rolling deploy gates. */
export function describeRollout(release: ReleaseId, snapshot: Snapshot): string[] {
  const { rollout, gates = [] } = snapshot
  const nameOf: Namer = ({ resource }) => displayName(resource.id, release)
  if (rollout) return describeSteps(snapshot, rollout, nameOf)
  return [
    ...sentence(
      'The first new pod must pass the Service checks that the running version passes, before the rest start',
      gates.map(({ change }) => nameOf(change))
    ),
    ...describeUnpinnable(gates, nameOf)
  ]
}
