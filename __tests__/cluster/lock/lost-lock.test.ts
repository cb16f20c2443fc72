import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, job, pending, service } from '../../support/objects.ts'
import { unscheduled } from '../../support/podless.ts'
import { sleep } from '../../support/processes.ts'
import { canary, served, shapeOf } from '../../support/rollouts.ts'

// These wait for a lock to expire, so they run side by side.

test.concurrent(
  'after kill -9 the next run takes over by itself, says so, and prunes what the dead run made',
  async () => {
    const box = await sandbox()
    const dying = box.start([configMap('a'), service('edge', { type: 'LoadBalancer' })])
    await dying.says('waiting   Service/edge')
    dying.child.kill('SIGKILL')
    expect((await box.deploy(configMap('a'))).log).toMatch(/Waiting for .*holds revision 1[^]*Took over from/)
    expect([await box.statuses(), await box.names('service')]).toEqual([['failed', 'deployed'], []])
  }
)

test.concurrent('a run that was frozen past its lock writes nothing when it wakes', async () => {
  const box = await sandbox()
  const app = [configMap('a'), pending('gate')]
  const frozen = box.start([...app, configMap('late', {}, { 'depends-on': 'ConfigMap/gate' })], { timeout: '3m' })
  await frozen.says('waiting   ConfigMap/gate')
  frozen.child.kill('SIGSTOP')
  await box
    .settle('gate', 'good')
    .then(() => box.deploy(app))
    .finally(() => frozen.child.kill('SIGCONT'))
  expect(mustBe('failed', await frozen.ended).log).toContain("lost the release's lock")
  expect([await box.statuses(), await box.names('configmap')]).toEqual([
    ['failed', 'deployed'],
    ['a', 'gate']
  ])
})

test.concurrent("a run that ends without its lock leaves the next run's traffic alone", async () => {
  using shop = await served('HTTPRoute', { perSecond: 5 })
  const { box, app } = shop
  const proxy = await faultProxy()
  const first = box.start(app('v2'), { ...canary('50% 2m'), kubeconfig: proxy.kubeconfig() })
  await shop.traffic.meets('v2')
  await shop.traffic.stop()
  // The first run hears nothing of its lock from here on, but would get through with anything else.
  proxy.decide = ({ url }) => (url.includes('/secrets') ? 'reset' : undefined)
  const before = proxy.requests.length
  // For 20 s it may rightly count on its lock, so no other run may take over sooner.
  await sleep(20_000)
  await box.expireLock()
  await box.expect('paused', app('v3'), canary('50%', 'pause'))
  const steered = await shapeOf(box)
  proxy.decide = () => undefined
  first.child.kill('SIGINT')
  expect((await first.ended).log).toContain("lost the release's lock")
  expect(proxy.requests.slice(before).filter(({ isWrite, url }) => isWrite && !url.includes('/secrets'))).toEqual([])
  expect(await shapeOf(box)).toEqual(steered)
  proxy.close()
})

test.concurrent('a run does not stop a Job while it cannot tell whether it holds the lock', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const migrate = job('migrate', 'true', unscheduled)
  const first = box.start(migrate, { timeout: '25s', 'fail-fast': false, kubeconfig: proxy.kubeconfig() })
  await box.appears('job', 'migrate')
  proxy.decide = ({ url }) => (url.includes('/secrets') ? 'reset' : undefined)
  await sleep(28_000)
  await box.kubectl('delete', 'secret', '-l', 'owner=helm')
  proxy.decide = () => undefined
  await first.ended
  expect((await box.get('job', 'migrate')).spec.suspend).toBe(false)
  proxy.close()
})
