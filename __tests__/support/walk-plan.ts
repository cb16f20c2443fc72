import { createHash } from 'node:crypto'

export const services = ['web', 'api'] as const

export type Service = (typeof services)[number]

const strategies = ['rolling', 'canary', 'blue-green'] as const

type Strategy = (typeof strategies)[number]

export interface Deploy {
  kind: 'deploy'
  strategy: Strategy
  steps: string[]
  /** `name` is in a generated ConfigMap, which gets a new name. `key` is in a Secret, which changes in place. */
  changes: (Service | 'name' | 'key' | 'size')[]
  bad?: Service[]
  rollsBack?: boolean
  unchecked?: boolean
  /** Keeps the changes of the paused version, as the next commit would. */
  onPaused?: boolean
}

export interface Kill {
  kind: 'kill'
  run: Deploy | { kind: 'promote' | 'abort' }
  /** How far through the run's writes, from 0 to 1. */
  at: number
  recovery: 'abort' | 'promote' | Strategy
}

export type Step =
  | Deploy
  | Kill
  | { kind: 'promote' | 'abort' | 'rollback' }
  | { kind: 'interrupt'; run: Deploy }
  | { kind: 'evict'; service: Service; first: 'newest' | 'oldest' }
  | { kind: 'scale'; service: Service; to: number }

export interface Plan {
  webPods: number
  steps: Step[]
}

const shares = {
  rolling: [[]],
  canary: [['20%'], ['50% 1s'], ['20%', '50%'], ['30%', '100%']],
  'blue-green': [['100%'], ['100% 1s'], ['0%', '100%']]
}

const sharesWithPauses = {
  canary: [
    ['30%', 'pause'],
    ['50% 1s', 'pause'],
    ['20%', 'pause'],
    ['100%', 'pause'],
    ['pause', '50%', 'pause']
  ],
  'blue-green': [['pause'], ['100%', 'pause'], ['100%', 'pause'], ['pause', '100%', 'pause']]
}

/** How often each kind of step is taken, with nothing paused and during a pause. */
const weights = {
  atRest: { pause: 10, good: 5, bad: 6, kill: 3, interrupt: 1, rollback: 3, evict: 1, scale: 2 },
  paused: { promote: 4, abort: 3, evict: 6, scale: 5, kill: 3, rollback: 1, pause: 1, good: 2, bad: 1 }
}

export const pausesIn = ({ steps }: Deploy): number => steps.filter((step) => step === 'pause').length

/** The steps depend on the seed alone, and a longer walk starts with those of a shorter one. */
export function planWalk(seed: number, length: number): Plan {
  let draws = 0
  const random = (): number => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32
  const pick = <T>(choices: readonly T[]): T => choices[Math.floor(random() * choices.length)]
  const turns = new Map<string, number>()
  /** Chance would leave some choices out of a few seeds, so neighbouring seeds take them in turn. */
  const inTurn = <T>(topic: string, choices: readonly T[]): T => {
    turns.set(topic, (turns.get(topic) ?? seed) + 1)
    return choices[turns.get(topic) % choices.length]
  }
  let [pausesLeft, canRollBack] = [0, false]

  const deploy = (strategy: Strategy, steps: string[], more: Partial<Deploy> = {}): Deploy => ({
    kind: 'deploy',
    strategy,
    steps,
    changes: pick([
      ['web'],
      ['api'],
      ['web'],
      ['api'],
      ['web', 'api'],
      ['web', 'api'],
      ['name'],
      ['key'],
      ['web', 'key'],
      ['web', 'size']
    ]),
    onPaused: pausesLeft > 0 && random() < 0.5,
    ...more
  })
  const good = (strategy: Strategy): Deploy => deploy(strategy, pick(shares[strategy]), { unchecked: random() < 0.2 })
  const pausing = (strategy: Strategy, most = 2): Deploy =>
    deploy(strategy, pick(sharesWithPauses[strategy].filter((steps) => pausesIn({ steps }) <= most)))
  const bad = (strategy: Strategy, rollsBack = strategy !== 'rolling' || random() < 0.4): Deploy => {
    const broken = pick([['web'], ['api'], ['web'], ['api'], ['web', 'api']])
    // Configuration that a failed deploy leaves behind reaches the old version's next pod, as with any tool.
    const beside = pick([[], [], services, rollsBack ? [pick(['name', 'key'])] : services])
    const changes = [...new Set([...broken, ...beside])]
    return deploy(strategy, pick(shares[strategy]), {
      changes,
      bad: broken,
      rollsBack,
      ...(!rollsBack && { onPaused: false })
    })
  }
  const kill = (): Kill => {
    const killed = (run: Kill['run'], ...more: Kill['recovery'][]): Kill => ({
      kind: 'kill',
      run,
      at: random(),
      recovery: pick(['abort', pick(strategies), ...more])
    })
    if (pausesLeft > 0 && random() < 0.8)
      return pausesLeft === 1 && random() < 0.7
        ? killed({ kind: 'promote' }, 'promote', 'promote')
        : killed({ kind: 'abort' })
    const strategy = inTurn('kill', strategies)
    if (strategy === 'rolling') return killed(random() < 0.4 ? bad(strategy, true) : good(strategy))
    return killed(pick([good, good, bad, (one) => pausing(one, 1)])(strategy), 'promote')
  }
  const makers: Record<string, () => Step> = {
    good: () => good(inTurn('good', strategies)),
    bad: () => bad(inTurn('bad', ['rolling', 'canary', 'rolling', 'blue-green'])),
    pause: () => pausing(inTurn('pause', ['canary', 'blue-green', 'canary'])),
    kill,
    interrupt: () => {
      const strategy = inTurn('interrupt', ['canary', 'blue-green'])
      return { kind: 'interrupt', run: deploy(strategy, [strategy === 'canary' ? '50% 2m' : '100% 2m']) }
    },
    promote: () => ({ kind: 'promote' }),
    abort: () => ({ kind: 'abort' }),
    rollback: () => ({ kind: 'rollback' }),
    evict: () => ({ kind: 'evict', service: aimed(), first: pick(['newest', 'newest', 'oldest']) }),
    // With one pod, an eviction would fail requests in a plain Deployment too.
    scale: () => ({ kind: 'scale', service: aimed(), to: pick([2, 2, 3, 3, 4]) })
  }

  const plan: Plan = { webPods: pick([2, 2, 3]), steps: [] }
  /** During a pause, a service that the rollout holds. */
  const aimed = (): Service => {
    const { changes = [] } = (pausesLeft > 0 && plan.steps.findLast(({ kind }) => kind === 'deploy')) || {}
    const held = services.filter((one) => changes.includes(one) || (one === 'api' && changes.includes('key')))
    return pick(held.length > 0 ? held : services)
  }
  let last = ''
  while (plan.steps.length < length) {
    const kinds = Object.entries(pausesLeft > 0 ? weights.paused : weights.atRest)
      .filter(([kind]) => kind !== last || kind === 'promote')
      .filter(([kind]) => kind !== 'rollback' || canRollBack || pausesLeft > 0)
    last = pick(kinds.flatMap(([kind, weight]) => Array<string>(weight).fill(kind)))
    const step = makers[last]()
    plan.steps.push(step)
    if (step.kind === 'promote') pausesLeft--
    else if (step.kind === 'deploy') pausesLeft = pausesIn(step)
    else if (step.kind !== 'evict' && step.kind !== 'scale') pausesLeft = 0
    canRollBack ||= last === 'good' || (last === 'promote' && pausesLeft === 0)
  }
  return plan
}

export function describeStep(step: Step | Kill['run']): string {
  switch (step.kind) {
    case 'deploy':
      return [
        `${step.strategy} deploy of ${step.changes.join('+')}`,
        step.bad && `with a bad ${step.bad.join('+')}`,
        step.steps.length > 0 && `(${step.steps.join(', ')})`,
        step.strategy === 'rolling' && step.rollsBack && 'and rollback-on-failure',
        step.unchecked && 'without checks',
        step.onPaused && 'on top of the paused version'
      ]
        .filter(Boolean)
        .join(' ')
    case 'kill':
      return `kill of ${describeStep(step.run)}, then ${step.recovery}`
    case 'interrupt':
      return `abort of a running ${describeStep(step.run)}`
    case 'evict':
      return `evict from ${step.service}, the ${step.first} pod first`
    case 'scale':
      return `scale ${step.service}`
    default:
      return step.kind
  }
}

/** What each step counts as in the tally. */
export function kindsIn(steps: Step[]): string[][] {
  let pausesLeft = 0
  return steps.map((step) => {
    const during = pausesLeft > 0 ? ' during a pause' : ''
    if (step.kind === 'evict' || step.kind === 'scale') return [`${step.kind} ${step.service}${during}`]
    pausesLeft = step.kind === 'deploy' ? pausesIn(step) : step.kind === 'promote' ? pausesLeft - 1 : 0
    if (step.kind === 'kill') {
      const { run, recovery } = step
      const what = run.kind === 'deploy' ? `${run.bad ? 'bad' : 'good'} deploy` : run.kind
      return [`kill of ${what}`, `kill, then ${recovery === 'abort' || recovery === 'promote' ? recovery : 'deploy'}`]
    }
    if (step.kind === 'interrupt') return ['abort of a running deploy']
    if (step.kind !== 'deploy') return [step.kind === 'rollback' ? `rollback${during}` : step.kind]
    return [
      `${step.bad ? 'bad' : pausesLeft > 0 ? 'paused' : 'good'} ${step.strategy}`,
      ...step.changes.map((change) => `change of ${change}`),
      ...(during ? [`deploy${during}`] : [])
    ]
  })
}
