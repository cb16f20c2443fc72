import type { Fields } from '../../../src/model/object.ts'
import { mustBe } from '../../support/action.ts'
import {
  blueGreen,
  canary,
  checked,
  fronts,
  served,
  shapeOf,
  stableStateOf,
  uidsOf,
  type Served
} from '../../support/rollouts.ts'
import { answersOf } from '../../support/traffic.ts'
import { spoil } from '../../support/versioned-app.ts'

/** Spoils a version once users meet it, and expects the rollout to take it out. */
async function goesBad(
  { box, app, traffic }: Served,
  version: string,
  mode: 'wrong' | 'crashing',
  inputs: Fields,
  host?: string
): Promise<void> {
  const before = await stableStateOf(box)
  const running = box.start(app(version), inputs)
  await traffic.meets(version, host)
  await spoil(box, version, mode)
  const { log, summary } = mustBe('rolled-back', await running.ended)
  expect(log).toContain(mode === 'wrong' ? `${version} is broken` : 'exited with code 4')
  expect(summary).toMatch(/% 2m.*failed/)
  expect(answersOf(await traffic.next(20))).toEqual(['200 v1'])
  expect(await stableStateOf(box)).toEqual(before)
}

/** Expects a rollout to fail no request, and to end as a rolling deploy would have. Gives the requests. */
async function goesWell({ box, app, traffic }: Served, [from, to]: number[], inputs: Fields) {
  const [before, pods, first] = [await shapeOf(box), await uidsOf(box, `v${from}`), traffic.visits.length]
  const { changes } = await box.deploy(app(`v${to}`), { ...inputs, ...checked })
  const unchanged = Object.fromEntries(Object.keys(before).map((name) => [name, 'unchanged']))
  expect(changes).toEqual({ ...unchanged, 'Deployment/web': 'updated' })
  expect(answersOf(await traffic.next(20))).toEqual([`200 v${to}`])
  const visits = traffic.visits.slice(first)
  expect(answersOf(visits)).toEqual([`200 v${from}`, `200 v${to}`])

  const expected = JSON.stringify(before).replace(`"value":"v${from}"`, `"value":"v${to}"`)
  expect(await shapeOf(box)).toEqual(JSON.parse(expected))
  expect([(await uidsOf(box, `v${from}`)).length, (await uidsOf(box, `v${to}`)).length]).toEqual([0, pods.length])
  expect((await box.statuses()).slice(-2)).toEqual(['superseded', 'deployed'])
  await box.expect('unchanged', app(`v${to}`))
  return visits
}

test.concurrent('behind either front, no request meets a version that crashes, or one that fails a check', async () => {
  using release = await served(fronts, { perSecond: 6 })
  const { box, app, traffic } = release
  const before = await stableStateOf(box)
  for (const [mode, strategy, cause] of [
    ['crashing', blueGreen('100% 1s'), /exited with code 3[^]*cannot reach the database/],
    ['wrong', canary('50% 1s'), /404[^]*v2 is broken/]
  ] as const) {
    const inputs = { ...strategy, ...checked, 'rollback-on-failure': false }
    expect((await box.expect('rolled-back', app('v2', { mode }), inputs)).log).toMatch(cause)
    expect(await stableStateOf(box)).toEqual(before)
    expect((await box.statuses()).slice(-3)).toEqual(['superseded', 'failed', 'deployed'])
  }
  expect(answersOf(await traffic.stop())).toEqual(['200 v1'])
})

test.concurrent('a version is taken out of a step by a cancel, by a check, and when it crashes', async () => {
  using release = await served(fronts, { perSecond: 10 })
  const { box, app, hosts, traffic } = release
  const before = await stableStateOf(box)
  const running = box.start(app('v2'), canary('50% 2m'))
  await traffic.meets('v2', hosts.HTTPRoute)
  running.child.kill('SIGINT')
  await running.ended
  // The cancel returns the traffic at once, and the post step does the rest.
  expect((await shapeOf(box))['HTTPRoute/web']).toEqual(before[1]['HTTPRoute/web'])
  await running.post()
  expect(answersOf(traffic.visits)).toEqual(['200 v1', '200 v2'])
  expect(await stableStateOf(box)).toEqual(before)

  await goesBad(release, 'v3', 'wrong', { ...canary('50% 2m'), ...checked }, hosts.HTTPRoute)
  await goesBad(release, 'v4', 'crashing', blueGreen('100% 2m'))
})

test.concurrent(
  'where pods give the share, a canary that goes bad is taken out, and a good one fails no request',
  async () => {
    using release = await served('Ingress', { replicas: 2, perSecond: 10 })
    await goesBad(release, 'v9', 'wrong', { ...canary('25% 2m'), ...checked })
    await goesWell(release, [1, 2], canary('25% 1s', '50% 1s'))
  }
)

test.concurrent(
  'a good canary by route weights, and a good blue-green behind either front, fail no request',
  async () => {
    using release = await served(fronts)
    await goesWell(release, [1, 2], canary('25% 1s', '50% 1s'))
    const visits = await goesWell(release, [2, 3], blueGreen('100% 1s'))
    // Requests that are under way at the switch may end in any order, but the versions do not take turns.
    for (const own of Map.groupBy(visits, ({ host }) => host).values()) {
      const turns = own.filter(({ version }, index) => index > 0 && version !== own[index - 1].version)
      expect(turns.length).toBeLessThanOrEqual(5)
    }
  }
)
