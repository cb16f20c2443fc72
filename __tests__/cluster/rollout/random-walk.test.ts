import { kindsIn, planWalk } from '../../support/walk-plan.ts'
import { walk } from '../../support/walk.ts'

const { KUBE_RELEASE_WALK_SEEDS, KUBE_RELEASE_WALK_FIRST, KUBE_RELEASE_WALK_STEPS } = process.env

/** A seed takes minutes, so the suite has only this short one, and leaves the others to the nightly run. */
const short = { seed: 2657, length: 3 }

const first = Number(KUBE_RELEASE_WALK_FIRST || 1)
const seeds = KUBE_RELEASE_WALK_SEEDS
  ? Array.from({ length: Number(KUBE_RELEASE_WALK_SEEDS) }, (_item, index) => first + index)
  : [short.seed]
const length = KUBE_RELEASE_WALK_SEEDS ? Number(KUBE_RELEASE_WALK_STEPS || 6) : short.length

const tally = new Map<string, number>()

/** Jest would hold back what `console` is given until the last seed has ended. */
const print = (lines: string[]): unknown => KUBE_RELEASE_WALK_SEEDS && process.stderr.write(`${lines.join('\n  ')}\n`)

afterAll(() => void print(['Steps taken:', ...[...tally].sort().map(([kind, times]) => `${kind}: ${times}`)]))

test('the short seed pauses, promotes and deploys a bad version', () => {
  const kinds = kindsIn(planWalk(short.seed, short.length).steps).map(([kind]) => kind)
  expect(kinds).toEqual(['paused canary', 'promote', 'bad rolling'])
})

test.concurrent.each(seeds)(
  'seed %i: users are served by good versions alone, and every report agrees with the cluster',
  async (seed) => {
    const count = (kind: string): void => void tally.set(kind, (tally.get(kind) ?? 0) + 1)
    const began = performance.now()
    const steps = await walk(seed, planWalk(seed, length), count).catch((error: Error) => {
      print([error.message.split('\n\n')[0]])
      throw error
    })
    print([`Seed ${seed} passed in ${Math.round((performance.now() - began) / 1000)} s:`, ...steps])
  },
  (length + 1) * 360_000
)
