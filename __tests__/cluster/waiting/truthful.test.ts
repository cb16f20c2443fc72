import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, deployment, pending, secret, service } from '../../support/objects.ts'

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

test.concurrent.each([
  ['ConfigMap/health', 'unchanged'],
  ['Service/web', 'unchanged'],
  ['Secret/login', 'unchanged'],
  ['Secret/login', 'new']
])('%s, %s and ready, fails the run if it breaks while another object is waited for', async (name, age) => {
  const box = await sandbox()
  if (age === 'unchanged') await box.deploy(watched)
  const running = box.start([...watched, pending('gate', { 'depends-on': name })])
  await box.appears('configmap', 'gate')
  await mishaps[name](box)
  await box.settle('gate', 'good')
  const run = mustBe('failed', await running.ended)
  expect(run.log).toMatch(new RegExp(`^::error.*${name}`, 'm'))
  expect((await box.statuses()).at(-1)).toBe('failed')
})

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

test.concurrent('a node port that the server gave to a Service that stays is not taken from it', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  await box.deploy(exposed('old'))
  const port = await portOf(box, 'old')
  const { log } = await box.fail([exposed('old'), exposed('new', port)], { kubeconfig: proxy.kubeconfig() })
  expect(log).toMatch(new RegExp(`Service/new.*${port}`))
  expect([proxy.writes(), await portOf(box, 'old')]).toEqual([[], port])
})

test.concurrent('a node port that the manifests move shows both Services as changed', async () => {
  const box = await sandbox()
  await box.deploy(exposed('old'))
  const port = await portOf(box, 'old')
  await box.deploy([exposed('old', port), configMap('a')])
  const moved = [exposed('old'), exposed('new', port), configMap('a')]
  const changes = { 'Service/old': 'updated', 'Service/new': 'created', 'ConfigMap/a': 'unchanged' }
  expect((await box.plan(moved)).changes).toEqual(changes)
  expect((await box.deploy(moved)).changes).toEqual(changes)
  expect([await portOf(box, 'new'), (await portOf(box, 'old')) === port]).toEqual([port, false])
})

test.concurrent('a paused Deployment is not counted as restarted', async () => {
  const box = await sandbox()
  const unscheduled = { pod: { nodeSelector: { pool: 'none' } }, notes: { wait: 'false' } }
  const app = (run) => [
    deployment('paused', { run, spec: { paused: true } }),
    deployment('web', { run, ...unscheduled })
  ]
  await box.deploy(app('one'))
  const run = await box.deploy(app('two'))
  expect([run.changes['Deployment/paused'], /(\d+) restarted/.exec(run.log)[1]]).toEqual(['updated', '1'])
})
