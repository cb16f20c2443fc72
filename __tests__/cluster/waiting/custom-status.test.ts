import { mustBe } from '../../support/action.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { httpRoute } from '../../support/gateway.ts'
import { configMap, definition, widget } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { frontFor, hostOf } from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

/** A kind of its own, because a status in any namespace counts as a sign of its controller. */
async function widgets() {
  const [box, group] = [await sandbox(), `${unique('g')}.example.com`]
  await box.apply(definition(group))
  // kubectl wait fails on a CRD whose conditions are still null.
  await eventually(async () =>
    (await box.get('crd', `widgets.${group}`)).status.conditions?.some(
      ({ type, status }) => type === 'Established' && status === 'True'
    )
  )
  const report = (name, status) =>
    box.kubectl(
      'patch',
      `widgets.${group}`,
      name,
      '--subresource=status',
      '--type=merge',
      '-p',
      JSON.stringify({ status })
    )
  return { box, report, one: (name, size = 1, notes = {}) => widget(group, name, { size }, notes) }
}

const readiness = (status) => ({ conditions: [{ type: 'Ready', status, reason: 'Quota' }] })

test.concurrent(
  'a route is green once the gateway has accepted it; with a typo it fails, also when run again',
  async () => {
    const box = await sandbox()
    const backend = [versionedApp('web', 'v1'), serviceFor('web')]
    expect((await box.deploy([...backend, frontFor(box, 'HTTPRoute')])).log).toContain('HTTPRoute/web: ready')
    using traffic = await startTraffic(hostOf(box), 5)

    const astray = httpRoute('astray', hostOf(box, 'astray'), { service: 'web' })
    astray.spec.parentRefs[0].sectionName = 'https'
    const dangling = httpRoute('dangling', hostOf(box, 'dangling'), { service: 'nowhere' })
    const { log } = await box.fail([...backend, frontFor(box, 'HTTPRoute'), dangling, astray], { timeout: '12s' })
    const report = log.slice(log.indexOf('✗'))
    expect(report).toMatch(/In parents\[gateway\/http\], ResolvedRefs is False \(BackendNotFound\): .*nowhere/)
    expect(report).toContain('In parents[gateway/https], Accepted is False (NoMatchingParent)')
    expect(report).not.toContain('✗ HTTPRoute/web')
    await box.kubectl('delete', 'httproute', 'astray', 'dangling')

    // No controller answers for a route whose parent does not exist, and the one that it replaces stays.
    const renamed = httpRoute('front', hostOf(box), { service: 'web' })
    renamed.spec.parentRefs[0].name = 'gatewy'
    const next = [...backend, renamed]
    expect((await box.fail(next, { timeout: '15s' })).log).toMatch(
      /HTTPRoute\/front[^]*A controller does write a status for HTTPRoute\/web/
    )
    await box.fail(next, { timeout: '4s' })
    await box.deploy(next, { wait: false })
    await box.fail(next, { timeout: '4s' })
    expect([await box.names('httproute'), answersOf(await traffic.stop())]).toEqual([['front', 'web'], ['200 v1']])
  }
)

test.concurrent('stale conditions count for nothing; Ready, Stalled, ready-when and failed-when decide', async () => {
  const { box, report, one } = await widgets()
  const conditions = (type, status, message) => [{ type, status, message }]
  // Each size is one more generation.
  const deployThen = async (size, notes, status) => {
    const running = box.start(one('w', size, notes))
    await running.says('waiting   Widget/w')
    await report('w', { observedGeneration: size, ...status })
    return running.ended
  }
  await box.deploy(one('w'), { wait: false })
  await report('w', { observedGeneration: 1, conditions: conditions('Ready', 'True') })
  expect((await deployThen(2, {}, { conditions: conditions('Stalled', 'True', 'size 2 is sold out') })).log).toMatch(
    /✗ Widget\/w failed[^]*sold out/
  )
  expect((await deployThen(3, {}, { conditions: conditions('Ready', 'True') })).status).toBe('deployed')
  const notes = { 'ready-when': 'status.phase=Up', 'failed-when': 'status.phase=Down' }
  expect((await deployThen(4, notes, { phase: 'Down' })).log).toContain('Its failed-when (status.phase=Down) is true')
  expect((await deployThen(5, notes, { phase: 'Up' })).status).toBe('deployed')
})

test.concurrent(
  'a missing status gets a notice, but is waited for where another object of the kind has one',
  async () => {
    const { box, report, one } = await widgets()
    expect((await box.deploy(one('first'))).log).toMatch(/^::notice.*Widget\/first.*not checked/m)
    await report('first', readiness('True'))
    const deploying = box.start([one('first'), one('second')])
    await deploying.says('waiting   Widget/second')
    await report('second', { conditions: [] })
    await deploying.says('A controller does write a status for Widget/first')
    await report('second', readiness('True'))
    expect(mustBe('deployed', await deploying.ended).log).not.toContain('not checked')
  }
)

test.concurrent(
  'trouble that an untouched resource had before is a warning, unless a failed deploy made it or none has waited',
  async () => {
    const { box, report, one } = await widgets()
    await box.deploy([configMap('a'), one('w')])
    await report('w', readiness('False'))
    const { warnings } = await box.deploy([configMap('a', { a: '2' }), one('w')], { timeout: '20s' })
    expect(warnings).toMatch(/Widget\/w: It is not ready, but this run did not change it.*Quota/)
    await box.fail([configMap('a'), one('w', 2)], { timeout: '4s' })
    await box.fail([configMap('a'), one('w', 2)], { timeout: '4s' })

    await box.deploy([configMap('a'), one('unseen')], { wait: false })
    await report('unseen', { phase: 'Creating' })
    expect((await box.fail([configMap('a'), one('unseen')], { timeout: '4s' })).log).toContain('Creating')
  }
)
