import { sandbox, unique } from '../../support/cluster.ts'
import { definition, envFrom, idle, job, secret, widget } from '../../support/objects.ts'
import { versionedApp } from '../../support/versioned-app.ts'

test.concurrent('a Job that a queue suspends is waited for until it has run', async () => {
  const box = await sandbox()
  const suspend = (value) => box.kubectl('patch', 'job', 'migrate', '-p', JSON.stringify({ spec: { suspend: value } }))
  const running = box.start(job('migrate', 'true', { container: { env: [envFrom('secret', 'late', 'key')] } }))
  await running.says('waiting   Job/migrate')
  await suspend(true)
  await running.says('It is suspended, though not by its manifest')
  await box.apply(secret('late', { key: 'hunter22' }))
  await suspend(false)
  const { status, jobs } = await running.ended
  expect([status, jobs.migrate.state]).toEqual(['deployed', 'complete'])
})

test.concurrent('a Deployment that someone paused, and a custom resource with no status, get a notice', async () => {
  const box = await sandbox()
  const group = `${unique('g')}.example.com`
  await box.deploy(idle('web'))
  await box.kubectl('rollout', 'pause', 'deployment/web')
  const { log } = await box.deploy([idle('web', { run: 'sleep 9' }), definition(group), widget(group, 'w', {}, {})])
  expect(log).toMatch(/^::notice.*Deployment\/web.*paused in the cluster/m)
  expect(log).toMatch(/^::notice.*Widget\/w.*not judged/m)
})

test.concurrent('a change that such a pause keeps from the pods is a failure', async () => {
  const box = await sandbox()
  await box.deploy(versionedApp('web', 'v1'))
  await box.kubectl('rollout', 'pause', 'deployment/web')
  await box.expect('unchanged', versionedApp('web', 'v1'))
  expect((await box.fail(versionedApp('web', 'v2'))).log).toContain('rollout resume deployment/web')
})
