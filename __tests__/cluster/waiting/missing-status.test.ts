import { mustBe } from '../../support/action.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { httpRoute } from '../../support/gateway.ts'
import { configMap, definition, widget } from '../../support/objects.ts'
import { hostOf, served } from '../../support/rollouts.ts'
import { answersOf } from '../../support/traffic.ts'

async function widgets() {
  const [box, group] = [await sandbox(), `${unique('g')}.example.com`]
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
  await box.apply(definition(group))
  await box.kubectl('wait', `crd/widgets.${group}`, '--for=condition=Established')
  return { box, report, one: (name, size = 1) => widget(group, name, { size }, {}) }
}

const readiness = (status) => ({ conditions: [{ type: 'Ready', status, reason: 'Quota' }] })

test.concurrent(
  'a renamed route whose parent has a typo fails, also when run again, and the old one stays',
  async () => {
    using shop = await served('HTTPRoute')
    const { box, app, traffic } = shop
    const renamed = httpRoute('front', hostOf(box), { service: 'web' })
    renamed.spec.parentRefs[0].name = 'gatewy'
    const next = [...app('v1').slice(0, 2), renamed]
    expect((await box.fail(next, { timeout: '15s' })).log).toMatch(
      /HTTPRoute\/front[^]*A controller does answer for HTTPRoute\/web/
    )
    await box.fail(next, { timeout: '4s' })
    await box.deploy(next, { wait: false })
    await box.fail(next, { timeout: '4s' })
    expect([await box.names('httproute'), answersOf(await traffic.stop())]).toEqual([['front', 'web'], ['200 v1']])
  }
)

test.concurrent('an empty status is waited for where another object of the kind has one', async () => {
  const { box, report, one } = await widgets()
  await box.deploy(one('first'))
  await report('first', readiness('True'))
  const deploying = box.start([one('first'), one('second')])
  await deploying.says('waiting   Widget/second')
  await report('second', { conditions: [] })
  await deploying.says('A controller does answer for Widget/first')
  await report('second', readiness('True'))
  expect(mustBe('deployed', await deploying.ended).log).not.toContain('not judged')
})

test.concurrent(
  'trouble that an untouched resource had before is a warning, unless a failed deploy made it',
  async () => {
    const { box, report, one } = await widgets()
    await box.deploy([configMap('a'), one('w')])
    await report('w', readiness('False'))
    const { warnings } = await box.deploy([configMap('a', { a: '2' }), one('w')], { timeout: '20s' })
    expect(warnings).toMatch(/Widget\/w: It is not ready, but this run did not change it.*Quota/)
    await box.fail([configMap('a'), one('w', 2)], { timeout: '4s' })
    await box.fail([configMap('a'), one('w', 2)], { timeout: '4s' })
  }
)

test.concurrent('one that nobody has waited for, and is still on its way, is waited for', async () => {
  const { box, report, one } = await widgets()
  await box.deploy(one('w'), { wait: false })
  await report('w', { phase: 'Creating' })
  expect((await box.fail(one('w'), { timeout: '4s' })).log).toContain('Creating')
})
