import { sandbox } from '../../support/cluster.ts'
import { deployment, failing, idle } from '../../support/objects.ts'

const withImage = (name, tag) => deployment(name, { container: { image: `registry.test/${name}:${tag}` } })

test.concurrent('a failed deploy says which version each workload serves, and how to go back', async () => {
  const box = await sandbox()
  const worker = (tag) => ({
    ...withImage('worker', tag),
    metadata: { name: 'worker', annotations: { 'kube-release/depends-on': 'Deployment/api' } }
  })
  await box.deploy([withImage('web', 1), withImage('api', 1), worker(1)])
  const { log, summary } = await box.fail([withImage('web', 2), withImage('api', 'missing'), worker(2)], {
    'fail-fast': false,
    timeout: '20s'
  })
  expect(log).toContain('Deployment/web serves the new version (registry.test/web:2).')
  expect(log).toContain('Deployment/api serves the old version (registry.test/api:1).')
  expect(log).toContain('Deployment/worker serves the old version (registry.test/worker:1).')
  expect(summary).toContain('command: rollback')
})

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
