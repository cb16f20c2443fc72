import { sandbox } from '../../support/cluster.ts'
import { envFrom, image, job, secret } from '../../support/objects.ts'

test.concurrent('a Job past its deadline fails with the reason and the log of the pod that it deleted', async () => {
  const box = await sandbox()
  const { log } = await box.fail(job('slow', 'echo halfway; sleep 999', { spec: { activeDeadlineSeconds: 12 } }))
  expect(log.slice(log.indexOf('✗'))).toMatch(/DeadlineExceeded[^]*halfway/)
})

test.concurrent('a Job that the deploy gives up on is stopped, and the next deploy runs it afresh', async () => {
  const box = await sandbox()
  const migrate = job('migrate', 'echo ran', { container: { env: [envFrom('secret', 'late', 'key')] } })
  const run = await box.fail(migrate, { timeout: '6s' })
  expect([run.jobs.migrate.state, (await box.get('job', 'migrate')).spec.suspend]).toEqual(['stopped', true])
  await box.apply(secret('late', { key: 'hunter22' }))
  expect((await box.deploy(migrate)).changes['Job/migrate']).toBe('replaced')
})

test.concurrent('a Job gets its retries, and its sidecar does not hold it up', async () => {
  const box = await sandbox()
  const run = '[ -e /s/seen ] && echo second try && exit; touch /s/seen; exit 1'
  const sidecar = { name: 'proxy', image, restartPolicy: 'Always' }
  const pod = { restartPolicy: 'OnFailure', initContainers: [sidecar], volumes: [{ name: 's', emptyDir: {} }] }
  const { jobs, log } = await box.deploy(
    job('flaky', run, { spec: { backoffLimit: 3 }, pod, container: { volumeMounts: [{ name: 's', mountPath: '/s' }] } })
  )
  expect([jobs.flaky.state, log.includes('Job/flaky app | second try')]).toEqual(['complete', true])
})

test.concurrent("a Job's log is bounded, and its failure still shows the last lines", async () => {
  const box = await sandbox()
  // A busy containerd drops what it has not yet read when a container ends.
  const { log } = await box.fail(job('chatty', 'seq 2000; echo the end; sleep 3; exit 1'))
  expect(log).toContain('logs more than is shown here')
  expect(log).toContain('    2000\n    the end')
  expect(log.split('\n').length).toBeLessThan(1100)
})

test.concurrent('a Job that a queue suspends is waited for until it has run', async () => {
  const box = await sandbox()
  const patch = (spec) => box.kubectl('patch', 'job', 'migrate', '-p', JSON.stringify({ spec }))
  // It gets no pod, and so cannot end, until the queue has let it go.
  const running = box.start(job('migrate', 'true', { spec: { parallelism: 0, completions: 1 } }))
  await running.says('waiting   Job/migrate')
  await patch({ suspend: true })
  await running.says('It is suspended, though not by its manifest')
  await patch({ suspend: false, parallelism: 1 })
  const { status, jobs } = await running.ended
  expect([status, jobs.migrate.state]).toEqual(['deployed', 'complete'])
})
