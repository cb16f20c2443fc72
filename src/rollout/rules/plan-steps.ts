import type { Check } from '../../model/check.ts'
import { uniqueBy } from '../../model/collections.ts'
import { valueAt } from '../../model/field-path.ts'
import { keyOf } from '../../model/identity.ts'
import { isService } from '../../model/kinds.ts'
import { omit } from '../../model/object.ts'
import type { Strategy } from '../../model/rollout.ts'
import { applyOperations, awaitedKeys } from '../../plan/apply-operations.ts'
import { preHooks, reachableFrom } from '../../plan/explicit-edges.ts'
import { inSequence, toOperation, type CanaryTargets, type Operation, type Sharing } from '../../plan/operation.ts'
import { checkOperations } from '../../plan/planners.ts'
import type { Graph, Snapshot } from '../../plan/snapshot.ts'
import { copyName } from './copies.ts'
import { graphWithCopies } from './layout.ts'
import { isTooEarlyFor } from './promotion.ts'
import { isExposed, targetOf, type Participant, type Rollout, type Target } from './rollout.ts'

const keyOfParticipant = ({ change }: Participant): string => change.resource.key

const distinct = (targets: Target[]): Target[] => uniqueBy(targets, ({ id }) => keyOf(id))

const routesOf = (participants: Participant[]): Target[] =>
  distinct(participants.flatMap(({ routes }) => routes.map(({ resource }) => targetOf(resource))))

/** The checks are watched from the first pass on, so later they only have to be passed again. */
export const passOnce = (checks: Check[]): Check[] => checks.map((check) => ({ ...check, forMs: 0 }))

/** The parts of a rollout's steps. `percent` is always the share that a step asks for. */
export class StepPlanner {
  readonly #snapshot: Snapshot
  readonly #rollout: Rollout
  readonly #strategy: Strategy

  constructor(snapshot: Snapshot, rollout: Rollout, strategy: Strategy) {
    this.#snapshot = snapshot
    this.#rollout = rollout
    this.#strategy = strategy
  }

  /** All that the rollout may hold or steer. */
  get objects(): Target[] {
    const { participants } = this.#rollout
    const own = participants.flatMap(({ change, services, budgets }) => [change.resource, ...services, ...budgets])
    return distinct([...own, ...routesOf(participants)]).map(targetOf)
  }

  /** Pods that nothing keeps work from must not start before their version is due a share. */
  startedAt(percent: number): Participant[] {
    return this.#rollout.participants.filter((one) => percent > 0 || !isExposed(one))
  }

  /** Scaling down can round the new pods away. Behind a weight they must then come back, as they do only unpaused. */
  pausedAt(percent: number): string[] {
    const mustGoOn = ({ routes, change }: Participant): boolean =>
      routes.length > 0 && percent % 100 !== 0 && change.isAutoscaled
    return this.startedAt(percent)
      .filter((one) => !mustGoOn(one))
      .map(keyOfParticipant)
  }

  checksAt(percent: number): Check[] {
    const { desired, changes } = this.#snapshot
    return desired.checks.filter((check) => !isTooEarlyFor(check, changes, this.#rollout, this.startedAt(percent)))
  }

  sharingAt(percent: number): Sharing[] {
    return this.startedAt(percent).map((one) => ({
      key: keyOfParticipant(one),
      percent,
      strategy: this.#strategy,
      isWeighted: one.routes.length > 0
    }))
  }

  targetsAt(percent: number): CanaryTargets {
    const started = this.startedAt(percent)
    const aliases = this.#serviceCopiesOf(started).map(({ original: { namespace, name }, copy }): [string, string] => [
      `${namespace}/${name}`,
      copy.id.name
    ])
    return { deployments: started.map(keyOfParticipant), aliases }
  }

  /** What the new version needs, and its first pods. `size` is the share that they are to be enough for. With `goesOn`, those of a pause are kept. */
  start(percent: number, size: number, goesOn: boolean): Operation[] {
    const { changes, graph } = this.#snapshot
    const { early, copies, copyChanges } = this.#rollout
    const configCopies = copyChanges.filter(({ resource }) => !isService(resource.id))
    const first = [...changes.filter(({ resource }) => early.has(resource.key)), ...configCopies]
    const holding = this.#hold('start', this.startedAt(percent), size, first, graphWithCopies(graph, copies))
    const resumed = holding.map((one) => (one.type === 'holdDeployment' ? { ...one, goesOn } : one))
    return inSequence(resumed, percent === 0 ? this.#steerBudgets('start', percent) : [])
  }

  /** Grows the new version from the share before, checks it, and only then gives it this one. */
  share(name: string, before: number, percent: number): Operation[] {
    const running = this.startedAt(before)
    const joining = this.startedAt(percent).filter((one) => !running.includes(one))
    const grow = this.sharingAt(percent)
      .filter(({ key }) => running.some((one) => keyOfParticipant(one) === key))
      .flatMap((sharing): Operation[] => {
        const { key } = sharing
        const growing = toOperation(`${name}: grow ${key}`, { type: 'growNewVersion', ...sharing })
        return [growing, toOperation(`${name}: ready ${key}`, { type: 'awaitReady', key }, [growing.id])]
      })
    return inSequence(
      [...grow, ...this.#hold(name, joining, percent, [], new Map())],
      checkOperations(name, passOnce(this.checksAt(percent)), this.targetsAt(percent)),
      this.shift(name, percent)
    )
  }

  shift(name: string, percent: number): Operation[] {
    if (percent === 0) return []
    const started = this.startedAt(percent)
    const weighted = this.#serviceCopiesOf(started.filter(({ routes }) => routes.length > 0))
    const weigh = (route: Target): Operation => {
      const near = weighted.filter(({ original }) => original.namespace === route.id.namespace)
      const copies = Object.fromEntries(near.map(({ original, copy }) => [original.name, copy.id.name]))
      return toOperation(`${name}: weigh ${keyOf(route.id)}`, { type: 'weighRoute', route, copies, percent })
    }
    return inSequence(
      this.sharingAt(percent).map((one) => toOperation(`${name}: shift ${one.key}`, { type: 'shiftTraffic', ...one })),
      [...routesOf(started).map(weigh), ...this.#steerBudgets(name, percent)]
    )
  }

  #steerBudgets(name: string, percent: number): Operation[] {
    const started = this.startedAt(percent)
    return distinct(started.flatMap(({ budgets }) => budgets)).map((budget) => {
      const counted = started.filter(({ budgets }) => budgets.some(({ id }) => keyOf(id) === keyOf(budget.id)))
      const sharing = this.sharingAt(percent).filter(({ key }) => counted.map(keyOfParticipant).includes(key))
      return toOperation(`${name}: steer ${keyOf(budget.id)}`, { type: 'steerBudget', budget, sharing })
    })
  }

  howToReach(percent: number): string[] {
    return this.#serviceCopiesOf(this.startedAt(percent)).map(({ copy: { id, object } }) => {
      const port = Number(valueAt(object, 'spec', 'ports', 0, 'port')) || 80
      return `The new version is behind Service/${id.name}: kubectl -n ${id.namespace} port-forward service/${id.name} 8080:${port}`
    })
  }

  #serviceCopiesOf(
    participants: Participant[]
  ): { original: Target['id']; copy: Rollout['copies'][number]; deployment: string }[] {
    const { copies, revision } = this.#rollout
    return participants.flatMap((one) =>
      one.services.flatMap(({ id }) => {
        const key = keyOf({ ...id, name: copyName(id.name, revision) })
        const copy = copies.find((candidate) => candidate.key === key)
        return copy ? { original: id, copy, deployment: keyOfParticipant(one) } : []
      })
    )
  }

  #hold(name: string, joining: Participant[], size: number, others: Snapshot['changes'], graph: Graph): Operation[] {
    const { configNames } = this.#rollout
    const byKey = new Map(joining.map((one) => [keyOfParticipant(one), one]))
    const changes = [...others, ...joining.map(({ change }) => change)]
    if (changes.length === 0) return []
    // A copy waits for the pre-upgrade hooks as its original does, so they read what is there, as in a rolling deploy.
    const ahead = reachableFrom(graph, [preHooks])
    const namesAhead = omit(configNames, (key) => !ahead.has(key))
    const held = new Set(this.#snapshot.held.map(({ id }) => keyOf(id)))
    const awaited = awaitedKeys(changes, graph, true).union(new Set(byKey.keys()))
    const writes = applyOperations(changes, graph, awaited, `${name}: `).map((one): Operation => {
      if (one.type !== 'apply') return one
      const participant = byKey.get(one.key)
      // Looked at again, a Service would lose the pin that it has had since before a pause.
      const mayBeOutdated = one.mayBeOutdated && !held.has(one.key)
      if (!participant)
        return { ...one, type: 'applyEarly', mayBeOutdated, configNames: ahead.has(one.key) ? namesAhead : configNames }
      const { services, unpinnable, routes } = participant
      const sharing = { percent: size, strategy: this.#strategy, isWeighted: routes.length > 0 }
      return { ...one, ...sharing, type: 'holdDeployment', fronts: { services, unpinnable }, configNames }
    })
    const exposing = this.#serviceCopiesOf(joining).map(({ copy: { key }, deployment }) =>
      toOperation(`${name}: apply ${key}`, { type: 'exposeNewVersion', key, deployment }, [
        `${name}: ready ${deployment}`
      ])
    )
    return [...writes, ...exposing]
  }
}
