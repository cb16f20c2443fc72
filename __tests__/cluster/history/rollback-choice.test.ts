import { sandbox } from '../../support/cluster.ts'
import { configMap, failing } from '../../support/objects.ts'
import { versionedApp } from '../../support/versioned-app.ts'

const version = async (box) => (await box.get('deployment', 'web')).spec.template.spec.containers[0].env[0].value

test.concurrent.each([
  ['by itself', { 'rollback-on-failure': true }],
  ['when asked', {}]
])('a failure is rolled back %s past a crashing revision that nobody waited for', async (_how, inputs) => {
  const box = await sandbox()
  const short = { 'history-max': 2 }
  await box.deploy(versionedApp('web', 'v1'))
  await box.deploy(versionedApp('web', 'v2', { mode: 'crashing' }), { wait: false, ...short })
  const failed = await box.expect(
    ['failed', 'rolled-back'],
    [versionedApp('web', 'v3', { mode: 'crashing' }), failing('f')],
    { ...inputs, ...short }
  )
  const { warnings } = failed.status === 'failed' ? await box.rollback() : failed
  expect([await version(box), warnings.includes('Revision 2 is passed over')]).toEqual(['v1', true])
})

test.concurrent('a revision that nobody waited for counts once the next run has found it ready', async () => {
  const box = await sandbox()
  await box.deploy(versionedApp('web', 'v1'))
  await box.deploy(versionedApp('web', 'v2'), { wait: false })
  await box.kubectl('rollout', 'status', 'deployment/web')
  await box.deploy(versionedApp('web', 'v3'), { wait: false })
  await box.rollback()
  expect(await version(box)).toBe('v2')
})

test.concurrent('after a failed fix was rolled back, rollback fails and names the revision to give', async () => {
  const box = await sandbox()
  for (const a of ['good', 'bad']) await box.deploy(configMap('a', { a }))
  await box.expect('rolled-back', [configMap('a', { a: 'fix' }), failing('f')], { 'rollback-on-failure': true })
  expect((await box.fail(null, { command: 'rollback' })).log).toContain('set revision: 1')
  await box.rollback({ revision: 1 })
  expect(await box.value('a')).toBe('good')
})
