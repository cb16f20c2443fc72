import { sleep } from '../../support/processes.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { envFrom, job } from '../../support/objects.ts'
import { canary, served, shapeOf } from '../../support/rollouts.ts'

test.concurrent("a run that ends without its lock leaves the next run's traffic alone", async () => {
  using shop = await served('HTTPRoute')
  const { box, app } = shop
  const proxy = await faultProxy()
  const first = box.start(app('v2'), { ...canary('50% 2m'), kubeconfig: proxy.kubeconfig() })
  await shop.traffic.meets('v2')
  // The first run hears nothing of its lock from here on, but would get through with anything else.
  proxy.decide = ({ url }) => (url.includes('/secrets') ? 'reset' : undefined)
  await sleep(1000)
  await box.expireLock()
  await box.expect('paused', app('v3'), canary('50%', 'pause'))
  const steered = await shapeOf(box)
  const before = proxy.requests.length
  proxy.decide = () => undefined
  first.child.kill('SIGINT')
  expect((await first.ended).log).toContain("lost the release's lock")
  expect(proxy.requests.slice(before).filter(({ isWrite, url }) => isWrite && !url.includes('/secrets'))).toEqual([])
  expect(await shapeOf(box)).toEqual(steered)
  proxy.close()
})

test.concurrent('nor does it stop a Job while it cannot tell whether it holds the lock', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const migrate = job('migrate', 'true', { container: { env: [envFrom('secret', 'late', 'key')] } })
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
