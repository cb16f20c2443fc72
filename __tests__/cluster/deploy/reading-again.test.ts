import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { configMap, secret } from '../../support/objects.ts'

test.concurrent('an object that is deleted while the run waits for another to exist fails the run', async () => {
  const box = await sandbox()
  const theirs = configMap('theirs', {}, { mode: 'external', 'depends-on': 'ConfigMap/version' })
  const running = box.start([configMap('version'), secret('login', { key: 'hunter22' }), theirs])
  await box.appears('configmap', 'version')
  await box.appears('secret', 'login')
  await box.kubectl('delete', 'secret', 'login')
  await box.apply(configMap('theirs'))
  expect(mustBe('failed', await running.ended).log).toContain('Secret/login')
})
