import { sandbox } from '../../support/cluster.ts'
import { configMap, idle, object } from '../../support/objects.ts'

test.concurrent('a restarted Deployment that moves to another release is not touched by the first again', async () => {
  const box = await sandbox()
  await box.deploy([configMap('a'), idle('web')])
  await box.expect('restarted', null, { command: 'restart' })
  await box.kubectl('annotate', 'deployment/web', '--overwrite', 'meta.helm.sh/release-name=other')
  await box.deploy(idle('web'), { release: 'other' })
  const { spec } = await box.get('deployment', 'web')
  expect((await box.deploy(configMap('a'))).changes['Deployment/web']).toBe('kept')
  expect((await box.get('deployment', 'web')).spec).toEqual(spec)
})

test.concurrent('nor is one that the first release goes on to patch restarted by that', async () => {
  const box = await sandbox()
  await box.deploy([configMap('a'), idle('web')])
  await box.expect('restarted', null, { command: 'restart' })
  await box.kubectl('annotate', 'deployment/web', '--overwrite', 'meta.helm.sh/release-name=other')
  const { template } = (await box.get('deployment', 'web')).spec
  const patch = object('apps/v1', 'Deployment', 'web', { spec: { minReadySeconds: 1 } }, { mode: 'patch' })
  await box.deploy([configMap('a'), patch])
  await box.deploy(configMap('a'))
  expect((await box.get('deployment', 'web')).spec.template).toEqual(template)
})
