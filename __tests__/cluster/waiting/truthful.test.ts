import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { broken, configMap, deployment, failing, idle, pending, secret, service } from '../../support/objects.ts'
import { unscheduled } from '../../support/podless.ts'

const withImage = (name, tag) => deployment(name, { container: { image: `registry.test/${name}:${tag}` } })

test.concurrent(
  'without fail-fast a hopeless rollout has until the timeout, and the report says what each workload serves',
  async () => {
    const box = await sandbox()
    const worker = (tag) => ({
      ...withImage('worker', tag),
      metadata: { name: 'worker', annotations: { 'kube-release/depends-on': 'Deployment/api' } }
    })
    await box.deploy([withImage('web', 1), withImage('api', 1), worker(1)])
    const { log, summary } = await box.fail([withImage('web', 2), broken('api'), worker(2)], {
      'fail-fast': false,
      timeout: '20s'
    })
    expect(log).toMatch(/did not become ready within 20s[^]*invalid image name/)
    expect(log).toContain('Deployment/web serves the new version (registry.test/web:2).')
    expect(log).toContain('Deployment/api serves the old version (registry.test/api:1).')
    expect(log).toContain('Deployment/worker serves the old version (registry.test/worker:1).')
    expect(summary).toContain('command: rollback')
  }
)

test.concurrent('after an automatic rollback, the outputs are those of the revision that runs', async () => {
  const box = await sandbox()
  const [good, bad] = ['a', 'b'].map((digit) => digit.repeat(40))
  await box.deploy(idle('web'), { commit: good })
  const { outputs, summary } = await box.expect(
    'rolled-back',
    [idle('web', { container: { image: 'registry.test/app:2' } }), failing('f')],
    { commit: bad, 'rollback-on-failure': true }
  )
  expect(outputs).toMatchObject({ revision: '3', commit: good, images: 'registry.test/app:1' })
  expect(summary).toContain(bad.slice(0, 7))
})

const watched = [
  configMap('health', { a: '1' }, { 'failed-when': 'data.state=bad' }),
  service('web', { selector: undefined }),
  secret('login', { key: 'hunter22' })
]

const mishaps = {
  'ConfigMap/health': (box) => box.settle('health', 'bad'),
  'Service/web': (box) => box.kubectl('delete', 'service', 'web'),
  'Secret/login': (box) => box.kubectl('delete', 'secret', 'login')
}

test.concurrent(
  'a ready object, new or unchanged, fails the run if it breaks while another is waited for',
  async () => {
    const box = await sandbox()
    for (const [index, [name, change]] of [
      ['Secret/login', 'created'],
      ['Service/web', 'unchanged'],
      ['Secret/login', 'unchanged'],
      ['ConfigMap/health', 'unchanged']
    ].entries()) {
      if (change === 'unchanged') await box.deploy(watched)
      const gate = `gate-${index}`
      const running = box.start([...watched, pending(gate, { 'depends-on': name })])
      await box.appears('configmap', gate)
      await mishaps[name](box)
      await box.settle(gate, 'good')
      const run = mustBe('failed', await running.ended)
      expect(run.log).toMatch(new RegExp(`^::error.*${name}`, 'm'))
      expect([run.changes[name], (await box.statuses()).at(-1)]).toEqual([change, 'failed'])
    }
  }
)

test.concurrent('a run with nothing to change fails too if an object is deleted while it waits', async () => {
  const box = await sandbox()
  const app = [...watched, pending('gate')]
  await box.deploy(app, { wait: false })
  const running = box.start(app)
  await running.says('ConfigMap/gate')
  await mishaps['Service/web'](box)
  await box.settle('gate', 'good')
  expect(mustBe('failed', await running.ended).log).toMatch(/^::error.*Service\/web/m)
})

const exposed = (name, nodePort) =>
  service(name, { selector: undefined, type: 'NodePort', ports: [{ port: 80, ...(nodePort && { nodePort }) }] })

const portOf = async (box, name) => (await box.get('service', name)).spec.ports[0].nodePort

test.concurrent(
  'a node port is taken from a Service only where the manifests move it, and then both show as changed',
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    await box.deploy(exposed('old'))
    const port = await portOf(box, 'old')
    const { log } = await box.fail([exposed('old'), exposed('new', port)], { kubeconfig: proxy.kubeconfig() })
    expect(log).toMatch(new RegExp(`Service/new.*${port}`))
    expect([proxy.writes(), await portOf(box, 'old')]).toEqual([[], port])

    await box.deploy([exposed('old', port), configMap('a')])
    const moved = [exposed('old'), exposed('new', port), configMap('a')]
    const changes = { 'Service/old': 'updated', 'Service/new': 'created', 'ConfigMap/a': 'unchanged' }
    expect((await box.plan(moved)).changes).toEqual(changes)
    expect((await box.deploy(moved)).changes).toEqual(changes)
    expect([await portOf(box, 'new'), (await portOf(box, 'old')) === port]).toEqual([port, false])
  }
)

test.concurrent(
  'a pause gets a notice and is no restart, and one that keeps a change from pods is a failure',
  async () => {
    const box = await sandbox()
    const app = (run, served) => [
      deployment('paused', { run, spec: { paused: true } }),
      deployment('restarts', { run, ...unscheduled, notes: { wait: 'false' } }),
      idle('idle', { run }),
      withImage('web', served)
    ]
    await box.deploy(app('one', 1))
    await box.kubectl('rollout', 'pause', 'deployment/idle', 'deployment/web')
    await box.expect('unchanged', app('one', 1))
    const { log, changes } = await box.deploy(app('two', 1))
    expect(log).toMatch(/^::notice.*Deployment\/idle.*paused in the cluster/m)
    expect([changes['Deployment/paused'], /(\d+) restarted/.exec(log)[1]]).toEqual(['updated', '1'])
    expect((await box.fail(app('two', 2))).log).toMatch(/rollout resume deployment\/web[^]*web serves the old version/)
  }
)
