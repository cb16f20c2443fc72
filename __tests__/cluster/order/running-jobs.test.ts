import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { hold, release } from '../../support/held-jobs.ts'
import { configMap, envFrom, image, job } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'

const untilReleased = `echo batch 1; ${hold}; echo batch 2`

const app = [
  configMap('base'),
  configMap('batches'),
  job('migrate', untilReleased, { container: { env: [envFrom('configMap', 'batches', 'a')] } })
]

/** Gives the pod of the Job, which still runs. */
async function timeOut(box, manifests, status, inputs) {
  const run = await box.expect(status, manifests, { timeout: '20s', ...inputs })
  expect([run.log.includes('Job/migrate is still running'), run.jobs.migrate.state]).toEqual([true, 'running'])
  const pods = await box.podUids('migrate')
  expect([pods.length, await box.value('batches')]).toEqual([1, '1'])
  return pods
}

async function expectOneRun(box, pods) {
  expect([await box.podUids('migrate'), await box.kubectl('logs', 'job/migrate')]).toEqual([pods, 'batch 1\nbatch 2\n'])
}

test.concurrent.each([
  ['a cleanup', 'failed', { 'cleanup-on-fail': true }],
  ['a rollback', 'rolled-back', { 'rollback-on-failure': true }]
])(
  'a Job that runs outlasts a timeout and %s, and the next deploy does not repeat it',
  async (_name, status, inputs) => {
    const box = await sandbox()
    await box.deploy(app[0])
    const pods = await timeOut(box, app, status, inputs)
    await release(box, 'job/migrate')
    await box.deploy(app)
    await expectOneRun(box, pods)
  }
)

test.concurrent(
  'it outlasts a timeout alone too, also in an init container, and a prune leaves it until it has ended',
  async () => {
    const box = await sandbox()
    const initContainers = [{ name: 'schema', image, command: ['sh', '-c', untilReleased] }]
    const pods = await timeOut(box, [...app, job('prepare', 'true', { pod: { initContainers } })], 'failed')
    await release(box, 'job/migrate')
    expect((await box.deploy(app)).log).toMatch(/Job\/prepare.*it is still running/)
    await expectOneRun(box, pods)
    await release(box, 'job/prepare', 'schema')
    await eventually(async () => (await box.get('job', 'prepare')).status.completionTime)
    expect((await box.deploy(app)).changes['Job/prepare']).toBe('deleted')
  }
)

test.concurrent(
  'Jobs from an interrupted deploy are waited for: the same is not run again, a changed or generated one after it',
  async () => {
    const box = await sandbox()
    const slow = (name) => job(name, `echo started; ${hold}; sleep 1; echo done`)
    const interrupted = box.start([slow('same'), slow('changed'), slow('generated-')])
    const hasStarted = (run, names) => Promise.all(names.map((name) => run.says(`Job/${name} | started`)))
    const names = await eventually(async () => {
      const all = await box.names('job')
      return all.length === 3 && all
    })
    await hasStarted(interrupted, names)
    interrupted.child.kill('SIGINT')
    expect((await interrupted.ended).log).toContain('is still running. The next deploy waits for it.')

    const next = box.start([slow('same'), instantJob('changed'), instantJob('generated-')])
    await hasStarted(next, names)
    await Promise.all(names.map((name) => release(box, `job/${name}`)))
    const { log } = mustBe('deployed', await next.ended)
    const startsOf = (name) => [...log.matchAll(new RegExp(`(created|replaced) +Job/${name}`, 'g'))]
    expect(['same', 'changed', 'generated'].map((name) => startsOf(name).length)).toEqual([0, 1, 1])
    for (const name of names)
      expect(log.slice(0, startsOf(name.split('-')[0])[0]?.index)).toContain(`Job/${name} | done`)
  }
)
