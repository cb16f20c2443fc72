import { mustBe } from '../../support/action.ts'
import { blueGreen, canary, checked, fronts, served, shapeOf, uidsOf } from '../../support/rollouts.ts'
import { answersOf } from '../../support/traffic.ts'
import { spoil } from '../../support/versioned-app.ts'

describe.each(fronts)('behind an %s', (front) => {
  test.concurrent('no request meets a version that crashes, or one that fails a check', async () => {
    const [crashing, wrong] = await Promise.all(
      (['crashing', 'wrong'] as const).map(async (mode) => {
        using release = await served(front)
        const { box, app, traffic } = release
        const before = [await uidsOf(box, 'v1'), await shapeOf(box)]
        const strategy = (mode === 'crashing') === (front === 'Ingress') ? canary('50% 1s') : blueGreen('100% 1s')
        const inputs = { ...strategy, ...checked, 'rollback-on-failure': false }
        const { log } = await box.expect('rolled-back', app('v2', { mode }), inputs)
        expect(answersOf(await traffic.stop())).toEqual(['200 v1'])
        expect([await uidsOf(box, 'v1'), await shapeOf(box)]).toEqual(before)
        expect(await box.statuses()).toEqual(['superseded', 'failed', 'deployed'])
        return log
      })
    )
    expect(crashing).toMatch(/exited with code 3[^]*cannot reach the database/)
    expect(wrong).toMatch(/404[^]*v2 is broken/)
  })

  test.concurrent('a version that goes bad during a step is taken out: by a check, or when it crashes', async () => {
    using release = await served(front)
    const { box, app, traffic } = release
    const before = [await uidsOf(box, 'v1'), await shapeOf(box)]
    for (const [version, mode, inputs, cause] of [
      ['v2', 'wrong', { ...canary('50% 2m'), ...checked }, 'v2 is broken'],
      ['v3', 'crashing', blueGreen('100% 2m'), 'exited with code 4']
    ] as const) {
      const running = box.start(app(version), inputs)
      await traffic.meets(version)
      await spoil(box, version, mode)
      const { log, summary } = mustBe('rolled-back', await running.ended)
      expect(log).toContain(cause)
      expect(summary).toMatch(/% 2m.*failed/)
      expect(answersOf(await traffic.next(20))).toEqual(['200 v1'])
      expect([await uidsOf(box, 'v1'), await shapeOf(box)]).toEqual(before)
    }
  })

  test.concurrent.each([
    ['canary', canary('25% 1s', '50% 1s')],
    ['blue-green', blueGreen('100% 1s')]
  ])('a good %s rollout fails no request, and ends as a rolling deploy would have', async (strategy, inputs) => {
    using release = await served(front, 2)
    const { box, app, traffic } = release
    const before = await shapeOf(box)
    const { changes } = await box.deploy(app('v2'), { ...inputs, ...checked })
    expect(changes).toEqual({
      'Deployment/web': 'updated',
      'Service/web': 'unchanged',
      [`${front}/web`]: 'unchanged'
    })
    expect(answersOf(await traffic.next(20))).toEqual(['200 v2'])
    const visits = await traffic.stop()
    expect(answersOf(visits)).toEqual(['200 v1', '200 v2'])
    // Requests that are under way at the switch may end in any order, but the versions do not take turns.
    const turns = visits.filter(({ version }, index) => index > 0 && version !== visits[index - 1].version)
    if (strategy === 'blue-green') expect(turns.length).toBeLessThanOrEqual(5)

    const expected = JSON.stringify(before)
      .replace('"value":"v1"', '"value":"v2"')
      .replace('revision":"1"', 'revision":"2"')
    expect(await shapeOf(box)).toEqual(JSON.parse(expected))
    expect([(await uidsOf(box, 'v1')).length, (await uidsOf(box, 'v2')).length]).toEqual([0, 2])
    expect(await box.statuses()).toEqual(['superseded', 'deployed'])
    await box.expect('unchanged', app('v2'))
  })
})

test.concurrent('a cancel returns the traffic at once, and the post step removes the copies', async () => {
  using release = await served('HTTPRoute')
  const { box, app, traffic } = release
  const before = [await uidsOf(box, 'v1'), await shapeOf(box)]
  const running = box.start(app('v2'), canary('50% 2m'))
  await traffic.meets('v2')
  running.child.kill('SIGINT')
  await running.ended
  expect((await shapeOf(box))['HTTPRoute/web']).toEqual(before[1]['HTTPRoute/web'])
  await running.post()
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
  expect([await uidsOf(box, 'v1'), await shapeOf(box)]).toEqual(before)
})
