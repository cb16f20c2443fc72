import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, idle, job, service } from '../../support/objects.ts'
import { instantJob, unscheduled } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'

const inOrder = (log, ...parts) =>
  expect(parts.toSorted((a, b) => log.indexOf(a) - log.indexOf(b)).filter((part) => log.includes(part))).toEqual(parts)

const hook = (events, more = {}) => ({ notes: { 'helm.sh/hook': events, ...more } })

test.concurrent('a failed migration leaves the Deployment untouched, and the report says so', async () => {
  const box = await sandbox()
  await box.deploy([idle('web'), idle('same')])
  const migrate = job('migrate', 'exit 1', { notes: { phase: 'before' } })
  const run = await box.fail([idle('web', { run: 'new' }), idle('same'), migrate])
  expect(run.log).toContain('(1 run, 1 unchanged, 1 not touched)')
  expect(run.log).toContain('Not touched, because Job/migrate failed: Deployment/web.')
  expect(run.resources[0]).toMatchObject({ name: 'web', change: 'unchanged', state: 'skipped' })
  expect((await box.get('deployment', 'web')).metadata.generation).toBe(1)
})

test.concurrent('independent branches run at once', async () => {
  const box = await sandbox()
  const running = box.start([
    service('edge', { type: 'LoadBalancer' }),
    configMap('blocked', {}, { 'depends-on': 'Service/edge' }),
    instantJob('one'),
    instantJob('two', 'true', { notes: { 'depends-on': 'Job/one' } })
  ])
  await running.says('ready     Job/two')
  expect(await box.names('configmap')).toEqual([])
  running.child.kill('SIGINT')
  await running.ended
})

test.concurrent('with wait: false, only explicit dependencies are waited for', async () => {
  const box = await sandbox()
  const { resources } = await box.deploy(
    [instantJob('one'), job('two', 'true', { ...unscheduled, notes: { 'depends-on': 'Job/one' } })],
    { wait: false }
  )
  expect(resources.map(({ state }) => state)).toEqual(['ready', 'applied'])
})

test.concurrent('a mistake in the order is refused before any write', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const app = [configMap('a', {}, { 'depends-on': 'ConfigMap/b' }), configMap('b', { x: '${ref:ConfigMap/a:data.x}' })]
  expect((await box.fail(app, { kubeconfig: proxy.kubeconfig() })).log).toContain(
    'ConfigMap/a → ConfigMap/b → ConfigMap/a'
  )
  expect(proxy.writes()).toEqual([])
})

test.concurrent('a Job runs when new, changed or failed; not again after its TTL, nor for a new label', async () => {
  const box = await sandbox()
  const migrate = (run) => [
    configMap('a'),
    (run === 'true' ? instantJob : job)('migrate', run, { spec: { ttlSecondsAfterFinished: 0 } })
  ]
  const first = await box.deploy(migrate('true'))
  await eventually(async () => !(await box.get('job', 'migrate')))
  const second = await box.deploy(migrate('true'), { labels: 'commit=abc' })
  expect([second.changes['Job/migrate'], second.jobs.migrate]).toEqual(['unchanged', first.jobs.migrate])
  const failed = await box.fail(migrate('exit 1'))
  expect((await box.fail(migrate('exit 1'))).jobs.migrate.uid).not.toBe(failed.jobs.migrate.uid)
})

test.concurrent('run: always and generateName run each time, and earlier Jobs are pruned', async () => {
  const box = await sandbox()
  const app = [instantJob('smoke', 'true', { notes: { run: 'always' } }), instantJob('seed-')]
  const [first, second] = [await box.deploy(app), await box.deploy(app)]
  for (const name of ['smoke', 'seed-']) expect(second.jobs[name].uid).not.toBe(first.jobs[name].uid)
  expect(await box.names('job')).toEqual([second.jobs['seed-'].name, 'smoke'])
})

test.concurrent('a changed Job replaces one that could never start', async () => {
  const box = await sandbox()
  await box.deploy(job('migrate', 'true', { container: { image: 'registry.test/app:missing' } }), { wait: false })
  expect((await box.deploy(instantJob('migrate'))).jobs.migrate.state).toBe('complete')
})

test.concurrent(
  'references wait for their value; a dry run shows it as known later; a missing field is named',
  async () => {
    const box = await sandbox()
    const app = (path) => [
      service('web', { type: 'NodePort' }),
      configMap('a', { address: `http://\${ref:Service/web:${path}}` })
    ]
    const plan = await box.plan(app('spec.clusterIP'))
    expect([plan.log.includes('http://(known later)'), plan.resources[1].state]).toEqual([true, 'unchecked'])
    await box.deploy(app('spec.clusterIP'))
    expect((await box.get('configmap', 'a')).data.address).toBe(
      `http://${(await box.get('service', 'web')).spec.clusterIP}`
    )
    await box.expect('unchanged', app('spec.clusterIP'))
    expect((await box.fail(app('spec.clusterIp'))).log).toContain(
      'ConfigMap/a: Service/web has no field spec.clusterIp'
    )
  }
)

test.concurrent('Helm hooks fire on their events, by weight, and are deleted as they ask', async () => {
  const box = await sandbox()
  const app = (run) => [
    instantJob('post', 'true', hook('post-install,post-upgrade', { 'helm.sh/hook-delete-policy': 'hook-succeeded' })),
    idle('web', { run }),
    instantJob('a-second', 'true', hook('pre-install', { 'helm.sh/hook-weight': '5' })),
    instantJob('z-first', 'true', hook('pre-install', { 'helm.sh/hook-weight': '-1' })),
    job('check', 'exit 1', hook('test')),
    instantJob('undo', 'true', hook('pre-rollback')),
    job('farewell', 'echo bye', hook('pre-delete')),
    instantJob('sweep', 'true', hook('post-delete'))
  ]
  inOrder(
    (await box.deploy(app())).log,
    'ready     Job/z-first',
    'created   Job/a-second',
    'ready     Job/a-second',
    'created   Deployment/web',
    'ready     Deployment/web',
    'created   Job/post'
  )
  expect(await box.names('job')).toEqual(['a-second', 'z-first'])
  expect(Object.keys((await box.deploy(app('new'))).jobs)).toEqual(['post'])
  expect(Object.keys((await box.rollback()).jobs)).toEqual(['undo'])
  inOrder((await box.uninstall()).log, 'Job/farewell | bye', 'deleted   Deployment/web', 'created   Job/sweep')
  expect([await box.names('job'), await box.records()]).toEqual([[], []])
})
