import { sandbox } from '../../support/cluster.ts'
import { hold, release } from '../../support/held-jobs.ts'
import { configMap, envFrom, image, job } from '../../support/objects.ts'

const untilReleased = `echo batch 1; ${hold}; echo batch 2`

test.concurrent.each([
  ['nothing else', {}],
  ['a cleanup', { 'cleanup-on-fail': true }],
  ['a rollback', { 'rollback-on-failure': true }]
])('a Job that runs outlasts a timeout and %s, and the next deploy does not repeat it', async (_name, inputs) => {
  const box = await sandbox()
  const container = { env: [envFrom('configMap', 'batches', 'a')] }
  const app = [configMap('base'), configMap('batches'), job('migrate', untilReleased, { container })]
  await box.deploy(app[0])
  const run = await box.expect(['failed', 'rolled-back'], app, { timeout: '20s', ...inputs })
  expect([run.log.includes('Job/migrate is still running'), run.jobs.migrate.state]).toEqual([true, 'running'])
  const pods = await box.podUids('migrate')
  expect([pods.length, await box.value('batches')]).toEqual([1, '1'])
  await release(box, 'job/migrate')
  await box.deploy(app)
  expect([await box.podUids('migrate'), await box.kubectl('logs', 'job/migrate')]).toEqual([pods, 'batch 1\nbatch 2\n'])
})

test.concurrent('so does one that works in an init container, and a prune leaves it until it has ended', async () => {
  const box = await sandbox()
  const initContainers = [{ name: 'schema', image, command: ['sh', '-c', untilReleased] }]
  await box.fail([configMap('a'), job('migrate', 'true', { pod: { initContainers } })], { timeout: '20s' })
  expect((await box.deploy(configMap('a'))).log).toMatch(/Job\/migrate.*it is still running/)
  await release(box, 'job/migrate', 'schema')
  await box.kubectl('wait', 'job/migrate', '--for=condition=Complete', '--timeout=60s')
  expect((await box.deploy(configMap('a'))).changes['Job/migrate']).toBe('deleted')
})
