import { byHand } from '../../support/by-hand.ts'
import { check } from '../../support/checked-app.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { broken, configMap, definition, deployment, failing, idle, widget } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { serve } from '../../support/servers.ts'
import { doomed } from '../../support/stand-ins.ts'

test.concurrent(
  'failures never block a good deploy, and trimming keeps the last good revision and what is to be pruned',
  async () => {
    const box = await sandbox()
    const inputs = { 'history-max': 3 }
    // With no good revision, rollback-on-failure cleans up.
    await box.fail([configMap('a'), doomed('web')], { ...inputs, 'rollback-on-failure': true })
    expect(await box.names('configmap,deployment')).toEqual([])
    await box.deploy([configMap('a'), idle('web')], inputs)
    for (const attempt of [1, 2, 3]) await box.fail([configMap('a'), failing(`try-${attempt}`), idle('web')], inputs)
    expect((await box.records()).map(({ version, info }) => [version, info.status])).toEqual([
      [2, 'deployed'],
      [4, 'failed'],
      [5, 'failed']
    ])
    await box.deploy([configMap('a'), idle('web')], inputs)
    expect(await box.names('configmap')).toEqual(['a'])
    expect(await box.statuses()).toEqual(['failed', 'failed', 'deployed'])
  }
)

test.concurrent('good, bad, bad, rollback: it goes to the good one, names it, and runs no Job', async () => {
  const box = await sandbox()
  await box.deploy([configMap('a'), idle('web'), instantJob('migrate', 'echo one')])
  const migrate = instantJob('migrate', 'echo two', { notes: { phase: 'before' } })
  for (const a of ['2', '3'])
    await box.fail([
      configMap('a', { a }),
      configMap('extra'),
      doomed('web', { notes: { 'depends-on': 'ConfigMap/a, ConfigMap/extra' } }),
      migrate
    ])
  const { uid } = (await box.get('job', 'migrate')).metadata
  expect((await box.plan(null, { command: 'rollback' })).changes).toMatchObject({
    'ConfigMap/a': 'updated',
    'ConfigMap/extra': 'deleted'
  })
  const run = await box.rollback()
  expect([run.code, run.outputs.revision]).toEqual([0, '4'])
  expect(run.log).toContain('Rolled back to revision 1. Job/migrate had already completed and was not undone.')
  expect((await box.get('configmap', 'a')).data).toEqual({ a: '1' })
  expect(await box.names('configmap')).toEqual(['a'])
  expect((await box.get('job', 'migrate')).metadata.uid).toBe(uid)
  expect(await box.statuses()).toEqual(['superseded', 'failed', 'failed', 'deployed'])
})

test.concurrent(
  'rollback-on-failure restores and waits, spares what was adopted, and still fails the step',
  async () => {
    const box = await sandbox()
    await byHand(box).create(configMap('adopted'))
    await box.deploy([configMap('a'), deployment('web')])
    const run = await box.expect(
      'rolled-back',
      [configMap('a', { a: '2' }), configMap('new'), configMap('adopted'), broken('web')],
      { 'rollback-on-failure': true, adopt: true }
    )
    expect([run.code, run.outputs.revision]).toEqual([1, '3'])
    expect(run.log).toMatch(/the old pod still serves\)\.[^]*Rolled back to revision 1 in/)
    expect((await box.get('configmap', 'a')).data.a).toBe('1')
    expect(await box.names('configmap')).toEqual(['a', 'adopted'])
    expect(await box.statuses()).toEqual(['superseded', 'failed', 'deployed'])
  }
)

test.concurrent(
  'with a version in the history that is no longer served, upgrade and uninstall work and rollback is refused',
  async () => {
    const box = await sandbox()
    const group = `${unique('g')}.example.com`
    const at = (version, name) => ({ ...widget(group, name), apiVersion: `${group}/${version}` })
    const crd = definition(group, { versions: ['v2', 'v1'] })
    await byHand(box).define(crd)
    await box.deploy([at('v1', 'stays'), at('v1', 'goes')])
    crd.spec.versions[1].served = false
    await byHand(box).patch('crd', crd.metadata.name, crd)
    expect((await box.deploy(at('v2', 'stays'))).changes['Widget/goes']).toBe('deleted')
    expect((await box.fail(null, { command: 'rollback' })).log).toContain(
      `Revision 1 cannot be restored. Widget/stays: This cluster does not serve Widget as ${group}/v1`
    )
    expect(await box.statuses()).toEqual(['superseded', 'deployed'])
    await box.uninstall()
    expect(await box.names(`widgets.v2.${group}`)).toEqual([])
  }
)

test.concurrent('a check that is removed, and notes that change, are stored although no object changes', async () => {
  const box = await sandbox()
  let passes = Infinity
  const { address } = await serve((_request, response) => response.writeHead(passes-- > 0 ? 200 : 404).end())
  const app = (a) => [configMap('a', { a }), idle('web')]
  const old = check('old', { http: { url: address }, for: '100ms', interval: '100ms', failures: 1 })
  for (const a of ['1', '2']) await box.deploy([...app(a), old], { notes: 'first' })
  passes = 0
  await box.expect('unchanged', app('2'), { notes: 'second' })
  expect((await box.expect('deployed', null, { command: 'status' })).outputs).toMatchObject({
    revision: '2',
    notes: 'second'
  })
  await box.expect('restarted', null, { command: 'restart' })
  await box.rollback()

  passes = Infinity
  await box.expect('unchanged', [...app('1'), old])
  // Three passes end the 30 s of grace, so that the next answer fails it.
  passes = 3
  await box.fail(null, { command: 'restart' })
})

test.concurrent('status lists pods once, also for a revision that has recorded no digests', async () => {
  const [box, urls] = [await sandbox(), []]
  const proxy = await faultProxy(({ url }) => void urls.push(url))
  await box.deploy(broken('web'), { wait: false })
  await box.expect('deployed', null, { command: 'status', kubeconfig: proxy.kubeconfig() })
  expect(urls.filter((url) => url.includes('/pods'))).toHaveLength(1)
})
